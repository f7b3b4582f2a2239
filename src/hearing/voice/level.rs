//! The auto level of `hears=voice`. It follows a rank of the voice's levels, and no mean, so one
//! loud sound cannot move it.

use crate::hearing::TICKS_PER_SECOND;
use crate::hearing::auto_level::{RESTING_DB, TARGET_DB};

const GAIN_RANGE_DB: (f32, f32) = (-30.0, 38.0);
/// Only ticks with a voice count here, and pauses do not.
const MEMORY_TICKS: usize = 4 * TICKS_PER_SECOND;
/// The share of those ticks that are quieter than the voice's level.
const RANK: f32 = 0.65;
/// Anything quieter is the end of an echo.
const QUIETEST_VOICE_DB: f32 = -65.0;
/// A sound without a pitch this far over the voice is a cough or a bang, and does not count.
const COUGH_OVER_VOICE_DB: f32 = 10.0;

/// The level stays within a margin of the newest ticks' own, so a softer voice soon shows in full.
const RECENT_TICKS: usize = 42;
const OVER_RECENT_DB: f32 = 1.0;
/// When this many ticks all stay under the voice's level by a margin, another speaker has begun.
const QUIETER_TICKS: usize = 36;
const QUIETER_DB: f32 = 6.0;
/// A louder one gets longer, so that a shout shows as one.
const LOUDER_TICKS: usize = 60;
const LOUDER_DB: f32 = 8.0;
const NEW_SPEAKER_TICKS: usize = 90;
/// The gain covers this share of its way in a tick: the first for a new speaker, then the second.
const EASING: (f32, f32) = (0.25, 0.08);
/// Nothing is turned up further over the target: at a speaker's start, and once they are known.
const HEADROOM_DB: (f32, f32) = (2.0, 14.0);

/// The expander starts to open this far over the noise floor, and is open at the second figure.
const OPENING_DB: (f32, f32) = (5.0, 11.0);
/// A floor nearer to the voice than this is a held note or music, and must not hide the voice.
const FLOOR_UNDER_VOICE_DB: f32 = 16.0;

#[derive(Clone, Copy)]
pub struct Heard {
    pub rms_db: f32,
    pub floor_db: f32,
    pub has_voice: bool,
    pub has_pitch: bool,
}

pub struct VoiceLevel {
    /// Newest first. Only the first `ticks` are this speaker's.
    history_db: [f32; MEMORY_TICKS],
    ticks: usize,
    level_db: Option<f32>,
}

impl Default for VoiceLevel {
    fn default() -> Self {
        Self { history_db: [0.0; MEMORY_TICKS], ticks: 0, level_db: None }
    }
}

impl VoiceLevel {
    /// The gain for this window, expander included, and whether the window stands over the noise.
    pub fn gain_db(&mut self, heard: Heard) -> (f32, bool) {
        let Heard { rms_db, floor_db, has_voice, has_pitch } = heard;
        let floor_db = self.level_db.map_or(floor_db, |db| floor_db.min(db - FLOOR_UNDER_VOICE_DB));
        let opening = (rms_db - floor_db - OPENING_DB.0) / (OPENING_DB.1 - OPENING_DB.0);
        let is_noise = self.level_db.is_some() && opening <= 0.0;
        let is_cough = self.ticks >= QUIETER_TICKS
            && !has_pitch
            && self.level_db.is_some_and(|db| rms_db > db + COUGH_OVER_VOICE_DB);
        if has_voice && rms_db > QUIETEST_VOICE_DB && !is_noise && !is_cough {
            self.hear(rms_db);
        }
        // Until there is a voice, any sound may be its start.
        let level_db = self.level_db.unwrap_or(rms_db.max(floor_db + FLOOR_UNDER_VOICE_DB));
        let gain_db = (TARGET_DB - level_db).clamp(GAIN_RANGE_DB.0, GAIN_RANGE_DB.1);
        let known = (self.ticks as f32 / NEW_SPEAKER_TICKS as f32).min(1.0);
        let headroom_db = HEADROOM_DB.0 + known * (HEADROOM_DB.1 - HEADROOM_DB.0);
        let gain_db = gain_db.min(TARGET_DB + headroom_db - rms_db);

        let closed_db = (RESTING_DB - floor_db - gain_db).min(0.0);
        (gain_db + closed_db * (1.0 - opening.clamp(0.0, 1.0)), opening > 0.0)
    }

    fn hear(&mut self, rms_db: f32) {
        self.history_db.copy_within(..MEMORY_TICKS - 1, 1);
        self.history_db[0] = rms_db;
        self.ticks = (self.ticks + 1).min(MEMORY_TICKS);

        let usual_db = self.ranked_db(self.ticks, RANK);
        if self.ranked_db(QUIETER_TICKS, 1.0) < usual_db - QUIETER_DB {
            self.ticks = QUIETER_TICKS;
        } else if self.ranked_db(LOUDER_TICKS, 0.5) > usual_db + LOUDER_DB {
            self.ticks = LOUDER_TICKS;
        }
        let wanted_db = usual_db.min(self.ranked_db(RECENT_TICKS, RANK) + OVER_RECENT_DB);
        let level_db = self.level_db.get_or_insert(wanted_db);
        let easing = if self.ticks < NEW_SPEAKER_TICKS { EASING.0 } else { EASING.1 };
        *level_db += easing * (wanted_db - *level_db);
    }

    /// The level that this share of the newest ticks stays under.
    fn ranked_db(&self, ticks: usize, share: f32) -> f32 {
        let mut levels = self.history_db;
        let levels = &mut levels[..ticks.min(self.ticks)];
        let place = (share * (levels.len() - 1) as f32).ceil() as usize;
        *levels.select_nth_unstable_by(place, f32::total_cmp).1
    }
}

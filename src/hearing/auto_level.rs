//! The auto level of `hears=anything`. It brings any sound to one level for the analyser, and keeps
//! steady noise from waking the body.

use super::TICKS_PER_SECOND;
use super::noise_floor::NoiseFloor;
use super::spectrum::Loudness;

/// The level while speaking. With its pauses, speech then measures about −18 dBFS RMS.
pub const TARGET_DB: f32 = -17.0;
const GAIN_RANGE_DB: (f32, f32) = (-30.0, 30.0);
const QUIETEST_SPEECH_DB: f32 = -58.0;
/// Anything louder is clipped or a glitch, and must not deafen the speech after it.
const LOUDEST_SPEECH_DB: f32 = -4.0;
/// Breaths and rustle this far under the voice do not move the gain.
const PAUSE_UNDER_SPEECH_DB: f32 = 25.0;

/// The gain follows the mean of the first speech directly, and later speech slowly.
const SETTLING_TICKS: u32 = 3 * TICKS_PER_SECOND as u32 / 2;
const MEAN_TICKS: u32 = 3 * TICKS_PER_SECOND as u32;
const FOLLOWING_TICKS: f32 = 5.0 * TICKS_PER_SECOND as f32;
/// A shout may stand this far over the target before the gain gives way at once.
const HEADROOM_DB: f32 = 8.0;

/// The expander starts to open this far over the noise floor, and is open at the second figure.
const OPENING_DB: (f32, f32) = (6.0, 12.0);
/// Where the closed expander puts the floor: under the lowest threshold.
pub const RESTING_DB: f32 = -66.0;

#[derive(Default)]
pub struct AutoLevel {
    floor: NoiseFloor,
    speech: Speech,
}

#[derive(Default)]
struct Speech {
    ticks: u32,
    mean_power: f32,
    gain_db: f32,
}

impl AutoLevel {
    pub fn floor_db(&self) -> f32 {
        self.floor.db()
    }

    /// The gain for this window, expander included, and whether the window stands over the noise.
    pub fn gain_db(&mut self, Loudness { rms_db, touches_silence }: Loudness) -> (f32, bool) {
        let settled_db = (self.speech.ticks >= SETTLING_TICKS / 3).then(|| self.speech.db());
        if !touches_silence && self.floor.hear(rms_db, settled_db) {
            self.speech = Speech::default();
        }
        let floor_db = self.floor.db();
        let opening = (rms_db - floor_db - OPENING_DB.0) / (OPENING_DB.1 - OPENING_DB.0);
        if opening >= 1.0 {
            self.speech.hear(rms_db);
        }
        let closed_db = (RESTING_DB - floor_db - self.speech.gain_db).min(0.0);
        (self.speech.gain_db + closed_db * (1.0 - opening.clamp(0.0, 1.0)), opening > 0.0)
    }
}

impl Speech {
    fn db(&self) -> f32 {
        10.0 * self.mean_power.log10()
    }

    fn hear(&mut self, rms_db: f32) {
        let quietest_db = QUIETEST_SPEECH_DB.max(self.db() - PAUSE_UNDER_SPEECH_DB);
        if !(quietest_db..=LOUDEST_SPEECH_DB).contains(&rms_db) {
            return;
        }
        self.ticks = (self.ticks + 1).min(MEAN_TICKS);
        let power = 10f32.powf(rms_db / 10.0);
        self.mean_power += (power - self.mean_power) / self.ticks as f32;

        let wanted_db = (TARGET_DB - self.db()).clamp(GAIN_RANGE_DB.0, GAIN_RANGE_DB.1);
        self.gain_db = if self.ticks <= SETTLING_TICKS {
            wanted_db
        } else {
            let eased = self.gain_db + (wanted_db - self.gain_db) / FOLLOWING_TICKS;
            eased.min(wanted_db + HEADROOM_DB)
        };
    }
}

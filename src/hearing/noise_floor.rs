//! Tracks the level of steady background sound: hiss, hum, a fan.

use super::TICKS_PER_SECOND;

/// Speech pauses for breath within this time, so its quietest moment is the floor.
const MEMORY_TICKS: usize = 6 * TICKS_PER_SECOND;
/// Sound that stays within `STEADY_RANGE_DB` for this long is not running speech.
const STEADY_TICKS: usize = TICKS_PER_SECOND / 3;
const STEADY_RANGE_DB: f32 = 5.0;
/// Steady sound this far under the voice is taken for noise at once.
const UNDER_SPEECH_DB: f32 = 12.0;
/// Anything louder is a held note or a test tone.
const LOUDEST_DB: f32 = -30.0;

pub struct NoiseFloor {
    /// Newest first.
    history_db: [f32; MEMORY_TICKS],
    has_heard_room: bool,
}

impl Default for NoiseFloor {
    fn default() -> Self {
        Self { history_db: [f32::INFINITY; MEMORY_TICKS], has_heard_room: false }
    }
}

impl NoiseFloor {
    pub fn db(&self) -> f32 {
        self.history_db.iter().copied().fold(LOUDEST_DB, f32::min)
    }

    /// Returns true if this shows that all sound so far was noise.
    pub fn hear(&mut self, rms_db: f32, settled_speech_db: Option<f32>) -> bool {
        self.history_db.copy_within(..MEMORY_TICKS - 1, 1);
        self.history_db[0] = rms_db;

        let recent = self.history_db[..STEADY_TICKS].iter().copied();
        let quietest = recent.clone().fold(f32::INFINITY, f32::min);
        let loudest = recent.fold(f32::NEG_INFINITY, f32::max);
        if loudest - quietest > STEADY_RANGE_DB || quietest > LOUDEST_DB {
            return false;
        }
        // Noise that fades in or switches on leaves quieter moments in the history. A held vowel
        // does too, so only the first steady sound, or one far under the voice, replaces them.
        let is_noise = match settled_speech_db {
            Some(speech_db) => loudest < speech_db - UNDER_SPEECH_DB,
            None => !self.has_heard_room,
        };
        if is_noise {
            self.history_db.iter_mut().for_each(|db| *db = db.max(quietest));
            self.has_heard_room = true;
        }
        is_noise && settled_speech_db.is_none()
    }
}

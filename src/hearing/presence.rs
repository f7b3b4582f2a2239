//! Tells whether a long stretch of sound holds anything to hear, in a fixed amount of memory.

use super::{SAMPLE_RATE, tame};

const BLOCK_SAMPLES: usize = SAMPLE_RATE / 20;
/// A block that is quieter is digital silence, which says nothing about the room.
const SILENT_DB: f32 = -110.0;
const LEVELS: usize = 120;
/// A sound must fill this many blocks, so that a click or a pop is not taken for content.
const LASTING_BLOCKS: u64 = 6;
const SURE_BLOCKS: u64 = 200;
/// Steady sound under the first level is hiss or hum. Under the second, even speech moves nothing.
const QUIETEST_STEADY_DB: f32 = -45.0;
const QUIETEST_LIVELY_DB: f32 = -62.0;
/// Speech stands this far over its own pauses. Noise, a test tone and timecode do not.
const LIVELY_RANGE_DB: f32 = 10.0;
/// Two high-pass filters at about 120 Hz leave out rumble and DC.
const RUMBLE_RATE: f32 = 0.016;

#[derive(Clone)]
pub struct Presence {
    /// How many blocks had each level, in steps of 1 dB from `SILENT_DB` up.
    blocks_by_level: [u64; LEVELS],
    blocks: u64,
    rumble: [f32; 2],
    energy: f32,
    samples_in_block: usize,
}

impl Default for Presence {
    fn default() -> Self {
        let (blocks, rumble, energy, samples_in_block) = Default::default();
        Self { blocks_by_level: [0; LEVELS], blocks, rumble, energy, samples_in_block }
    }
}

impl Presence {
    /// Takes one channel at 48 kHz.
    pub fn hear(&mut self, samples: impl IntoIterator<Item = f32>) {
        for sample in samples {
            // The offset keeps the filters clear of subnormal numbers, which are slow.
            let mut rest = tame(sample);
            for rumble in &mut self.rumble {
                rest += 1e-12 - *rumble;
                *rumble += RUMBLE_RATE * rest;
            }
            self.energy += rest * rest + 1e-20;
            self.samples_in_block += 1;
            if self.samples_in_block == BLOCK_SAMPLES {
                self.end_block();
            }
        }
    }

    fn end_block(&mut self) {
        let db = 10.0 * (self.energy / BLOCK_SAMPLES as f32).log10();
        if db > SILENT_DB {
            self.blocks_by_level[((db - SILENT_DB) as usize).min(LEVELS - 1)] += 1;
        }
        (self.energy, self.samples_in_block, self.blocks) = (0.0, 0, self.blocks + 1);
    }

    /// The level that this many blocks reach.
    fn db_reached_by(&self, blocks: u64) -> f32 {
        let mut louder = 0;
        let level = self.blocks_by_level.iter().rposition(|count| {
            louder += count;
            louder >= blocks.max(1)
        });
        SILENT_DB + level.unwrap_or(0) as f32
    }

    pub fn loud_db(&self) -> f32 {
        self.db_reached_by(LASTING_BLOCKS.min(self.blocks / 2))
    }

    /// Whether it rises and falls, as speech does.
    pub fn is_lively(&self) -> bool {
        let quiet_db = self.db_reached_by(self.blocks_by_level.iter().sum::<u64>() * 9 / 10);
        self.loud_db() >= QUIETEST_LIVELY_DB.max(quiet_db + LIVELY_RANGE_DB)
    }

    pub fn has_sound(&self) -> bool {
        self.loud_db() >= QUIETEST_STEADY_DB || self.is_lively()
    }

    /// Whether it has sound, whatever may follow.
    pub fn surely_has_sound(&self) -> bool {
        self.db_reached_by(LASTING_BLOCKS) >= QUIETEST_STEADY_DB
    }

    /// Whether enough has been heard to stop listening for a voice.
    pub fn is_surely_speech(&self) -> bool {
        self.blocks >= SURE_BLOCKS && self.surely_has_sound() && self.is_lively()
    }
}

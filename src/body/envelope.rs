//! Ways for a body to follow the voice.

use super::Senses;
use crate::hearing::{SAMPLE_RATE, TICK_SECONDS, WINDOW};
use crate::settings::Param;

pub const TICK: f32 = TICK_SECONDS as f32;
/// Rises that start this far apart number under three a second.
const FLASH_GAP_TICKS: u32 = 22;
const RISE_TICKS: u32 = 6;

impl Senses<'_> {
    /// The push as 0 … 1. Ordinary speech reaches about two thirds.
    pub(super) fn voice(&self) -> f32 {
        saturate(2.8 * self.reading.push)
    }

    /// Scales a reading of the spectrum as the push is scaled: by the threshold and by reactivity.
    pub(super) fn gain(&self) -> f32 {
        f32::from(self.reading.active) * self.settings[Param::Reactivity]
            / Param::Reactivity.spec().default
    }

    /// The mean of the spectrum between two frequencies, 0 … 1.
    pub(super) fn band(&self, low_hz: f32, high_hz: f32) -> f32 {
        let [low, high] =
            [low_hz, high_hz].map(|hz| (hz * WINDOW as f32 / SAMPLE_RATE as f32).round() as usize);
        let bins = &self.bins[low..high.max(low + 1)];
        bins.iter().map(|&byte| u32::from(byte)).sum::<u32>() as f32 / (255 * bins.len()) as f32
    }

    /// A number in −1 … 1 that holds for `ticks`, and is the same in every render.
    pub(super) fn whim(&self, ticks: u64, salt: u64) -> f32 {
        2.0 * fastrand::Rng::with_seed((self.tick / ticks) << 8 | salt).f32() - 1.0
    }
}

pub fn saturate(value: f32) -> f32 {
    1.0 - (-value).exp()
}

/// Moves by a share of the way in each tick: one share going up, another coming down.
pub fn follow(value: &mut f32, target: f32, rise: f32, fall: f32) {
    let gap = target - *value;
    *value =
        if gap.abs() < 1e-5 { target } else { *value + gap * if gap > 0.0 { rise } else { fall } };
}

/// Advances an angle at this many radians a second, and keeps it within `period`.
pub fn turn(angle: &mut f32, speed: f32, period: f32) {
    *angle = (*angle + speed * TICK).rem_euclid(period);
}

/// Follows syllables, but starts to rise fewer than three times a second. Whatever changes the
/// brightness of a large area goes through one of these, so that it cannot flash (WCAG 2.3.1).
pub struct Swell {
    pub value: f32,
    ticks_since_onset: u32,
}

impl Default for Swell {
    fn default() -> Self {
        Self { value: 0.0, ticks_since_onset: FLASH_GAP_TICKS }
    }
}

impl Swell {
    /// Returns true at the start of a rise.
    pub fn follow(&mut self, target: f32) -> bool {
        self.ticks_since_onset = (self.ticks_since_onset + 1).min(FLASH_GAP_TICKS);
        let is_onset = self.ticks_since_onset == FLASH_GAP_TICKS && target > self.value + 0.06;
        if is_onset {
            self.ticks_since_onset = 0;
        }
        let rise = if self.is_rising() { 0.5 } else { 0.0 };
        follow(&mut self.value, target, rise, 0.1);
        is_onset
    }

    pub fn is_rising(&self) -> bool {
        self.ticks_since_onset < RISE_TICKS
    }
}

//! Ways for a body to follow the voice.

use super::Senses;
use crate::hearing::{Mouth, Reading, SAMPLE_RATE, TICK_SECONDS, Viseme, WINDOW};
use crate::settings::{Param, Settings};

pub const TICK: f32 = TICK_SECONDS as f32;
/// Rises that start this far apart number under three a second.
const FLASH_GAP_TICKS: u32 = 22;
const RISE_TICKS: u32 = 6;

impl Senses<'_> {
    /// The push as 0 … 1. Ordinary speech reaches about two thirds.
    pub(super) fn voice(&self) -> f32 {
        saturate(2.8 * self.expression.tempered(self.reading.push))
    }

    pub(super) fn gain(&self) -> f32 {
        responsiveness(self.reading, self.settings)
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

/// Scales what was heard as the push is scaled: by the threshold and by reactivity.
pub fn responsiveness(reading: &Reading, settings: &Settings) -> f32 {
    f32::from(reading.active) * settings[Param::Reactivity] / Param::Reactivity.spec().default
}

/// Blends a table that has a row for each viseme.
pub fn blend<const N: usize>(mouth: &Mouth, row: impl Fn(Viseme) -> [f32; N]) -> [f32; N] {
    std::array::from_fn(|column| {
        Viseme::ALL.into_iter().map(|viseme| mouth.share(viseme) * row(viseme)[column]).sum()
    })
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

/// When a [`Sway`] may turn back.
#[derive(Clone, Copy)]
pub struct Patience {
    pub gap_ticks: u32,
    /// A smaller turn is only drifted through, so that it does not hold up the next syllable.
    pub slack: f32,
    /// A larger turn may come early, and the next then waits that much longer.
    pub urgent: f32,
}

impl Patience {
    pub const fn of(gap_ticks: u32, slack: f32) -> Self {
        Self { gap_ticks, slack, urgent: f32::INFINITY }
    }
}

/// Follows a target at once, but is slow to turn back. The mouth and the pitch go through one of
/// these before they move a large area, so that it does not flash.
#[derive(Default)]
pub struct Sway {
    aim: f32,
    is_rising: bool,
    /// Each turn adds a gap to this, and each tick takes one off.
    owed_ticks: u32,
    eased: f32,
}

impl Sway {
    /// Where to head for.
    pub fn aim(&mut self, target: f32, Patience { gap_ticks, slack, urgent }: Patience) -> f32 {
        self.owed_ticks = self.owed_ticks.saturating_sub(1);
        let ahead = if self.is_rising { target - self.aim } else { self.aim - target };
        if ahead >= 0.0 {
            self.aim = target;
        } else if ahead > -slack {
            follow(&mut self.aim, target, 0.1, 0.1);
        } else if self.owed_ticks <= if ahead < -urgent { gap_ticks } else { 0 } {
            (self.aim, self.is_rising) = (target, !self.is_rising);
            self.owed_ticks += gap_ticks;
        }
        self.aim
    }

    /// Eases toward a target in about −1 … 1, and turns fewer than three times a second.
    pub fn follow(&mut self, target: f32) -> f32 {
        let aim = self.aim(target, Patience::of(FLASH_GAP_TICKS, 0.12));
        follow(&mut self.eased, aim, 0.3, 0.3);
        self.eased
    }
}

#[derive(Clone, Copy)]
pub struct Stiffness {
    pub radians_per_second: f32,
    /// 1 is just enough to stop an overshoot.
    pub damping: f32,
}

#[derive(Default)]
pub struct Spring {
    value: f32,
    speed: f32,
}

impl Spring {
    pub fn at(value: f32) -> Self {
        Self { value, speed: 0.0 }
    }

    pub fn pull(
        &mut self,
        target: f32,
        Stiffness { radians_per_second: rate, damping }: Stiffness,
    ) -> f32 {
        const STEPS: u8 = 4;
        let step = TICK / f32::from(STEPS);
        for _ in 0..STEPS {
            self.speed += step * rate * (rate * (target - self.value) - 2.0 * damping * self.speed);
            self.value += step * self.speed;
        }
        if (target - self.value).abs() < 1e-5 && self.speed.abs() < 1e-3 {
            *self = Self::at(target);
        }
        self.value
    }
}

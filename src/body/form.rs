//! The form that a whole body takes for a mouth.
//!
//! Lips may change fifteen times a second. A body that did so would jitter, and its edge would
//! flash. So it goes from vowel to vowel, passes over short consonants, and moves on a spring.

use super::envelope::{Patience, Spring, Stiffness, Sway, blend};
use crate::hearing::{Mouth, Viseme};

/// Reaches a new form in about 70 ms, and overshoots it a little.
const SPRING: Stiffness = Stiffness { radians_per_second: 33.0, damping: 0.62 };
/// Turns come about as often as syllables do, since more make the edge flash. A vowel that is the
/// opposite of what shows need not wait.
const PATIENCE: Patience = Patience { gap_ticks: 16, slack: 0.07, urgent: 0.19 };
/// A consonant or a gap shows only when it has lasted this long.
const BRIDGED_TICKS: u32 = 5;

/// All zero at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Form {
    /// These three are in radii.
    pub wider: f32,
    pub taller: f32,
    pub sink: f32,
    /// Above zero the outline is wider at the top, and below it sits on a broad base.
    pub smile: f32,
    /// Above zero the outline tends to a diamond, and below it to a cushion.
    pub corners: f32,
    /// The share that is taken from the bumps, so that the outline reads.
    pub smoothing: f32,
}

const PARTS: usize = 6;

/// The fields of [`Form`], in order.
fn parts(viseme: Viseme) -> [f32; PARTS] {
    match viseme {
        Viseme::Rest => [0.0; PARTS],
        Viseme::A => [-0.11, 0.17, 0.01, 0.035, 0.0, 0.55],
        Viseme::E => [0.09, -0.06, 0.0, 0.03, 0.0, 0.6],
        Viseme::I => [0.19, -0.21, 0.0, 0.06, 0.02, 0.65],
        Viseme::O => [-0.12, -0.03, 0.0, 0.0, 0.0, 0.65],
        Viseme::U => [-0.22, -0.21, 0.0, 0.0, 0.0, 0.75],
        Viseme::M => [-0.07, -0.2, 0.05, -0.055, -0.015, 0.8],
        Viseme::S => [0.0, -0.05, 0.0, 0.0, 0.0, 0.6],
    }
}

#[derive(Default)]
pub struct MovingForm {
    mouth: Mouth,
    ticks_without_vowel: u32,
    sways: [Sway; PARTS],
    springs: [Spring; PARTS],
}

impl MovingForm {
    /// The first tick has nothing to move from, and arrives at once.
    pub fn tick(&mut self, mouth: &Mouth, is_first: bool, amount: f32) -> Form {
        let is_vowel = !matches!(mouth.strongest(), Viseme::Rest | Viseme::M | Viseme::S);
        self.ticks_without_vowel =
            if is_vowel { 0 } else { self.ticks_without_vowel.saturating_add(1) };
        if is_vowel || self.ticks_without_vowel > BRIDGED_TICKS {
            self.mouth = *mouth;
        }
        let targets = blend(&self.mouth, parts);
        let [wider, taller, sink, smile, corners, smoothing] = std::array::from_fn(|part| {
            let aim = self.sways[part].aim(targets[part], PATIENCE);
            if is_first {
                self.springs[part] = Spring::at(targets[part]);
            }
            amount * self.springs[part].pull(aim, SPRING)
        });
        Form { wider, taller, sink, smile, corners, smoothing }
    }
}

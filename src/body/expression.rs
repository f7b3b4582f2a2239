//! The mouth and the intonation as bodies show them: eased, and scaled by `expression`.

use super::envelope::{Patience, Spring, Stiffness, Sway, follow, responsiveness};
use super::form::{Form, MovingForm};
use super::glide::Pace;
use crate::hearing::{Mouth, Reading, Viseme};
use crate::settings::{Param, Settings, State};

/// Follows the tune of a phrase, and leaves out the wobble within a syllable.
const PITCH_SPRING: Stiffness = Stiffness { radians_per_second: 15.0, damping: 0.8 };
const PITCH_PATIENCE: Patience = Patience::of(22, 0.2);
/// The pitch is kept across consonants, and so the end of a question hangs for a moment.
const PITCH_HOLD_TICKS: u32 = 18;

/// All but `amount` is already scaled by it. At 0, the lips and the form are at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Expression {
    /// The parameter, on its way to its setting.
    pub amount: f32,
    /// As quick as lips are.
    pub lips: Mouth,
    pub form: Form,
    /// About −1 … 1.
    pub intonation: f32,
}

impl Expression {
    /// A hiss fills the spectrum and so has the largest push, though it is a small sound.
    pub fn tempered(&self, push: f32) -> f32 {
        push * (1.0 - 0.88 * self.lips.share(Viseme::S))
    }
}

#[derive(Default)]
pub struct MovingExpression {
    amount: f32,
    lips: Mouth,
    form: MovingForm,
    tune: Sway,
    intonation: Spring,
    held_intonation: f32,
    ticks_without_pitch: u32,
}

impl MovingExpression {
    pub fn tick(
        &mut self,
        tick: u64,
        reading: &Reading,
        state: State,
        settings: &Settings,
    ) -> Expression {
        self.amount = Pace::of_tick(tick, settings).glide(self.amount, settings[Param::Expression]);
        // What a body hears while it listens or thinks is somebody else's speech.
        let is_own = !matches!(state, State::Listening | State::Thinking);
        let strength = f32::from(is_own) * responsiveness(reading, settings).min(1.0);

        self.ticks_without_pitch = self.ticks_without_pitch.saturating_add(1);
        if strength > 0.0 && reading.pitch_hz > 0.0 {
            (self.held_intonation, self.ticks_without_pitch) = (strength * reading.intonation, 0);
        } else if self.ticks_without_pitch > PITCH_HOLD_TICKS {
            follow(&mut self.held_intonation, 0.0, 0.1, 0.1);
        }
        let aim = self.tune.aim(self.held_intonation, PITCH_PATIENCE);

        let heard = scaled(&sharpened(&reading.mouth), strength);
        let share = if tick == 0 { 1.0 } else { 0.55 };
        for (lips, target) in self.lips.0.iter_mut().zip(heard.0) {
            follow(lips, target, share, share);
        }
        Expression {
            amount: self.amount,
            lips: scaled(&self.lips, self.amount),
            form: self.form.tick(&heard, tick == 0, self.amount),
            intonation: self.amount * self.intonation.pull(aim, PITCH_SPRING),
        }
    }
}

/// This share of a mouth. The rest of it is at rest.
fn scaled(mouth: &Mouth, share: f32) -> Mouth {
    let mut shares = mouth.0.map(|each| share * each);
    shares[Viseme::Rest as usize] += 1.0 - share;
    Mouth(shares)
}

/// Opposite shapes cancel, so an even-handed blend of running speech would be a ball. Squaring
/// favours the likeliest shape, and still never jumps.
fn sharpened(mouth: &Mouth) -> Mouth {
    let squares = mouth.0.map(|share| share * share);
    let sum = squares.iter().sum::<f32>().max(1e-6);
    Mouth(squares.map(|square| square / sum))
}

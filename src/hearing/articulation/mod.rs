//! What a voice is doing: its intonation, and the shape of its mouth.

mod cues;
mod intonation;

pub use cues::MouthCues;

use super::narrow::Narrow;
use super::network::{Dense, Gru, Weights, relu};
use super::pitch::Pitch;
use super::{Mouth, Reading, Viseme};
use cues::CUES;
use intonation::Intonation;
use std::sync::LazyLock;

const HIDDEN: usize = 96;
const STATE: usize = 56;
const VERDICT: usize = 32;
/// Added to the log odds of the shape that shows, so that a vowel between two does not flicker.
const LOYALTY: f32 = 0.4;
const EASING: f32 = 0.7;
/// The network would take a shape that is held for long to be the colour of the microphone.
const LONGEST_HOLD_TICKS: usize = 40;
const HISS_FALL_DB: f32 = 6.0;
/// A smaller share is 0, so that it never fades into the subnormals.
const NEGLIGIBLE: f32 = 1e-6;

/// `training/mouth.py` makes the weights.
static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let mut file = Weights(include_bytes!("model.weights"));
    Network { cues: file.dense(), memory: file.gru(), verdict: file.dense(), odds: file.dense() }
});

struct Network {
    cues: Dense<CUES, HIDDEN>,
    memory: Gru<HIDDEN, STATE>,
    verdict: Dense<STATE, VERDICT>,
    odds: Dense<VERDICT, { Viseme::ALL.len() }>,
}

pub struct Articulation {
    network: &'static Network,
    cues: MouthCues,
    state: [f32; STATE],
    held_ticks: usize,
    state_early_in_hold: [f32; STATE],
    mouth: Mouth,
    /// The level of the last tick that had a voice.
    voice_db: f32,
    intonation: Intonation,
}

impl Default for Articulation {
    fn default() -> Self {
        Self {
            network: &NETWORK,
            cues: MouthCues::default(),
            state: [0.0; STATE],
            held_ticks: 0,
            state_early_in_hold: [0.0; STATE],
            mouth: Mouth::default(),
            voice_db: 0.0,
            intonation: Intonation::default(),
        }
    }
}

impl Articulation {
    /// Fills in the reading's pitch, intonation and mouth. Without a voice, they rest.
    pub fn tick(&mut self, narrow: &Narrow, pitch: Pitch, is_voice: bool, reading: &mut Reading) {
        reading.pitch_hz = if is_voice { pitch.hz } else { 0.0 };
        reading.intonation = self.intonation.tick(reading.pitch_hz);
        if is_voice {
            self.voice_db = reading.input_db;
        }
        // A long hiss soon counts as noise, but the mouth makes it for as long as its level holds.
        let is_hiss = |mouth: &Mouth| mouth.strongest() == Viseme::S;
        let may_hiss_on = is_hiss(&self.mouth) && reading.input_db > self.voice_db - HISS_FALL_DB;
        // It listens to any sound, since a voice is known for one only after it has begun.
        let listens = is_voice || may_hiss_on || reading.has_sound;
        let heard = listens.then(|| self.listen(narrow, pitch));
        let target = heard.filter(|heard| is_voice || (may_hiss_on && is_hiss(heard)));
        let before = self.mouth.strongest();
        for (share, target) in self.mouth.0.iter_mut().zip(target.unwrap_or_default().0) {
            let eased = *share + EASING * (target - *share);
            *share = if eased < NEGLIGIBLE { 0.0 } else { eased };
        }
        self.limit_hold(before != Viseme::Rest && before == self.mouth.strongest());
        reading.mouth = self.mouth;
    }

    /// Winds the network's memory back, so that no hold seems long to it.
    fn limit_hold(&mut self, holds: bool) {
        self.held_ticks = if holds { self.held_ticks + 1 } else { 0 };
        if self.held_ticks == LONGEST_HOLD_TICKS / 2 {
            self.state_early_in_hold = self.state;
        } else if self.held_ticks == LONGEST_HOLD_TICKS {
            (self.state, self.held_ticks) = (self.state_early_in_hold, LONGEST_HOLD_TICKS / 2);
        }
    }

    fn listen(&mut self, narrow: &Narrow, pitch: Pitch) -> Mouth {
        let Network { cues, memory, verdict, odds } = self.network;
        memory.step(&cues.apply(&self.cues.tick(narrow, pitch)).map(relu), &mut self.state);
        let mut odds = odds.apply(&verdict.apply(&self.state).map(relu));
        match self.mouth.strongest() {
            Viseme::Rest | Viseme::M | Viseme::S => {}
            vowel => odds[vowel as usize] += LOYALTY,
        }
        let best = odds.into_iter().fold(f32::MIN, f32::max);
        let weights = odds.map(|odds| (odds - best).exp());
        let sum: f32 = weights.iter().sum();
        Mouth(weights.map(|weight| weight / sum))
    }
}

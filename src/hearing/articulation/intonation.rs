//! Where a pitch lies in its speaker's own range, which is learnt while they speak.

use crate::hearing::TICKS_PER_SECOND;

/// The range is that of the last four seconds of voiced sound.
const REMEMBERED: usize = 4 * TICKS_PER_SECOND;
/// Half of the range, in semitones, is this much at least: a monotone should not look lively.
const NARROWEST_REACH: f32 = 4.5;
const REACH_PER_DEVIATION: f32 = 2.5;
/// In semitones. No voice glides this far in a tick, so such a step must last to be believed.
const LEAP: f32 = 4.0;
const TICKS_TO_BELIEVE_A_LEAP: usize = 5;
/// After a gap this long, a pitch may start anywhere within the usual distance of the middle.
const GAP_TICKS: usize = 2;
const USUAL_DISTANCE: f32 = 9.0;
/// After a pause this long, someone else may be speaking.
const PAUSE_TICKS: usize = 12;
/// A phrase that keeps this many semitones from the middle, for this long, is someone else's.
const STRANGER_DISTANCE: f32 = 6.0;
const STRANGER_TICKS: usize = 15;
const EASING: f32 = 0.5;

/// A running mean of pitches in semitones, and their mean distance from it.
#[derive(Clone, Copy, Default)]
struct Range {
    ticks: usize,
    middle: f32,
    deviation: f32,
}

impl Range {
    fn learn(&mut self, note: f32) {
        self.ticks += 1;
        let weight = 1.0 / self.ticks.min(REMEMBERED) as f32;
        self.middle += weight * (note - self.middle);
        self.deviation += weight * ((note - self.middle).abs() - self.deviation);
    }

    fn place(&self, note: f32) -> f32 {
        ((note - self.middle) / (REACH_PER_DEVIATION * self.deviation).max(NARROWEST_REACH)).tanh()
    }
}

#[derive(Default)]
pub struct Intonation {
    speaker: Range,
    /// Since the last pause.
    phrase: Range,
    /// Notes are pitches in semitones.
    last_note: f32,
    believed_note: f32,
    has_broken_off: bool,
    steady_ticks: usize,
    unvoiced_ticks: usize,
    eased: f32,
}

impl Intonation {
    /// From −1 to 1, and 0 when `pitch_hz` is 0.
    pub fn tick(&mut self, pitch_hz: f32) -> f32 {
        if pitch_hz == 0.0 {
            self.unvoiced_ticks += 1;
            return 0.0;
        }
        let unvoiced_ticks = std::mem::take(&mut self.unvoiced_ticks);
        if unvoiced_ticks >= PAUSE_TICKS {
            (self.phrase, self.eased) = (Range::default(), 0.0);
        }
        self.has_broken_off |= unvoiced_ticks >= GAP_TICKS;
        let note = 12.0 * pitch_hz.log2();
        let is_steady = unvoiced_ticks == 0 && (note - self.last_note).abs() < LEAP;
        self.steady_ticks = if is_steady { self.steady_ticks + 1 } else { 0 };
        self.last_note = note;
        if self.steady_ticks >= self.ticks_to_believe(note) {
            (self.believed_note, self.has_broken_off) = (note, false);
            self.learn(note);
        }
        if self.phrase.ticks > 0 {
            self.eased += EASING * (self.speaker.place(self.believed_note) - self.eased);
        }
        self.eased
    }

    /// The tracker's slips are short, and far from the pitch before them.
    fn ticks_to_believe(&self, note: f32) -> usize {
        let is_usual = (note - self.speaker.middle).abs() < USUAL_DISTANCE;
        if (note - self.believed_note).abs() < LEAP {
            0
        } else if self.speaker.ticks == 0 || (self.has_broken_off && is_usual) {
            1
        } else {
            TICKS_TO_BELIEVE_A_LEAP
        }
    }

    fn learn(&mut self, note: f32) {
        self.speaker.learn(note);
        self.phrase.learn(note);
        let is_far = (self.phrase.middle - self.speaker.middle).abs() > STRANGER_DISTANCE;
        if is_far && self.phrase.ticks >= STRANGER_TICKS {
            self.speaker = self.phrase;
        }
    }
}

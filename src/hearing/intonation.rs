//! Where a pitch lies in its speaker's own range, which is learnt while they speak.

use super::TICKS_PER_SECOND;

/// The range is that of the last four seconds of voiced sound.
const REMEMBERED: usize = 4 * TICKS_PER_SECOND;
/// Half of the range, in semitones, is this much at least: a monotone should not look lively.
const NARROWEST_REACH: f32 = 4.5;
const REACH_PER_DEVIATION: f32 = 2.5;
/// In semitones. No voice glides this far in a tick, so such a step must last to be believed.
const LEAP: f32 = 4.0;
const TICKS_TO_BELIEVE_A_LEAP: usize = 4;
/// After this long without a pitch, the next one owes nothing to the last.
const GAP_TICKS: usize = 6;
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
    /// The last pitch that was believed, in semitones.
    note: f32,
    doubted_ticks: usize,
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
        let note = 12.0 * pitch_hz.log2();
        let starts = unvoiced_ticks >= GAP_TICKS || self.speaker.ticks == 0;
        self.doubted_ticks += 1;
        if starts || (note - self.note).abs() < LEAP || self.doubted_ticks > TICKS_TO_BELIEVE_A_LEAP
        {
            (self.note, self.doubted_ticks) = (note, 0);
            self.learn(note);
        }
        self.eased += EASING * (self.speaker.place(self.note) - self.eased);
        self.eased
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

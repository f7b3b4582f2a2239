//! Folds two sides into the mono that is analysed.
//!
//! The result is exactly their mean, unless one is wired the wrong way round and would cancel the
//! other. That one is turned over. It looks only back, and does not depend on how the input is cut.

use super::LOUDEST_SAMPLE;

/// The polarity is judged once in this many frames, and turns over in four such steps.
const STEP_FRAMES: usize = 64;
const TURN_PER_FRAME: f32 = 2.0 / (4 * STEP_FRAMES) as f32;
/// Longer than a vowel, during which spaced microphones may happen to oppose each other.
const MEMORY_SECONDS: f64 = 0.5;
/// A channel counts as inverted from the first correlation down, and until it rises to the second.
const INVERTED_CORRELATION: (f64, f64) = (-0.9, -0.8);
/// A side with less of the other's power than this is crosstalk, and cancels little.
const LEAST_POWER_RATIO: f64 = 0.05;

/// Sums that tell whether two signals cancel each other.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    first_energy: f64,
    second_energy: f64,
    product: f64,
}

impl Likeness {
    /// Takes a few frames. If they hold a sample that no microphone gives, they count for nothing.
    pub fn hear(&mut self, frames: &[[f32; 2]]) {
        // Sums side by side compile to SIMD.
        let (mut squares, mut products) = ([0.0; 8], [0.0; 8]);
        for lanes in frames.as_flattened().as_chunks::<8>().0 {
            for lane in 0..8 {
                squares[lane] += lanes[lane] * lanes[lane];
                products[lane] += lanes[lane] * lanes[lane ^ 1];
            }
        }
        let total = |lanes: &[f32]| f64::from(lanes.iter().step_by(2).sum::<f32>());
        if squares.iter().sum::<f32>() < LOUDEST_SAMPLE * LOUDEST_SAMPLE {
            self.first_energy += total(&squares);
            self.second_energy += total(&squares[1..]);
            self.product += total(&products);
        }
    }

    /// From −1 to 1. It is 0 if one signal is far weaker than the other.
    pub fn correlation(&self) -> f64 {
        let weaker = self.first_energy.min(self.second_energy);
        let stronger = self.first_energy.max(self.second_energy);
        if weaker <= LEAST_POWER_RATIO * stronger {
            return 0.0;
        }
        self.product / (weaker * stronger).sqrt()
    }

    fn fade(&mut self, factor: f64) {
        // Fading for ever would reach subnormal numbers, which are slow.
        if self.first_energy + self.second_energy > 1e-20 {
            self.first_energy *= factor;
            self.second_energy *= factor;
            self.product *= factor;
        }
    }
}

/// It never allocates.
#[derive(Clone)]
pub struct Fold {
    likeness: Likeness,
    fade_per_step: f64,
    step: [[f32; 2]; STEP_FRAMES],
    frames_in_step: usize,
    wanted_sign: f32,
    sign: f32,
}

impl Default for Fold {
    fn default() -> Self {
        Self::new(super::SAMPLE_RATE as f32)
    }
}

impl Fold {
    pub fn new(sample_rate: f32) -> Self {
        let step_seconds = STEP_FRAMES as f64 / f64::from(sample_rate.max(1.0));
        Self {
            likeness: Likeness::default(),
            fade_per_step: (-step_seconds / MEMORY_SECONDS).exp(),
            step: [[0.0; 2]; STEP_FRAMES],
            frames_in_step: 0,
            wanted_sign: 1.0,
            sign: 1.0,
        }
    }

    /// Writes one sample for each frame. Without an inverted side it is (left + right) / 2.
    pub fn mono(&mut self, mut frames: &[[f32; 2]], mut mono: &mut [f32]) {
        while !frames.is_empty() {
            let count = frames.len().min(STEP_FRAMES - self.frames_in_step);
            let (now, out);
            (now, frames) = frames.split_at(count);
            (out, mono) = mono.split_at_mut(count);
            let (sign, turn, done) = (self.sign, self.turn_per_frame(), self.frames_in_step as i32);
            for (at, (out, [left, right])) in out.iter_mut().zip(now).enumerate() {
                *out = 0.5 * left + 0.5 * (sign + turn * (done + at as i32) as f32) * right;
            }
            self.step[self.frames_in_step..][..count].copy_from_slice(now);
            self.frames_in_step += count;
            if self.frames_in_step == STEP_FRAMES {
                self.judge();
            }
        }
    }

    fn turn_per_frame(&self) -> f32 {
        if self.sign == self.wanted_sign { 0.0 } else { TURN_PER_FRAME * self.wanted_sign }
    }

    fn judge(&mut self) {
        self.sign += self.turn_per_frame() * STEP_FRAMES as f32;
        self.likeness.hear(&self.step);
        let is_inverted = self.wanted_sign < 0.0;
        let limit = if is_inverted { INVERTED_CORRELATION.1 } else { INVERTED_CORRELATION.0 };
        self.wanted_sign = if self.likeness.correlation() < limit { -1.0 } else { 1.0 };
        self.likeness.fade(self.fade_per_step);
        self.frames_in_step = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hearing::demo_voice;

    fn folded(left: &[f32], right: &[f32]) -> Vec<f32> {
        let frames: Vec<_> = left.iter().zip(right).map(|(&left, &right)| [left, right]).collect();
        let [whole, in_pieces] = [frames.len(), 37].map(|size| {
            let (mut fold, mut mono) = (Fold::default(), vec![0.0; frames.len()]);
            frames.chunks(size).zip(mono.chunks_mut(size)).for_each(|(a, b)| fold.mono(a, b));
            mono
        });
        assert!(whole[2..] == in_pieces[2..]);
        whole
    }

    fn scaled(samples: &[f32], gain: f32) -> Vec<f32> {
        samples.iter().map(|sample| gain * sample).collect()
    }

    fn energy(samples: &[f32]) -> f32 {
        samples.iter().map(|sample| sample * sample).sum()
    }

    #[test]
    fn ordinary_stereo_gives_exactly_its_mean() {
        let left = demo_voice();
        let delayed = |frames| [&vec![0.0; frames][..], &left].concat();
        let mut rights = Vec::from([1.0, 0.3, 0.0, -0.1].map(|gain| scaled(&left, gain)));
        rights.extend([20, 480, 1000, 30_000].map(delayed));
        for (case, right) in rights.iter().enumerate() {
            let mean = left.iter().zip(right).map(|(left, right)| 0.5 * left + 0.5 * right);
            assert!(folded(&left, right).into_iter().eq(mean), "case {case}");
        }
    }

    #[test]
    fn an_inverted_side_is_heard_also_after_bad_samples_and_a_change_of_wiring() {
        let voice = demo_voice();
        let left = [&[f32::NAN, f32::INFINITY][..], &voice, &voice, &voice].concat();
        let right = [&[0.0; 2][..], &scaled(&voice, -1.0), &voice, &scaled(&voice, -1.0)].concat();
        let mono = folded(&left, &right);
        for (part, least) in mono[2..].chunks(voice.len()).zip([0.99, 0.95, 0.6]) {
            let share = energy(part) / energy(&voice);
            assert!(share > least, "{share}");
        }
    }
}

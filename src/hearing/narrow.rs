//! The last 64 ms of sound at 16 kHz, which holds all that tells one speech sound from another.

use super::{Hop, SAMPLE_RATE, TICK_SAMPLES, tame};
use std::f32::consts::{PI, TAU};

pub const NARROW_RATE: usize = 16_000;
pub const NARROW_SAMPLES: usize = 1024;

const STRIDE: usize = SAMPLE_RATE / NARROW_RATE;
/// The low-pass filter delays the sound by half of these, or 0.5 ms.
const TAPS: usize = 48;
const CUTOFF_HZ: f32 = 7200.0;
/// Below any recording, and loud enough that its square is no subnormal.
const NEGLIGIBLE: f32 = 1e-9;

pub struct Narrow {
    low_pass: [f32; TAPS],
    /// The end of the hop before, and then this hop.
    wide: [f32; TAPS + TICK_SAMPLES],
    /// Where in `wide` the next sample's filter starts, since a hop is no multiple of the stride.
    phase: usize,
    samples: [f32; NARROW_SAMPLES],
    fresh: usize,
}

impl Default for Narrow {
    fn default() -> Self {
        let low_pass = std::array::from_fn(|tap| {
            let from_centre = tap as f32 - (TAPS - 1) as f32 / 2.0;
            let hamming = 0.54 + 0.46 * (TAU * from_centre / TAPS as f32).cos();
            hamming * (TAU * CUTOFF_HZ / SAMPLE_RATE as f32 * from_centre).sin()
                / (PI * from_centre)
        });
        let (wide, samples) = ([0.0; _], [0.0; _]);
        Self { low_pass, wide, phase: 1, samples, fresh: 0 }
    }
}

impl Narrow {
    pub fn advance(&mut self, hop: &Hop) {
        self.wide.copy_within(TICK_SAMPLES.., 0);
        for (slot, &sample) in self.wide[TAPS..].iter_mut().zip(hop) {
            *slot = if sample.abs() < NEGLIGIBLE { 0.0 } else { tame(sample) };
        }
        let windows = self.wide[self.phase..].array_windows::<TAPS>().step_by(STRIDE);
        let mut fresh = [0.0; TICK_SAMPLES.div_ceil(STRIDE)];
        let count = (TICK_SAMPLES - self.phase) / STRIDE + 1;
        for (slot, window) in fresh.iter_mut().zip(windows) {
            // Eight sums side by side, so that the compiler may use vectors.
            let mut sums = [0.0; 8];
            let taps = self.low_pass.as_chunks::<8>().0;
            for (samples, taps) in window.as_chunks::<8>().0.iter().zip(taps) {
                sums = std::array::from_fn(|lane| sums[lane] + samples[lane] * taps[lane]);
            }
            *slot = (0..4).map(|lane| sums[lane] + sums[lane + 4]).sum();
        }
        self.phase = self.phase + count * STRIDE - TICK_SAMPLES;
        self.push(&fresh[..count]);
    }

    /// Takes a tick that is at 16 kHz already, as the sounds for training are.
    pub fn push(&mut self, fresh: &[f32]) {
        self.fresh = fresh.len();
        self.samples.copy_within(self.fresh.., 0);
        self.samples[NARROW_SAMPLES - self.fresh..].copy_from_slice(fresh);
    }

    /// The newest samples, oldest first. They are finite.
    pub fn last(&self, count: usize) -> &[f32] {
        &self.samples[NARROW_SAMPLES - count..]
    }

    /// The 266 or 267 samples that this tick brought.
    pub fn fresh(&self) -> &[f32] {
        self.last(self.fresh)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn narrowed(hz: f64) -> Vec<f32> {
        let angle = |n: usize| std::f64::consts::TAU * hz * n as f64 / SAMPLE_RATE as f64;
        let tone: Vec<f32> = (0..6 * TICK_SAMPLES).map(|n| angle(n).sin() as f32).collect();
        let mut narrow = Narrow::default();
        tone.as_chunks().0.iter().for_each(|hop| narrow.advance(hop));
        narrow.last(NARROW_SAMPLES).to_vec()
    }

    #[test]
    fn a_low_tone_passes_unbroken_and_a_high_one_does_not_fold_down() {
        let low = narrowed(1000.0);
        assert!(low.iter().zip(&low[16..]).all(|(now, later)| (now - later).abs() < 1e-4));
        assert!(low.iter().any(|&sample| sample > 0.97));
        assert!(narrowed(10_000.0).iter().all(|sample| sample.abs() < 0.005));
    }
}

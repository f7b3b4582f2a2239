//! Reads a sound once, forwards, and measures three bands of the stretches that are asked for.

use crate::hearing::{Fold, SAMPLE_RATE, tame};
use crate::tap::StereoFrame;
use anyhow::Result;
use realfft::{RealFftPlanner, RealToComplex};
use std::ops::Range;
use std::sync::Arc;

pub const STEPS_PER_SECOND: usize = 100;
const STEP: usize = SAMPLE_RATE / STEPS_PER_SECOND;
const WINDOW: usize = 2 * STEP;
/// Far below any recording.
const SILENT_POWER: f32 = 1e-8;

/// Of one step, in decibels.
#[derive(Clone, Copy)]
pub struct Levels {
    /// Where the voice hums.
    pub low: f32,
    /// Where vowels are loud.
    pub middle: f32,
    /// Where an `s` is.
    pub high: f32,
}

pub struct LevelReader<'a> {
    read: &'a mut dyn FnMut(&mut [StereoFrame]) -> Result<usize>,
    steps_read: usize,
    has_ended: bool,
    fft: Arc<dyn RealToComplex<f32>>,
    hann: [f32; WINDOW],
}

impl<'a> LevelReader<'a> {
    pub fn new(read: &'a mut dyn FnMut(&mut [StereoFrame]) -> Result<usize>) -> Self {
        let hann = std::array::from_fn(|n| {
            (std::f32::consts::PI * n as f32 / WINDOW as f32).sin().powi(2)
        });
        let fft = RealFftPlanner::new().plan_fft_forward(WINDOW);
        Self { read, steps_read: 0, has_ended: false, fft, hann }
    }

    /// Fewer where the sound ends. Steps must not go back. Nothing outside them affects the result.
    pub fn measure(&mut self, steps: Range<usize>) -> Result<Vec<Levels>> {
        let (mut frames, mut mono, mut fold) = ([[0.0; 2]; STEP], [0.0; WINDOW], Fold::default());
        let (mut windowed, mut bins) = (self.fft.make_input_vec(), self.fft.make_output_vec());
        let mut scratch = self.fft.make_scratch_vec();
        let mut levels = Vec::new();
        while self.steps_read < steps.end && !self.has_ended {
            self.has_ended = (self.read)(&mut frames)? < STEP;
            self.steps_read += 1;
            if self.steps_read <= steps.start || self.has_ended {
                continue;
            }
            mono.copy_within(STEP.., 0);
            fold.mono(&frames, &mut mono[STEP..]);
            for ((slot, sample), weight) in windowed.iter_mut().zip(&mono).zip(&self.hann) {
                *slot = tame(*sample) * weight;
            }
            self.fft.process_with_scratch(&mut windowed, &mut bins, &mut scratch)?;
            let band = |hz: Range<usize>| {
                let bins = &bins[hz.start * WINDOW / SAMPLE_RATE..hz.end * WINDOW / SAMPLE_RATE];
                10.0 * (bins.iter().map(|bin| bin.norm_sqr()).sum::<f32>() + SILENT_POWER).log10()
            };
            levels.push(Levels {
                low: band(100..400),
                middle: band(400..2600),
                high: band(3400..7500),
            });
        }
        Ok(levels)
    }
}

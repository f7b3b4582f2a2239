//! Short spectra of sound at 16 kHz, and their power in bands that are spaced as the ear hears.

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};
use std::f32::consts::PI;
use std::sync::Arc;

const NYQUIST_HZ: f32 = 8_000.0;
const MEL_RANGE_HZ: (f32, f32) = (50.0, 7_000.0);
/// The power in one bin of noise at about −90 dBFS. All that is quieter looks alike.
pub const SILENT_POWER: f32 = 1e-11;

pub struct Transform {
    fft: Arc<dyn RealToComplex<f32>>,
    window: Vec<f32>,
    input: Vec<f32>,
    pub output: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Transform {
    /// The window peaks at this share of its length.
    pub fn new(size: usize, peak: f32) -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(size);
        let window = (0..size).map(|n| (n as f32 + 0.5) / size as f32).map(|at| {
            let height = (at / peak).min((1.0 - at) / (1.0 - peak));
            (0.5 - 0.5 * (PI * height).cos()) / size as f32
        });
        let (input, output) = (fft.make_input_vec(), fft.make_output_vec());
        Self { window: window.collect(), input, output, scratch: fft.make_scratch_vec(), fft }
    }

    pub fn of(&mut self, samples: &[f32]) -> &[Complex32] {
        self.input.fill(0.0);
        for ((slot, sample), weight) in self.input.iter_mut().zip(samples).zip(&self.window) {
            *slot = sample * weight;
        }
        self.fft
            .process_with_scratch(&mut self.input, &mut self.output, &mut self.scratch)
            .expect("the plan made these buffers");
        &self.output
    }
}

/// The first bin of each mel band, and the bin after the last band.
pub fn mel_edges(bands: usize, samples: usize) -> Vec<usize> {
    let (low, high) = (700.0 + MEL_RANGE_HZ.0, 700.0 + MEL_RANGE_HZ.1);
    let hz = |edge| low * (high / low).powf(edge as f32 / bands as f32) - 700.0;
    (0..=bands)
        .map(|edge| (hz(edge) / NYQUIST_HZ * (samples / 2) as f32).round() as usize)
        .collect()
}

pub fn bels(spectrum: &[Complex32]) -> f32 {
    let power: f32 = spectrum.iter().map(Complex32::norm_sqr).sum();
    (power + SILENT_POWER * spectrum.len() as f32).log10()
}

//! The Web Audio `AnalyserNode`: 2,048 points, smoothing 0.35, bytes from −90 to −10 dB.

use super::{Hop, TICK_SAMPLES, tame};
use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};
use std::f64::consts::TAU;
use std::sync::Arc;

pub const WINDOW: usize = 2048;
pub const BINS: usize = WINDOW / 2;

const SMOOTHING: f32 = 0.35;
const FLOOR_DB: f32 = -90.0;
pub const RANGE_DB: f32 = 80.0;
/// Far below the byte scale, and far above the subnormals.
const NEGLIGIBLE: f32 = 1e-12;
/// Loudness leaves out rumble and DC, below 90 Hz.
const FIRST_VOICE_BIN: usize = 4;
const BLACKMAN_MEAN_SQUARE: f32 = 0.3046;

/// How loud the current window is, before any gain.
#[derive(Clone, Copy)]
pub struct Loudness {
    pub rms_db: f32,
    /// The window reaches into digital silence, so it says nothing about the room.
    pub touches_silence: bool,
}

pub struct Spectrum {
    fft: Arc<dyn RealToComplex<f32>>,
    blackman: Vec<f32>,
    samples: Vec<f32>,
    windowed: Vec<f32>,
    transformed: Vec<Complex32>,
    scratch: Vec<Complex32>,
    smoothed: Vec<f32>,
    pub bytes: [u8; BINS],
}

impl Default for Spectrum {
    fn default() -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(WINDOW);
        let blackman = (0..WINDOW).map(|n| TAU * n as f64 / WINDOW as f64).map(|angle| {
            // The division by N that the magnitudes need costs nothing here.
            ((0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos()) / WINDOW as f64) as f32
        });
        Self {
            blackman: blackman.collect(),
            samples: vec![0.0; WINDOW],
            windowed: fft.make_input_vec(),
            transformed: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            smoothed: vec![0.0; BINS],
            bytes: [0; BINS],
            fft,
        }
    }
}

impl Spectrum {
    pub fn advance(&mut self, hop: &Hop) {
        self.samples.copy_within(TICK_SAMPLES.., 0);
        for (slot, &sample) in self.samples[WINDOW - TICK_SAMPLES..].iter_mut().zip(hop) {
            *slot = if sample.abs() < NEGLIGIBLE { 0.0 } else { tame(sample) };
        }
        for ((slot, sample), weight) in
            self.windowed.iter_mut().zip(&self.samples).zip(&self.blackman)
        {
            *slot = sample * weight;
        }
        self.fft
            .process_with_scratch(&mut self.windowed, &mut self.transformed, &mut self.scratch)
            .expect("the plan made these buffers");
    }

    pub fn loudness(&self) -> Loudness {
        let power: f32 = self.transformed[FIRST_VOICE_BIN..].iter().map(Complex32::norm_sqr).sum();
        let is_silent = |samples: &[f32]| samples.iter().all(|sample| sample.abs() < 1e-6);
        Loudness {
            rms_db: 10.0 * (2.0 * power / BLACKMAN_MEAN_SQUARE + NEGLIGIBLE).log10(),
            touches_silence: self.samples.chunks(128).any(is_silent),
        }
    }

    /// Gain scales the magnitudes, which equals scaling the whole window and adds no sidebands.
    pub fn smooth(&mut self, gain: f32) {
        for (smoothed, bin) in self.smoothed.iter_mut().zip(&self.transformed) {
            let next = SMOOTHING * *smoothed + (1.0 - SMOOTHING) * gain * bin.norm_sqr().sqrt();
            *smoothed = if next < NEGLIGIBLE { 0.0 } else { next };
        }
        let floor = 10f32.powf(FLOOR_DB / 20.0);
        for (byte, &magnitude) in self.bytes.iter_mut().zip(&self.smoothed) {
            *byte = if magnitude > floor {
                let db = 20.0 * std::f32::consts::LOG10_2 * magnitude.log2();
                (255.0 / RANGE_DB * (db - FLOOR_DB)) as u8
            } else {
                0
            };
        }
    }

    /// Scales this tick's bytes, and leaves the smoothing alone.
    pub fn fade_bytes(&mut self, factor: f32) {
        let in_256ths = (256.0 * factor) as u16;
        self.bytes = self.bytes.map(|byte| ((u16::from(byte) * in_256ths) >> 8) as u8);
    }
}

//! Brings one channel of a live stream to 48 kHz. The result does not depend on how the input is cut up.

use super::{SAMPLE_RATE, tame};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _, WindowFunction};
use std::collections::VecDeque;

/// A rate with few factors in common with 48,000 would need a chunk of up to a second.
const RATE_STEP_HZ: f32 = 25.0;
const RATE_RANGE_HZ: (f32, f32) = (1_000.0, 768_000.0);
const CHUNKS_PER_SECOND: usize = 200;

pub struct Resampler {
    ratio: f64,
    frames_taken: u64,
    converter: Option<Converter>,
}

struct Converter {
    fft: Fft<f32>,
    input: Vec<f32>,
    output: Vec<f32>,
    /// The filter's delay, dropped so that output and input stay aligned.
    lead_in: usize,
}

impl Resampler {
    pub fn new(sample_rate: f32) -> Self {
        let steps = (sample_rate.max(RATE_RANGE_HZ.0).min(RATE_RANGE_HZ.1) / RATE_STEP_HZ).round();
        let rate = (steps * RATE_STEP_HZ) as usize;
        let converter = (rate != SAMPLE_RATE).then(|| {
            let chunk = (rate / CHUNKS_PER_SECOND).max(128);
            let window = WindowFunction::Blackman;
            let fft = Fft::new_custom(rate, SAMPLE_RATE, chunk, 1, 1, window, FixedSync::Both)
                .expect("both rates are positive");
            Converter {
                input: Vec::with_capacity(fft.input_frames_next()),
                output: vec![0.0; fft.output_frames_next()],
                lead_in: fft.output_delay(),
                fft,
            }
        });
        Self { ratio: SAMPLE_RATE as f64 / rate as f64, frames_taken: 0, converter }
    }

    /// Where the next input frame will lie in the output.
    pub fn position(&self) -> u64 {
        (self.frames_taken as f64 * self.ratio).round() as u64
    }

    pub fn push(
        &mut self,
        samples: impl ExactSizeIterator<Item = f32>,
        output: &mut VecDeque<f32>,
    ) {
        self.frames_taken += samples.len() as u64;
        let mono = samples.map(tame);
        let Some(converter) = &mut self.converter else { return output.extend(mono) };
        for sample in mono {
            converter.input.push(sample);
            if converter.input.len() == converter.fft.input_frames_next() {
                output.extend(converter.convert());
            }
        }
    }
}

impl Converter {
    fn convert(&mut self) -> &[f32] {
        let length = self.output.len();
        let input = InterleavedSlice::new(&self.input, 1, self.input.len()).expect("one channel");
        let mut output =
            InterleavedSlice::new_mut(&mut self.output, 1, length).expect("one channel");
        self.fft.process_into_buffer(&input, &mut output, None).expect("one whole chunk");
        self.input.clear();
        let skipped = self.lead_in.min(length);
        self.lead_in -= skipped;
        &self.output[skipped..]
    }
}

use crate::hearing::{Fold, Hop, Resampler};
use crate::tap::StereoFrame;
use std::collections::VecDeque;

/// One voice's live sound, in mono at 48 kHz, that no tick has taken yet.
pub struct WaitingVoice {
    fold: Fold,
    pub resampler: Resampler,
    pub samples: VecDeque<f32>,
}

impl WaitingVoice {
    pub fn new(sample_rate: f32, samples: VecDeque<f32>) -> Self {
        Self { fold: Fold::new(sample_rate), resampler: Resampler::new(sample_rate), samples }
    }

    /// Silence fills up `frames` to `length`.
    pub fn receive(&mut self, frames: &[StereoFrame], length: usize) {
        let mut mono = vec![0.0; length];
        self.fold.mono(frames, &mut mono);
        self.resampler.push(mono.into_iter(), &mut self.samples);
    }

    /// A whole tick must be waiting.
    pub fn next_hop(&self) -> Hop {
        std::array::from_fn(|at| self.samples[at])
    }
}

/// A host gives exact silence for an input that nothing feeds.
pub fn has_sound(frames: &[StereoFrame]) -> bool {
    frames.iter().any(|&frame| frame != [0.0; 2])
}

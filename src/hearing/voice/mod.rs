//! Tells a voice from other sounds, and finds its level.

mod cues;
mod detector;
mod gate;
mod level;

pub use cues::{CUE_SAMPLES, Cues};
pub use detector::Detector;
pub use gate::{Gate, LOWEST_VOICE_HZ};
pub use level::{Heard, VoiceLevel};

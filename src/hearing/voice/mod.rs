mod cues;
pub use cues::{CUE_SAMPLES, Cues};

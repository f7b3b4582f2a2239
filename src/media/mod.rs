//! ffmpeg: files in, timed samples out.

mod cancel;
mod decode;
mod ffmpeg;
pub mod locate;
mod process_tree;

pub use cancel::Cancel;
pub use decode::{Decoder, claimed_seconds};
pub use ffmpeg::{Ffmpeg, file_argument};

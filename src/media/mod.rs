//! ffmpeg: files in, timed samples out.
//!
//! [`Recording`] lists a file's tracks, [`choose`] finds the voice among them, and [`Reader`] gives
//! its samples.

mod cancel;
mod choose;
mod decode;
mod ending;
mod ffmpeg;
pub mod locate;
mod ogg;
mod packets;
mod placement;
mod probe;
mod process_tree;
mod reader;
mod recording;
mod spool;
mod survey;

pub use cancel::Cancel;
pub use choose::{Choice, Pick, choose};
pub use ffmpeg::{Ffmpeg, file_argument};
pub use reader::{Reader, Selection};
pub use recording::{Recording, Track};
pub use spool::{spool, until_cancelled};

//! From audio files and takes to numbers, pictures and video, with no display.

mod decode;
mod encode;
mod ffmpeg;
mod frame_rate;
mod job;
mod output;
mod performance;
mod sequence;
mod video;

pub use decode::Decoder;
pub use encode::Format;
pub use frame_rate::FrameRate;
pub use job::Job;
pub use performance::{Performance, Replay, Source};
pub use video::{Plan, Progress, Report, still, video};

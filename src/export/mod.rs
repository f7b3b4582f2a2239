//! From audio files and takes to numbers, pictures and video, with no display.

mod encode;
mod format;
mod frame_rate;
mod job;
mod output;
mod performance;
mod plan;
mod progress;
mod replay;
mod sequence;
mod source;
mod video;

pub use format::Format;
pub use frame_rate::FrameRate;
pub use job::Job;
pub use performance::Performance;
pub use plan::Plan;
pub use progress::Progress;
pub use replay::Replay;
pub use source::Source;
pub use video::{Report, still, video};

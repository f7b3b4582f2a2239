//! From audio files and takes to numbers, pictures and video, with no display.

mod encode;
mod format;
mod frame_rate;
mod job;
mod listener;
mod output;
mod performance;
mod plan;
mod progress;
mod replay;
mod report;
mod sequence;
mod sound;
mod soundtrack;
mod source;
mod video;

pub use format::{Encoders, Format};
pub use frame_rate::FrameRate;
pub use job::Job;
pub use performance::Performance;
pub use plan::Plan;
pub use progress::Progress;
pub use replay::Replay;
pub use report::Report;
pub use source::Source;
pub use video::{still, video};

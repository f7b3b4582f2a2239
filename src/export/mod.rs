//! From audio files and takes to numbers, pictures and video, with no display.

mod encode;
mod format;
mod job;
mod listener;
mod mix;
mod opening;
mod output;
mod performance;
mod plan;
mod preview;
mod progress;
mod replay;
mod report;
mod sequence;
mod sound;
mod soundtrack;
mod source;
pub mod transcript;
mod video;

pub use format::{Encoders, Format};
pub use job::Job;
pub use opening::LONGEST_TITLE;
pub use performance::{Part, Performance};
pub use plan::Plan;
pub use preview::{Preview, Sight};
pub use progress::Progress;
pub use replay::Replay;
pub use report::Report;
pub use source::Source;
pub use video::{still, video};

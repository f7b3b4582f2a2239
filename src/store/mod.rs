//! Where values come from and are kept: text, presets, timelines, show files, captions, art and chance.

pub mod art;
mod assignment;
mod backgrounds;
pub mod captions;
pub mod document;
pub mod episode;
pub mod files;
mod frame_rate;
pub mod preset;
mod random;
mod size;
pub mod timeline;

pub use assignment::{parse_assignment, parse_pair};
pub use backgrounds::PresetBackgrounds;
pub use frame_rate::FrameRate;
pub use random::random_look;
pub use size::parse_size;

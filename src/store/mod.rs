//! Where values come from and are kept: text, presets, timelines and chance.

mod assignment;
mod backgrounds;
pub mod document;
pub mod files;
pub mod preset;
mod random;
pub mod timeline;

pub use assignment::{parse_assignment, parse_pair};
pub use backgrounds::PresetBackgrounds;
pub use random::random_look;

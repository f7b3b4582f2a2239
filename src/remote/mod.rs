//! The ways in and out for other programs: MIDI, OSC, and the page for an OBS browser source.

pub mod midi;
pub mod osc;
mod page;

pub use page::{DEFAULT_PORT, PageServer};

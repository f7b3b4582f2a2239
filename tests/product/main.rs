//! Tests of the built plugins and program. `cargo xtask test` bundles them first.
#![cfg(target_os = "linux")]

mod rig;

mod analysis;
mod ardour;
mod bodies;
mod building;
mod callback;
mod command_line;
mod conversation;
mod editor_window;
mod fuzz;
mod hostile_audio;
mod hosts;
mod layout;
mod limits;
mod live;
mod lost_device;
mod package;
mod picture;
mod plugin;
mod processes;
mod recordings;
mod remembered;
mod soak;
mod standalone;
mod takes;
mod video;
mod viewers;

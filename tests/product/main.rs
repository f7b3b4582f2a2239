//! Tests of the built plugins and program. `cargo xtask test` bundles them first.
#![cfg(target_os = "linux")]

mod rig;

mod ardour;
mod building;
mod callback;
mod command_line;
mod conversation;
mod editor_window;
mod hosts;
mod limits;
mod linking;
mod live;
mod lost_device;
mod package;
mod plugin;
mod previewing;
mod processes;
mod recordings;
mod remembered;
mod shows;
mod soak;
mod standalone;
mod takes;
mod video;
mod viewers;

//! Tests of the built plugins and program. `cargo xtask test` bundles them first.
#![cfg(target_os = "linux")]

mod rig;

mod analysis;
mod ardour;
mod bodies;
mod callback;
mod command_line;
mod conversation;
mod editor_window;
mod layout;
mod live;
mod lost_device;
mod package;
mod picture;
mod plugin;
mod standalone;
mod takes;
mod video;

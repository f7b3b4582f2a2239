//! Tests of the library, which need no bundle and no screen.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod articulation;
mod bodies;
mod captions;
mod expression;
mod frames;
mod fuzz;
mod hearing;
mod hostile_audio;
mod layout;
mod picture;
mod shows;
mod voice;

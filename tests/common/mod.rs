//! What both suites use: the program, ffmpeg, speech, and ways to damage a file.
#![allow(dead_code, reason = "each suite uses only some")]

pub mod allocations;
pub mod damage;
pub mod media;
pub mod speech;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn orbvox() -> Command {
    Command::new(env!("CARGO_BIN_EXE_orbvox"))
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-nostdin", "-loglevel", "error"]);
    command
}

pub fn finish(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"))
}

/// The standard output of a command that must succeed.
pub fn succeeds(command: &mut Command) -> Vec<u8> {
    let Output { status, stdout, stderr } = finish(command);
    let said = String::from_utf8_lossy(&stderr);
    assert!(status.success(), "{command:?}: {status}\n{said}{}", String::from_utf8_lossy(&stdout));
    stdout
}

pub fn prints(command: &mut Command) -> String {
    String::from_utf8(succeeds(command)).unwrap()
}

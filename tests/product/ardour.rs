//! The VST3 bundle in a real DAW, with no window. The scripts are in `tests/ardour`.

use crate::rig::{TURN, bundle, prints, succeeds, with_home};
use orbvox::lock;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Ardour's files carry its major version in their names.
fn versioned(pattern: &str) -> PathBuf {
    let mut paths = (6..=12).map(|major| PathBuf::from(pattern.replace('#', &major.to_string())));
    paths.rfind(|path| path.exists()).unwrap_or_else(|| panic!("Ardour is missing: no {pattern}"))
}

fn install_and_scan(home: &Path) {
    let link = home.join(".vst3/orbvox.vst3");
    std::fs::create_dir(home.join(".vst3")).unwrap();
    std::os::unix::fs::symlink(bundle("orbvox.vst3"), &link).unwrap();
    let libraries = versioned("/usr/lib/ardour#");
    let mut scanner = Command::new(libraries.join("ardour-vst3-scanner"));
    succeeds(with_home(&mut scanner, home).env("LD_LIBRARY_PATH", libraries).arg("-f").arg(link));
}

fn run_script(home: &Path, name: &str) -> String {
    let mut lua = Command::new(versioned("/usr/bin/ardour#-lua"));
    let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ardour");
    prints(with_home(&mut lua, home).current_dir(scripts).arg(name))
}

#[test]
fn a_mono_track_reaches_both_sides_and_a_lane_survives_reopening() {
    let (_turn, home) = (lock(&TURN), tempfile::tempdir().unwrap());
    install_and_scan(home.path());
    let first = run_script(home.path(), "automate.lua");
    assert!(first.contains("played sensitivity=0.90 gain=-4.50"), "{first}");
    assert!(first.contains("fed left=0 right=0"), "{first}");
    let second = run_script(home.path(), "reopen.lua");
    assert!(second.contains("reopened points=2 gain=-4.50"), "{second}");
    assert!(second.contains("replayed sensitivity=0.90"), "{second}");
}

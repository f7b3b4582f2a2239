//! The programs that we start: behind a launcher, stalled, or under a host's environment.

use crate::rig::{Running, fixture, orbvox, prints, succeeds, wait_until};
use std::path::Path;
use std::process::{Command, Stdio};

/// Makes `folder/ffmpeg` a launcher that runs this shell code, and then the real one as its child.
fn install_launcher(folder: &Path, code: &str) {
    for name in ["ffmpeg", "ffprobe"] {
        let real = prints(Command::new("sh").args(["-c", "command -v $0", name]));
        let script = format!("#!/bin/sh\n{code}\n{} \"$@\"\n", real.trim());
        // A file that this process held open could still be busy when it is run.
        let write = "printf %s \"$0\" > $1 && chmod +x $1";
        succeeds(Command::new("sh").args(["-c", write, &script, name]).current_dir(folder));
    }
}

fn render(folder: &Path) -> Command {
    let mut command = orbvox();
    command.env("ORBVOX_FFMPEG_DIR", folder).current_dir(folder).arg("render");
    command.arg(fixture("chromium/voice.flac")).args(["--size=320x240", "-o", "a.mp4"]);
    command
}

#[test]
fn a_cancel_ends_a_stalled_ffmpeg_behind_its_launcher_and_leaves_no_process() {
    // The probe, the decoder and the encoder, each in turn.
    for stalled in ["*ffprobe*", "*ffmpeg*voice.flac*", "*rawvideo*"] {
        let folder = tempfile::tempdir().unwrap();
        let stall = "sleep 600 & echo $! > sleeper.new; mv sleeper.new sleeper; wait";
        install_launcher(folder.path(), &format!("case \"$0 $*\" in {stalled}) {stall};; esac"));
        let mut render = Running::start(render(folder.path()).stderr(Stdio::null()));
        wait_until("it has stalled", || folder.path().join("sleeper").exists());
        render.signal("INT");
        assert_eq!(render.wait().code(), Some(1), "{stalled}");

        let sleeper = std::fs::read_to_string(folder.path().join("sleeper")).unwrap();
        wait_until("the launcher's child is gone", || {
            let state = std::fs::read_to_string(format!("/proc/{}/stat", sleeper.trim()));
            state.map_or(true, |state| state.contains(") Z "))
        });
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 3, "{stalled} left a file");
    }
}

#[test]
fn ffmpeg_gets_the_systems_libraries_and_not_the_hosts() {
    let folder = tempfile::tempdir().unwrap();
    install_launcher(folder.path(), "");
    std::fs::write(folder.path().join("libglib-2.0.so.0"), "an old library").unwrap();
    let mut plain = Command::new("ffmpeg");
    assert!(
        !plain
            .env("LD_LIBRARY_PATH", folder.path())
            .arg("-version")
            .output()
            .unwrap()
            .status
            .success()
    );
    succeeds(render(folder.path()).env("LD_LIBRARY_PATH", folder.path()).arg("--to=0.5"));
}

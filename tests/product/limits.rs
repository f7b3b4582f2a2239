//! The size limits in docs/limits.md. The program runs under a cap on memory and on CPU time.

use crate::rig::browser::{Client, free_port};
use crate::rig::host::Format;
use crate::rig::{Running, fixture, media, orbvox, refuses, succeeds, wait_until, with_home};
use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

fn capped(mebibytes: u64, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new("prlimit");
    command.arg(format!("--data={}", mebibytes << 20)).arg("--cpu=60").arg(orbvox().get_program());
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn padded(text: &str, length: usize) -> String {
    text.to_owned() + &"\n".repeat(length - text.len())
}

#[test]
fn files_are_read_up_to_their_limits_and_refused_past_them() {
    let folder = tempfile::tempdir().unwrap();
    let preset = |length| padded("version = 1", length);
    let line = |length: usize| format!("0 glow=1 #{}\n", "x".repeat(length - 10));
    let nested = format!("version = 1\nglow = {}", "[".repeat(60_000));
    for (option, largest, too_large, cause) in [
        ("preset", preset(64 << 10), preset((64 << 10) + 1), "larger than 64 KiB"),
        ("preset", preset(11), nested, "line 2"),
        ("timeline", padded("", 32 << 20), padded("", (32 << 20) + 1), "larger than 32768 KiB"),
        ("timeline", line(4096), line(4097), "line 1: it is longer than 4096 bytes"),
        (
            "timeline",
            "9 glow=1\n".repeat(2_000_000),
            "9 preset=ember\n".repeat(2_000_000),
            "at most 2000000 changes",
        ),
    ] {
        let run = |text: String| {
            fs::write(folder.path().join("file.toml"), text).unwrap();
            capped(300, folder.path(), &format!("analyse --demo --{option} file.toml"))
        };
        succeeds(&mut run(largest));
        let message = refuses(&mut run(too_large));
        assert!(message.contains(cause), "{message}");
    }
    for option in ["preset", "timeline"] {
        let endless = format!("analyse --demo --{option} /dev/zero");
        assert!(refuses(&mut capped(300, folder.path(), &endless)).contains("larger than"));
    }
}

#[test]
fn a_take_holds_any_number_of_changes_but_no_endless_line() {
    let folder = tempfile::tempdir().unwrap();
    let changes = folder.path().join("changes.txt");
    fs::copy(fixture("take-1.take/audio.au"), folder.path().join("audio.au")).unwrap();
    // As cues in memory, these would not fit under the cap.
    fs::write(&changes, "0 color1=#102030\n".repeat(3_000_000)).unwrap();
    succeeds(&mut capped(200, folder.path(), "analyse ."));
    fs::remove_file(&changes).unwrap();
    std::os::unix::fs::symlink("/dev/zero", changes).unwrap();
    assert!(
        refuses(&mut capped(200, folder.path(), "analyse .")).contains("longer than 4096 bytes")
    );
}

#[test]
fn the_largest_picture_is_drawn_and_a_larger_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let still =
        |options| capped(2000, folder.path(), &format!("render --demo --at 1 -o a.png {options}"));
    assert!(refuses(&mut still("--size 4097x16")).contains("from 16 to 4096"));
    assert!(refuses(&mut still("--set resolution=513")).contains("from 32 to 512"));
    assert!(refuses(&mut still("--fps 241")).contains("1 to 240"));
    succeeds(&mut still("--size 4096x4096 --set resolution=512"));
    assert_eq!(media::probe(&folder.path().join("a.png"), "height").trim(), "height=4096");
}

#[test]
fn plugin_state_is_read_up_to_1_mib() {
    let state = fs::read_to_string(fixture("plugin-state-1.json")).unwrap();
    for format in Format::ALL {
        let mut host = format.load();
        assert!(host.restore(&padded(&state, 1 << 20)));
        assert!(!host.restore(&padded(&state, (1 << 20) + 1)));
    }
}

#[test]
fn the_server_takes_16_viewers_with_short_requests_for_frames_that_are_not_too_large() {
    let (home, port) = (tempfile::tempdir().unwrap(), free_port());
    assert!(refuses(&mut capped(2000, home.path(), "--stdin 192001")).contains("192000"));
    let mut command = capped(2000, home.path(), &format!("--demo --serve {port}"));
    let _app = Running::start(with_home(&mut command, home.path()).env_remove("DISPLAY"));
    let mut viewer = Client::connect(port);
    assert_eq!(viewer.frame(1920).len(), 1920 * 1920);
    assert_eq!(viewer.ask("GET /frame/1921x16 HTTP/1.1\nHost: 127.0.0.1:PORT").0, 404);

    let answered = |length: usize| {
        let request = format!("GET / HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nPadding: ");
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        _ = stream.write_all(format!("{request:x<0$}\r\n\r\n", length - 4).as_bytes());
        stream.read_exact(&mut [0]).ok().map(|()| stream)
    };
    assert!(answered((16 << 10) + 1).is_none());
    wait_until("exactly 16 are answered", || {
        Vec::from_iter((0..20).filter_map(|_| answered(16 << 10))).len() == 16
    });
}

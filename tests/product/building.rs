//! The build tool, and what a build without it can and cannot do.

use crate::rig::{bundle, prints};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

#[test]
fn a_test_refuses_bundles_that_were_not_just_built() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.arg("hosts::the_tail_is_always_infinite").env_remove("ORBVOX_FRESH_BUNDLES");
    let output = test.output().unwrap();
    assert!(!output.status.success());
    let said = [output.stdout, output.stderr].concat();
    assert!(String::from_utf8_lossy(&said).contains("run `cargo xtask test`"));
}

#[test]
fn the_plugin_has_entry_points_only_in_a_patched_build() {
    let program = std::env::current_exe().unwrap();
    let mut symbols = Command::new("nm");
    let symbols = prints(symbols.arg("-D").arg(program.with_file_name("liborbvox.so")));
    for entry in ["clap_entry", "GetPluginFactory"] {
        assert_eq!(symbols.contains(entry), cfg!(patched), "{entry}");
    }
}

/// Runs `xtask bundle` among stand-in programs, as this user on a system with no packages. With an
/// `answer` it runs at a terminal, where that is typed. Returns all that it printed.
fn set_up(user_id: u32, answer: Option<&str>) -> String {
    let tools = tempfile::tempdir().unwrap();
    let id = format!("echo {user_id}");
    let stand_ins = [
        ("dpkg-query", ""),
        ("id", &id),
        ("sudo", "echo sudo ran"),
        ("env", "echo root ran"),
        ("cargo", "exit 1"),
    ];
    for (name, body) in stand_ins {
        let path = tools.path().join(name);
        std::fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }
    let line = r#"PATH="$TOOLS" "$XTASK" bundle 2>&1"#;
    let mut command = Command::new(if answer.is_some() { "script" } else { "sh" });
    command.args(["-c", line, "/dev/null"]).env("SHELL", "/bin/sh").env("TOOLS", tools.path());
    command.env("XTASK", bundle("../debug/examples/xtask"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(answer.unwrap_or("").as_bytes()).unwrap();
    let _kept_open = child.stdin.take();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn xtask_asks_at_a_terminal_before_it_uses_sudo() {
    for (user_id, answer, expected) in [
        (1000, Some("y\n"), [true, true, false]),
        (1000, Some("n\n"), [true, false, false]),
        (1000, Some("\n"), [true, false, false]),
        (1000, None, [false, true, false]),
        (0, Some(""), [false, false, true]),
    ] {
        let said = set_up(user_id, answer);
        let signs = ["[y/N]", "sudo ran", "root ran"].map(|sign| said.contains(sign));
        assert_eq!(signs, expected, "user {user_id}, answer {answer:?}: {said}");
    }
}

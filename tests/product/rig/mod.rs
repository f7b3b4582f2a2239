//! Hosts, a screen, a microphone and speech, for testing with none of them real.

pub mod browser;
pub mod clap;
pub mod host;
pub mod microphone;
pub mod player;
pub mod screen;
mod usage;
pub mod vst3;

#[allow(unused_imports, reason = "the benchmarks use only some")]
pub use usage::{ONE_ARENA, Usage, status_field, threads_named, wake_ups_elsewhere};

#[path = "../../common/mod.rs"]
mod common;
pub use common::*;

use orbvox::lock;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Generous, since nothing here measures speed.
const PATIENCE: Duration = Duration::from_secs(60);

/// Tests that draw live take turns: software rendering needs the whole machine.
pub static TURN: Mutex<()> = Mutex::new(());

/// Only `cargo xtask` says where the bundles are, once it has brought them up to date.
pub fn bundle(name: &str) -> PathBuf {
    let folder = std::env::var_os("ORBVOX_FRESH_BUNDLES");
    let folder = folder.expect("the bundles may be out of date: run `cargo xtask test`");
    let path = Path::new(&folder).join(name);
    assert!(path.exists(), "{} is missing: run `cargo xtask test`", path.display());
    path
}

/// The message of a command that must fail, and not by a panic.
pub fn refuses(command: &mut Command) -> String {
    let Output { status, stderr, .. } = finish(command);
    let message = String::from_utf8_lossy(&stderr).into_owned();
    assert!(matches!(status.code(), Some(1 | 2)), "{command:?}: {status}\n{message}");
    message
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A child process that ends with its owner.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let child = command.stdin(Stdio::null()).spawn();
        Self(child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")))
    }

    pub fn signal(&self, name: &str) {
        succeeds(Command::new("sh").args(["-c", "kill -s $0 $1", name, &self.0.id().to_string()]));
    }

    pub fn wait(&mut self) -> std::process::ExitStatus {
        wait_until("the process ends", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Runs the calling test again as a process of its own, with a screen of its own, and there runs
/// `body`. An abort then fails one test, and counts of threads and descriptors are its alone.
/// Returns that process's log, or `None` inside it.
pub fn as_own_host<F: FnOnce()>(environment: &[(&str, &str)], body: F) -> Option<String> {
    if std::env::var_os("ORBVOX_TEST_HOST").is_some() {
        body();
        return None;
    }
    let path = std::any::type_name::<F>().trim_end_matches("::{{closure}}");
    let (_turn, screen, home) =
        (lock(&TURN), screen::Server::start(), tempfile::tempdir().unwrap());
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", path.split_once("::").unwrap().1, "--nocapture", "--include-ignored"]);
    command.env("ORBVOX_TEST_HOST", "1").env("DISPLAY", &screen.display);
    let Output { status, stdout, stderr } =
        finish(with_home(&mut command, home.path()).envs(environment.iter().copied()));
    let log = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    assert!(status.success() && log.contains("1 passed"), "the host ended with {status}\n{log}");
    print!("{log}");
    Some(log)
}

/// Keeps a program away from the real user's files and desktop.
pub fn with_home<'a>(command: &'a mut Command, home: &Path) -> &'a mut Command {
    for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "WAYLAND_DISPLAY"] {
        command.env_remove(name);
    }
    let shader_cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shader-cache");
    command
        .env("HOME", home)
        .env("XDG_RUNTIME_DIR", home)
        .env("MESA_SHADER_CACHE_DIR", shader_cache)
}

/// Ends a process group that a test started.
pub struct Group(pub u32);

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: it only sends a signal, to that group.
        unsafe { libc::killpg(self.0 as i32, libc::SIGKILL) };
    }
}

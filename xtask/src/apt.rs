//! The Debian and Ubuntu packages that each command needs.

use crate::cargo::run;
use anyhow::{Context, Result};
use std::io::{IsTerminal, stdin};
use std::process::Command;

pub const BUILD: &[&str] = &["pkg-config", "libasound2-dev", "libx11-dev", "libx11-xcb-dev"];

pub const RUN: &[&str] = &[
    "ffmpeg",
    "libasound2-plugins",
    "libvulkan1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
    "mesa-vulkan-drivers",
];

pub const TEST: &[&str] = &[
    "alsa-utils",
    "ardour",
    "bucklespring-data",
    "chromium",
    "desktop-file-utils",
    "espeak-ng",
    "fonts-noto-cjk",
    "fonts-noto-core",
    "lua-check",
    "openbox",
    "pulseaudio",
    "pulseaudio-utils",
    "python3-venv",
    "shellcheck",
    "tesseract-ocr",
    "tesseract-ocr-ara",
    "tesseract-ocr-chi-sim",
    "tesseract-ocr-heb",
    "tesseract-ocr-hin",
    "xdotool",
    "xvfb",
];

/// Node may come from elsewhere than the system's packages.
pub fn node() -> &'static [&'static str] {
    if Command::new("npm").arg("--version").output().is_ok() { &[] } else { &["npm"] }
}

/// Does nothing on a system without dpkg.
pub fn install_missing(needed: &[&str]) -> Result<()> {
    let query = Command::new("dpkg-query")
        .args(["--show", "--showformat=${db:Status-Status} ${Package}\n"])
        .output();
    let Ok(query) = query else { return Ok(()) };
    let listing = String::from_utf8_lossy(&query.stdout);
    let installed: Vec<_> =
        listing.lines().filter_map(|line| line.strip_prefix("installed ")).collect();
    let is_ubuntu =
        std::fs::read_to_string("/etc/os-release").is_ok_and(|text| text.contains("ubuntu"));
    let local_name =
        |&name| if name == "chromium" && is_ubuntu { "chromium-browser" } else { name };
    let missing: Vec<_> =
        needed.iter().map(local_name).filter(|name| !installed.contains(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    let is_root = Command::new("id").arg("-u").output()?.stdout.trim_ascii() == b"0";
    if !is_root && stdin().is_terminal() && !user_allows_sudo(&names)? {
        eprintln!("Going on without them.");
        return Ok(());
    }
    eprintln!("Installing missing system packages with apt-get: {names}");
    // One stale package source fails the update, and the install may still work.
    if let Err(error) = run(apt_get(is_root).arg("update")) {
        eprintln!("warning: {error:#}");
    }
    run(apt_get(is_root).args(["install", "--yes", "--no-install-recommends"]).args(missing))
        .with_context(|| format!("install these packages and try again: {names}"))
}

fn user_allows_sudo(names: &str) -> Result<bool> {
    eprint!("These system packages are missing: {names}\nInstall them with sudo apt-get? [y/N] ");
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn apt_get(is_root: bool) -> Command {
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
    // Our own output may be data for a pipe.
    command.stdout(std::io::stderr());
    command
}

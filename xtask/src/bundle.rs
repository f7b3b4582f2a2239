//! Builds the plugins and the program, in the folders that each system expects.

use crate::cargo::{Workspace, run};
use anyhow::{Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Returns the folder that holds them.
pub fn write(workspace: &Workspace) -> Result<PathBuf> {
    run(workspace.cargo("build").arg("--release"))?;
    // The bundler skips a library without entry points, and older bundles would pass for new.
    let bundled = workspace.target.join("bundled");
    if bundled.exists() {
        fs::remove_dir_all(&bundled)?;
    }
    // The bundler reads bundler.toml from the current folder.
    std::env::set_current_dir(&workspace.root)?;
    nice_plug_xtask::bundle(&workspace.target, "orbvox", &["--release".to_owned()], false)?;
    ensure!(bundled.join("orbvox.clap").exists(), "the library has no entry points");
    if cfg!(target_os = "macos") {
        finish_app(workspace, &bundled.join("orbvox.app"))?;
    }
    Ok(bundled)
}

/// macOS ends an app that opens a microphone without having said why, and the bundler's does not.
fn finish_app(workspace: &Workspace, app: &Path) -> Result<()> {
    let plist = include_str!("../../packaging/Info.plist").replace("VERSION", workspace.version());
    fs::write(app.join("Contents/Info.plist"), plist)?;
    fs::create_dir_all(app.join("Contents/Resources"))?;
    let mut convert = Command::new("sips");
    convert.args(["-s", "format", "icns", "packaging/orbvox.png", "--out"]);
    run(convert.arg(app.join("Contents/Resources/orbvox.icns")))?;
    run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(app))
}

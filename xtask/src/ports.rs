//! Checks, from Linux, what is meant for Windows and macOS.

use crate::cargo::{Workspace, run};
use anyhow::Result;
use std::env::{join_paths, split_paths, var_os};
use std::process::Command;

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// conda-forge has both standard libraries in this version.
const RUST: &str = "1.96.0";

pub fn check(workspace: &Workspace) -> Result<()> {
    let folder = workspace.target.join("ports");
    let tools = folder.join(format!("rust-{RUST}"));
    if !tools.join("bin/actionlint").exists() {
        let mut create = Command::new("micromamba");
        create
            .args(["create", "--quiet", "--yes", "--channel=conda-forge", "--prefix"])
            .arg(&tools);
        create.args(TARGETS.map(|target| format!("rust-std-{target}={RUST}")));
        run(create.args([&format!("rust={RUST}"), "actionlint"]))?;
    }
    run(Command::new(tools.join("bin/actionlint")).current_dir(&workspace.root))?;

    let usual = var_os("PATH").unwrap_or_default();
    let mut clippy = workspace.cargo("clippy");
    clippy.env("PATH", join_paths([tools.join("bin")].into_iter().chain(split_paths(&usual)))?);
    clippy.env_remove("CARGO").env_remove("LD_LIBRARY_PATH").env("CARGO_TARGET_DIR", folder);
    clippy.args(TARGETS.map(|target| format!("--target={target}")));
    run(clippy.args(["--workspace", "--all-targets", "--", "-Dwarnings"]))
}

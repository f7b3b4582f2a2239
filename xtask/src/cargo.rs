//! Calls cargo so that it builds against the patched framework.

use crate::patches;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Workspace {
    pub root: PathBuf,
    pub target: PathBuf,
    metadata: Value,
    path_overrides: String,
}

impl Workspace {
    pub fn prepare() -> Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no workspace")?;
        let mut cargo = Command::new("cargo");
        cargo.args(["metadata", "--locked", "--format-version=1"]).current_dir(root);
        let metadata: Value = serde_json::from_str(&output(&mut cargo)?)?;
        let target = PathBuf::from(metadata["target_directory"].as_str().context("no target")?);
        let patched = patches::apply(&root.join("patches"), &metadata, &target.join("patched"))?;
        let path_overrides = format!("paths={}", serde_json::to_string(&patched)?);
        Ok(Self { root: root.to_owned(), target, metadata, path_overrides })
    }

    /// Each package in Cargo.lock, as `cargo metadata` describes it.
    pub fn packages(&self) -> impl Iterator<Item = &Value> {
        self.metadata["packages"].as_array().into_iter().flatten()
    }

    pub fn version(&self) -> &str {
        let ours = self.packages().find(|package| package["name"] == "orbvox");
        ours.and_then(|package| package["version"].as_str()).unwrap_or_default()
    }

    pub fn program(&self) -> PathBuf {
        self.target.join("release/orbvox").with_extension(std::env::consts::EXE_EXTENSION)
    }

    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut command = Command::new("cargo");
        command.args([subcommand, "--locked", "--config", &self.path_overrides]);
        // build.rs gives the plugin its entry points only when this is set.
        command.env("ORBVOX_PATCHED", "1").current_dir(&self.root);
        // `cargo run` set these for us. Build scripts that watch them would rebuild.
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                command.env_remove(name);
            }
        }
        command
    }
}

pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command.status().with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

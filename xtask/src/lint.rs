//! The formatter, linter and type check of each language.

use crate::cargo::{Workspace, run};
use anyhow::Result;
use std::process::Command;

pub fn check(workspace: &Workspace) -> Result<()> {
    let tool = |program: &str, args: &[&str]| {
        run(Command::new(program).args(args).current_dir(&workspace.root))
    };
    tool("cargo", &["fmt", "--all", "--check"])?;
    // Unpatched, which also shows that a plain `cargo install` compiles.
    tool("cargo", &["clippy", "--locked", "--workspace", "--all-targets", "--", "-Dwarnings"])?;
    tool("luacheck", &["--quiet", "--config", "tests/ardour/.luacheckrc", "tests/ardour"])?;
    install_node_modules(workspace)?;
    let scripts = ["src/remote/page/page.js", "benches/browser"];
    tool(
        "benches/browser/node_modules/.bin/eslint",
        &[&["--config", "benches/browser/eslint.config.js"], &scripts[..]].concat(),
    )?;
    tool("benches/browser/node_modules/.bin/tsc", &["--project", "benches/browser"])?;
    check_python(workspace)?;
    tool("desktop-file-validate", &["packaging/orbvox.desktop"])?;
    tool("shellcheck", &[".ci/run"])
}

/// The training libraries are large, so only NumPy is installed beside the tools.
fn check_python(workspace: &Workspace) -> Result<()> {
    let environment = workspace.root.join("target/python-lint");
    let python = environment.join("bin/python");
    if !environment.join("bin/pip").exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    }
    let module = |line: &str| {
        let mut command = Command::new(&python);
        run(command.arg("-m").args(line.split(' ')).current_dir(workspace.root.join("training")))
    };
    module(
        "pip install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0 numpy==2.4.6",
    )?;
    module("ruff format --check --quiet")?;
    module("ruff check --quiet")?;
    module("mypy .")
}

pub fn install_node_modules(workspace: &Workspace) -> Result<()> {
    let mut npm = Command::new("npm");
    npm.args(["install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]);
    run(npm.current_dir(workspace.root.join("benches/browser")))
}

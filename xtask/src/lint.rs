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
    tool("desktop-file-validate", &["packaging/orbvox.desktop"])?;
    tool("shellcheck", &[".ci/run"])
}

pub fn install_node_modules(workspace: &Workspace) -> Result<()> {
    let mut npm = Command::new("npm");
    npm.args(["install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]);
    run(npm.current_dir(workspace.root.join("benches/browser")))
}

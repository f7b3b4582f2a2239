//! Builds, tests and installs Orbvox. See `USAGE`.

mod cargo;
mod gallery;
mod install;
mod packages;
mod patches;

use anyhow::{Result, bail};
use cargo::{Workspace, run};
use std::process::{Command, ExitCode};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  run [-- ARGS]     build and start the standalone, passing ARGS on
  test [FILTER]     run the linters and every test, or only the tests that match FILTER
  bundle            write orbvox.clap and orbvox.vst3 to target/bundled
  install           bundle, and copy the plugins to where DAWs look
  bench [ARGS]      run the benchmarks; `bench --help` lists them
  gallery [VOICE]   render the docs' pictures and tables, from VOICE or the demo voice
  cargo ARGS        run cargo with the framework patches applied";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match dispatch(&args) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(args: &[String]) -> Result<ExitCode> {
    let Some((command, rest)) = args.split_first().filter(|(command, _)| *command != "--help")
    else {
        println!("{USAGE}");
        return Ok(ExitCode::SUCCESS);
    };
    let rest = rest.strip_prefix(&["--".to_owned()]).unwrap_or(rest);
    let prepare = |needs: &[&[&str]]| {
        packages::install_missing(&needs.concat())?;
        Workspace::prepare()
    };
    match command.as_str() {
        "run" => return start(&build(prepare(&[packages::BUILD, packages::RUN])?)?, rest),
        "test" => test(
            &prepare(&[packages::BUILD, packages::RUN, packages::TEST, packages::node()])?,
            rest,
        ),
        "bundle" => bundle(&prepare(&[packages::BUILD])?),
        "install" => {
            let workspace = prepare(&[packages::BUILD, packages::RUN])?;
            bundle(&workspace)?;
            install::plugins(&workspace.target.join("bundled"))
        }
        "bench" => bench(rest),
        "gallery" => gallery::write(
            &build(prepare(&[packages::BUILD, packages::RUN, &["xvfb", "xdotool"]])?)?,
            rest.first(),
        ),
        "cargo" if !rest.is_empty() => run(Workspace::prepare()?.cargo(&rest[0]).args(&rest[1..])),
        _ => bail!("unknown command `{command}`\n\n{USAGE}"),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Runs the app in the caller's folder, so that relative paths mean what the caller expects.
fn start(workspace: &Workspace, args: &[String]) -> Result<ExitCode> {
    let status = Command::new(workspace.program()).args(args).status()?;
    Ok(ExitCode::from(status.code().unwrap_or(1) as u8))
}

fn bundle(workspace: &Workspace) -> Result<()> {
    run(workspace.cargo("build").arg("--release"))?;
    // The bundler reads bundler.toml from the current folder.
    std::env::set_current_dir(&workspace.root)?;
    nice_plug_xtask::bundle(&workspace.target, "orbvox", &["--release".to_owned()], false)
}

fn build(workspace: Workspace) -> Result<Workspace> {
    run(workspace.cargo("build").arg("--release"))?;
    Ok(workspace)
}

fn bench(args: &[String]) -> Result<()> {
    let is_quick = args.first().is_some_and(|name| name == "frame");
    let rigs = if is_quick {
        Vec::new()
    } else {
        [packages::RUN, packages::TEST, packages::node()].concat()
    };
    packages::install_missing(&[packages::BUILD, &rigs].concat())?;
    let workspace = Workspace::prepare()?;
    if !is_quick {
        install_node_modules(&workspace)?;
        bundle(&workspace)?;
        run(workspace.cargo("build").args(["--release", "--example", "bare"]))?;
    }
    run(workspace.cargo("bench").args(["--bench", "orbvox", "--"]).args(args))
}

fn test(workspace: &Workspace, filter: &[String]) -> Result<()> {
    if filter.is_empty() {
        lint(workspace)?;
    }
    bundle(workspace)?;
    run(workspace.cargo("test").args(["--release", "--no-fail-fast", "--"]).args(filter))
}

fn lint(workspace: &Workspace) -> Result<()> {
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
    tool("shellcheck", &[".ci/run"])
}

fn install_node_modules(workspace: &Workspace) -> Result<()> {
    let mut npm = Command::new("npm");
    npm.args(["install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]);
    run(npm.current_dir(workspace.root.join("benches/browser")))
}

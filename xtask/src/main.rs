//! Builds, tests and installs Orbvox. See `USAGE`.

mod apt;
mod bundle;
mod cargo;
mod gallery;
mod install;
mod licences;
mod lint;
mod package;
mod patches;
#[path = "../../src/app/plugin_folders.rs"]
mod plugin_folders;
mod ports;

use anyhow::{Context, Result, bail};
use cargo::{Workspace, run};
use std::process::{Command, ExitCode};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  run [-- ARGS]     build and start the standalone, passing ARGS on
  test [FILTER]     run the linters and every test, or only the tests that match FILTER
  bundle            write orbvox.clap and orbvox.vst3 to target/bundled
  install           bundle, and copy the plugins to where DAWs look
  package           bundle, and write an archive to hand out to target/dist
  ports             type-check for Windows and macOS, and lint the workflow; needs micromamba
  soak [MINUTES]    run the built plugins under random use, by default for 30 minutes
  bench [ARGS]      run the benchmarks; `bench --help` lists them
  gallery [VOICE]   render the docs' pictures and tables, from VOICE or the demo voice
  cargo ARGS        run cargo with the framework patches applied";

/// Names the bundles' folder. Tests find it in no other way, so they never load an old bundle.
const FRESH_BUNDLES: &str = "ORBVOX_FRESH_BUNDLES";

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
    let rigs = || [apt::RUN, apt::TEST, apt::node()].concat();
    match command.as_str() {
        "run" => return start(&build(prepare(apt::RUN)?)?, rest),
        "test" => test(&prepare(&rigs())?, rest),
        "bundle" => bundle::write(&prepare(&[])?).map(drop),
        "install" => install::plugins(&bundle::write(&prepare(apt::RUN)?)?),
        "package" => {
            let workspace = prepare(&[])?;
            package::write(&workspace, &bundle::write(&workspace)?)
        }
        "ports" => ports::check(&prepare(&[])?),
        "soak" => soak(&prepare(&rigs())?, rest.first()),
        "bench" if rest.first().is_some_and(|name| name == "frame") => {
            run(&mut bench(&prepare(&[])?, rest))
        }
        "bench" => bench_with_rigs(&prepare(&rigs())?, rest),
        "gallery" => gallery::write(
            &build(prepare(&[apt::RUN, &["xvfb", "xdotool"]].concat())?)?,
            rest.first(),
        ),
        "cargo" if !rest.is_empty() => run(Workspace::prepare()?.cargo(&rest[0]).args(&rest[1..])),
        _ => bail!("unknown command `{command}`\n\n{USAGE}"),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn prepare(system_packages: &[&str]) -> Result<Workspace> {
    apt::install_missing(&[apt::BUILD, system_packages].concat())?;
    Workspace::prepare()
}

/// Runs the app in the caller's folder, so that relative paths mean what the caller expects.
fn start(workspace: &Workspace, args: &[String]) -> Result<ExitCode> {
    let status = Command::new(workspace.program()).args(args).status()?;
    Ok(ExitCode::from(status.code().unwrap_or(1) as u8))
}

fn build(workspace: Workspace) -> Result<Workspace> {
    run(workspace.cargo("build").arg("--release"))?;
    Ok(workspace)
}

fn bench_with_rigs(workspace: &Workspace, args: &[String]) -> Result<()> {
    lint::install_node_modules(workspace)?;
    let bundled = bundle::write(workspace)?;
    run(workspace.cargo("build").args(["--release", "--example", "bare"]))?;
    run(bench(workspace, args).env(FRESH_BUNDLES, bundled))
}

fn bench(workspace: &Workspace, args: &[String]) -> Command {
    let mut command = workspace.cargo("bench");
    command.args(["--bench", "orbvox", "--"]).args(args);
    command
}

fn test(workspace: &Workspace, filter: &[String]) -> Result<()> {
    if filter.is_empty() {
        lint::check(workspace)?;
    }
    let bundled = bundle::write(workspace)?;
    package::write(workspace, &bundled)?;
    let mut test = workspace.cargo("test");
    run(test.env(FRESH_BUNDLES, bundled).args(["--release", "--no-fail-fast", "--"]).args(filter))
}

fn soak(workspace: &Workspace, minutes: Option<&String>) -> Result<()> {
    let minutes: u32 = minutes.map_or(Ok(30), |text| text.parse()).context("give whole minutes")?;
    let mut test = workspace.cargo("test");
    test.env(FRESH_BUNDLES, bundle::write(workspace)?);
    test.args(["--release", "--test", "product", "--", "--nocapture", "soak::"]);
    run(test.env("ORBVOX_SOAK_SECONDS", (60 * u64::from(minutes)).to_string()))
}

//! The `orbvox` program beside ffmpeg's own visualiser, on one file and with one encoder setting.

use crate::Figures;
use anyhow::{Result, ensure};
use orbvox::export::Format;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    ensure!(command.stderr(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(start.elapsed().as_secs_f64())
}

pub fn run(file: Option<PathBuf>) -> Result<Figures> {
    let folder = tempfile::tempdir()?;
    let voice = file.unwrap_or(folder.path().join("demo.au"));
    if !voice.exists() {
        let samples =
            orbvox::analysis::demo_voice().repeat(2).into_iter().flat_map(f32::to_be_bytes);
        std::fs::write(
            &voice,
            Vec::from_iter(orbvox::takes::au_header(48_000, 1).into_iter().chain(samples)),
        )?;
    }
    let mut ours = Command::new(env!("CARGO_BIN_EXE_orbvox"));
    let orbvox_s =
        seconds(ours.arg("render").arg(&voice).arg("-o").arg(folder.path().join("a.mp4")))?;

    let mut theirs = Command::new("ffmpeg");
    theirs.args(["-nostdin", "-i"]).arg(&voice);
    theirs.args([
        "-filter_complex",
        "[0:a]showcqt=s=1920x1080:r=30[v]",
        "-map",
        "[v]",
        "-map",
        "0:a",
    ]);
    theirs.args(Format::Mp4.encoder_options(false).split(' ')).arg(folder.path().join("b.mp4"));
    let showcqt_s = seconds(&mut theirs)?;
    let figures =
        [("orbvox_s", orbvox_s), ("showcqt_s", showcqt_s), ("ratio", orbvox_s / showcqt_s)];
    Ok(figures.map(|(name, value)| (name.to_owned(), value)).into())
}

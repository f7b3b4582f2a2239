//! The commands that need no display.

use super::arguments::{AnalyseOptions, Arguments, Listing, RenderOptions};
use super::input;
use crate::body::applies;
use crate::export::{self, Progress, Replay};
use crate::settings::preset::{Library, Preset};
use crate::settings::{BODY_IDS, Param, SKINS};
use anyhow::Result;
use clap::CommandFactory;
use serde::Serialize;
use std::io::{BufWriter, IsTerminal, Write, stderr, stdout};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

#[derive(Serialize)]
struct TickLine<'a> {
    tick: u64,
    bands: [f32; 4],
    level: f32,
    active: bool,
    push: f32,
    state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    bins: Option<&'a [u8]>,
}

pub fn analyse(options: AnalyseOptions) -> Result<()> {
    let performance = options.performance.open()?;
    let mut replay = Replay::new(&performance, &Default::default())?;
    let mut out = BufWriter::with_capacity(1 << 16, stdout().lock());
    while let Some(reading) = replay.tick()? {
        let line = TickLine {
            tick: replay.scene().ticks() - 1,
            bands: reading.bands,
            level: reading.level,
            active: reading.active,
            push: reading.push,
            state: replay.scene().state().id(),
            bins: options.bins.then_some(replay.scene().bins()),
        };
        serde_json::to_writer(&mut out, &line).map_err(std::io::Error::from)?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

pub fn render(options: RenderOptions) -> Result<()> {
    let (performance, plan) = (options.performance.open()?, options.plan());
    let progress = Arc::<Progress>::default();
    let interrupted = progress.clone();
    ctrlc::set_handler(move || interrupted.cancel())?;
    if options.at.is_some() {
        return export::still(&performance, &plan, &progress);
    }
    let started = Instant::now();
    let report = with_progress_bar(&progress, || export::video(performance, &plan, &progress))?;
    let (frames, seconds) = (report.frames, started.elapsed().as_secs_f64());
    eprintln!("Wrote {frames} frames to {} in {seconds:.1} s", plan.output.display());
    report.notes.iter().for_each(|note| eprintln!("{note}"));
    Ok(())
}

/// A terminal gets one line that redraws. A log gets a new line now and then.
fn with_progress_bar<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    const WIDTH: usize = 30;
    let is_terminal = stderr().is_terminal();
    let period = Duration::from_millis(if is_terminal { 200 } else { 5000 });
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let clear = if is_terminal { "\r\x1b[K" } else { "" };
            while finished.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                let bar = "#".repeat((progress.fraction() * WIDTH as f32) as usize);
                let end = if is_terminal { "" } else { "\n" };
                eprint!("{clear}[{bar:WIDTH$}] {}{end}", progress.summary());
            }
            eprint!("{clear}");
        });
        let _working = working;
        work()
    })
}

pub fn list(what: Listing) -> Result<()> {
    let rows: Vec<(String, String)> = match what {
        Listing::Params => Vec::from(Param::ALL.map(Param::spec).map(|spec| {
            let default = spec.format(spec.default);
            (spec.id.into(), format!("{}. Default {default}; {}", spec.help, spec.range()))
        })),
        Listing::Skins => (SKINS.iter())
            .map(|skin| (skin.id.into(), format!("uses {} of the 3 colours", skin.colors)))
            .collect(),
        Listing::Bodies => BODY_IDS.iter().map(|&id| (id.into(), String::new())).collect(),
        Listing::Presets => (Library::of_user().all())
            .filter_map(|preset| preset.inspect_err(|error| eprintln!("{error:#}")).ok())
            .map(|Preset { name, settings }| {
                let shown = if applies(Param::Skin, &settings) { Param::Skin } else { Param::Body };
                (name, shown.spec().format(settings[shown]))
            })
            .collect(),
        Listing::Devices => {
            input::list_devices().into_iter().map(|device| (device.id, device.name)).collect()
        }
    };
    if rows.is_empty() {
        eprintln!("None found.");
    }
    let width = rows.iter().map(|(id, _)| id.len()).max().unwrap_or(0);
    Ok(rows.iter().try_for_each(|(id, text)| {
        writeln!(stdout(), "{}", format!("{id:width$}  {text}").trim_end())
    })?)
}

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics when its writer fails, as a pipe may.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "orbvox", &mut script);
    Ok(stdout().write_all(&script)?)
}

//! The commands that need no display.

use super::arguments::{AnalyseOptions, Arguments};
use super::episode_options::RenderOptions;
use crate::export::{self, Format, Plan, Progress, Replay, Report};
use crate::media::{Cancel, until_cancelled};
use anyhow::Result;
use clap::CommandFactory;
use serde::Serialize;
use std::io::{BufWriter, IsTerminal, Write, stderr, stdout};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The result was kept, but nothing was heard or an input broke off.
const FAULTY_INPUT: u8 = 3;

#[derive(Serialize)]
struct TickLine<'a> {
    tick: u64,
    /// From 1, when there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    speaker: Option<usize>,
    bands: [f32; 4],
    level: f32,
    active: bool,
    push: f32,
    state: &'static str,
    voice: f32,
    pitch: f32,
    mouth: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    bins: Option<&'a [u8]>,
}

pub fn analyse(options: AnalyseOptions) -> Result<ExitCode> {
    let (cancel, mut report) = (Cancel::default(), Report::default());
    let performance = options.episode.open(&options.episode.describe()?, &cancel)?;
    let mut replay = Replay::new(&performance, &cancel, &mut report)?;
    // Whoever reads the lines may stall, and Ctrl-C must still clear a piped input away.
    let print = move || print_ticks(&mut replay, options.bins).map(|()| replay);
    until_cancelled(&cancel, print)?.finish(&mut report)?;
    Ok(tell(&report))
}

fn print_ticks(replay: &mut Replay, with_bins: bool) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, stdout().lock());
    while replay.tick()? {
        let speakers = replay.show().speakers();
        for (index, speaker) in speakers.iter().enumerate() {
            let reading = speaker.reading();
            let line = TickLine {
                tick: replay.show().ticks() - 1,
                speaker: (speakers.len() > 1).then_some(index + 1),
                bands: reading.bands,
                level: reading.level,
                active: reading.active,
                push: reading.push,
                state: speaker.state().id(),
                voice: reading.voice,
                pitch: reading.pitch_hz,
                mouth: reading.mouth.strongest().id(),
                bins: with_bins.then_some(speaker.bins()),
            };
            serde_json::to_writer(&mut out, &line).map_err(std::io::Error::from)?;
            writeln!(out)?;
        }
    }
    Ok(out.flush()?)
}

pub fn render(options: RenderOptions) -> Result<ExitCode> {
    let (episode, progress) = (options.describe()?, Progress::default());
    let plan = Plan { force: options.force, ..Plan::of(&episode, options.output) };
    let performance = options.episode.open(&episode, &progress.cancel)?;
    if options.at.is_some() {
        return Ok(tell(&export::still(&performance, &plan, &progress)?));
    }
    if !Format::of(&plan.output)?.holds_alpha() && performance.is_ever_transparent()? {
        eprintln!(
            "This format has no alpha, so the background will be black. Use .mov, .webm or .png."
        );
    }
    let started = Instant::now();
    let report = with_progress_bar(&progress, || export::video(performance, &plan, &progress))?;
    let (frames, seconds) = (report.frames, started.elapsed().as_secs_f64());
    eprintln!("Wrote {frames} frames to {} in {seconds:.1} s", plan.output.display());
    Ok(tell(&report))
}

fn tell(report: &Report) -> ExitCode {
    report.notes.iter().for_each(|note| eprintln!("{note}"));
    report.faults.iter().for_each(|fault| eprintln!("warning: {fault}"));
    if report.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(FAULTY_INPUT) }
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

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics when its writer fails, as a pipe may.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "orbvox", &mut script);
    Ok(stdout().write_all(&script)?)
}

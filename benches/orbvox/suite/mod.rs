//! Chooses the benchmarks, and prints their figures.

mod delay;
mod draw;
mod files;
mod frame;
mod host;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../tests/product/rig/mod.rs"]
mod rig;

use clap::{Parser, Subcommand};
use std::path::PathBuf;
use std::time::Instant;

#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Arguments {
    /// With none, all of them run
    #[command(subcommand)]
    bench: Option<Bench>,
    /// Print one line of JSON for each benchmark
    #[arg(long, global = true)]
    json: bool,
    /// Cargo adds this
    #[arg(long = "bench", global = true, hide = true)]
    _from_cargo: bool,
}

#[derive(Subcommand, Debug)]
enum Bench {
    /// The sphere's deformation, from push to positions and normals, on one thread
    Frame {
        #[arg(long, default_value_t = 180, value_parser = clap::value_parser!(u16).range(32..=512))]
        segments: u16,
    },
    /// The same beside the browser baseline, at several sizes and under automation
    Browser,
    /// The audio callback beside a bare plugin on the same framework
    Callback,
    /// What 64 instances cost with their editors closed
    Idle,
    /// The editor's first picture, and its longest frame after a change of look
    Editor,
    /// Each skin and each body: time on the CPU, and to draw and read back at 1280 × 720
    Draw,
    /// `orbvox analyse` on an hour of 44.1 kHz speech
    Analyse,
    /// A 1080p30 video beside ffmpeg's showcqt, on FILE or on 13 s of the demo voice
    Export { file: Option<PathBuf> },
    /// From a click at the input to the first frame that shows it, in the window and in the page
    Delay {
        /// Instead, keep clicking this long, and compare the first minute with the last
        #[arg(long)]
        minutes: Option<u64>,
    },
}

/// Named figures, in the order in which they are printed.
#[derive(Default)]
struct Figures(Vec<(String, f64)>);

impl Figures {
    fn add(&mut self, name: impl Into<String>, value: f64) {
        self.0.push((name.into().to_lowercase(), (value * 1e4).round() / 1e4));
    }
}

pub fn main() -> anyhow::Result<()> {
    use Bench::*;
    let arguments = Arguments::parse();
    // Idle comes before anything that loads a graphics driver.
    let all = || {
        vec![
            Browser,
            Idle,
            Callback,
            Editor,
            Draw,
            Analyse,
            Export { file: None },
            Delay { minutes: None },
        ]
    };
    for bench in arguments.bench.map_or_else(all, |bench| vec![bench]) {
        let mut figures = Figures::default();
        let out = &mut figures;
        match &bench {
            Frame { segments } => frame::alone(out, (*segments).into()),
            Browser => frame::beside_the_browser(out)?,
            Callback => host::callback(out),
            Idle => host::idle(out),
            Editor => host::editor(out),
            Draw => draw::run(out)?,
            Analyse => files::analyse(out),
            Export { file } => files::export(out, file.clone()),
            Delay { minutes } => delay::run(out, *minutes),
        }
        if arguments.json {
            let fields: Vec<_> =
                figures.0.iter().map(|(name, value)| format!("{name:?}:{value}")).collect();
            println!("{{{}}}", fields.join(","));
        } else {
            println!("{}", format!("{bench:?}").split(' ').next().unwrap_or_default());
            figures.0.iter().for_each(|(name, value)| println!("  {name:40} {value}"));
        }
    }
    Ok(())
}

/// Milliseconds, in order of size.
struct Times(Vec<f64>);

impl Times {
    fn new(times: impl IntoIterator<Item = f64>) -> Self {
        let mut times: Vec<_> = times.into_iter().collect();
        times.sort_by(f64::total_cmp);
        Self(times)
    }

    /// Times `runs` calls, after a quarter as many to warm up.
    fn of(runs: usize, mut work: impl FnMut(usize)) -> Self {
        Self::new(
            (0..runs + runs / 4)
                .map(|run| milliseconds(|| work(run)))
                .collect::<Vec<_>>()
                .split_off(runs / 4),
        )
    }

    fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() - 1) * percent / 100]
    }

    fn median(&self) -> f64 {
        self.percentile(50)
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

//! The benchmarks, run by `cargo xtask bench`.

mod draw;
mod export;
mod frame;

use clap::{Parser, Subcommand};
use std::time::Instant;

#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Arguments {
    #[command(subcommand)]
    bench: Option<Bench>,
    /// Print one line of JSON for each benchmark
    #[arg(long, global = true)]
    json: bool,
    /// Cargo adds this
    #[arg(long = "bench", global = true, hide = true)]
    _from_cargo: bool,
}

#[derive(Subcommand)]
enum Bench {
    /// The sphere's deformation, from push to positions and normals, on one thread
    Frame {
        #[arg(long, default_value_t = 180, value_parser = clap::value_parser!(u16).range(32..=512))]
        segments: u16,
    },
    /// Drawing and reading back each skin at 1280 × 720, and its ratio to the default skin
    Draw,
    /// A 1080p30 video beside ffmpeg's showcqt, on FILE or on 13 s of the demo voice
    Export { file: Option<std::path::PathBuf> },
}

/// Named figures, in the order in which they are printed.
type Figures = Vec<(String, f64)>;

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let all = || vec![Bench::Frame { segments: 180 }, Bench::Draw, Bench::Export { file: None }];
    for bench in arguments.bench.map_or_else(all, |bench| vec![bench]) {
        let figures = match bench {
            Bench::Frame { segments } => frame::run(segments.into()),
            Bench::Draw => draw::run()?,
            Bench::Export { file } => export::run(file)?,
        };
        let rounded = figures.into_iter().map(|(name, value)| (name, (value * 1e4).round() / 1e4));
        if arguments.json {
            let fields: Vec<_> = rounded.map(|(name, value)| format!("{name:?}:{value}")).collect();
            println!("{{{}}}", fields.join(","));
        } else {
            rounded.for_each(|(name, value)| println!("{name:28} {value}"));
        }
    }
    Ok(())
}

/// The median milliseconds of `runs` calls, after a quarter as many to warm up.
fn median_ms(runs: i32, mut work: impl FnMut(i32)) -> f64 {
    let timed = (-runs / 4..runs).map(|run| {
        let start = Instant::now();
        work(run);
        start.elapsed().as_secs_f64() * 1e3
    });
    let mut times: Vec<f64> = timed.collect::<Vec<_>>().split_off(runs as usize / 4);
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

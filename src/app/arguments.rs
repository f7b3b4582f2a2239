//! The command line's grammar.

use crate::export::Voice;
use crate::render::MAX_SIDE;
use crate::settings::preset::{Library, look_of};
use crate::settings::{Param, Settings, parse_assignment};
use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::UVec2;
use std::path::PathBuf;

const MIN_SIDE: u32 = 16;

const EXAMPLES: &str = "\
Examples:
  orbvox                    the sphere on your microphone
  orbvox --demo             the sphere on a built-in voice
  orbvox render voice.wav --at 2.5 -o still.png --set skin=banded
  orbvox analyse voice.wav --set auto_level=off";

/// Gives a voice a body. With no command, opens a window on the microphone.
#[derive(Parser)]
#[command(name = "orbvox", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowOptions,
}

#[derive(Args)]
pub struct WindowOptions {
    /// Show the built-in voice instead of the microphone
    #[arg(long)]
    pub demo: bool,
    #[command(flatten)]
    pub look: LookOptions,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print what the body hears: a JSON line for each 60th of a second
    #[command(alias = "analyze")]
    Analyse(AnalyseOptions),
    /// Draw a picture, with no display
    Render(RenderOptions),
    /// Print one item a line, id first
    List { what: Listing },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Listing {
    Params,
    Skins,
    Presets,
    Devices,
}

#[derive(Args)]
pub struct AnalyseOptions {
    #[command(flatten)]
    pub source: Source,
    /// Also print the 1,024 bins of the spectrum
    #[arg(long)]
    pub bins: bool,
    #[command(flatten)]
    pub look: LookOptions,
}

#[derive(Args)]
pub struct RenderOptions {
    #[command(flatten)]
    pub source: Source,
    /// The moment to draw
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_hyphen_values = true)]
    pub at: f64,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    /// The size in pixels
    pub size: UVec2,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub look: LookOptions,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Source {
    /// Any audio or video file that ffmpeg reads
    file: Option<PathBuf>,
    /// Use the built-in voice in place of FILE
    #[arg(long)]
    demo: bool,
}

impl Source {
    pub fn open(&self) -> Result<Voice> {
        self.file.as_deref().map_or_else(|| Ok(Voice::demo()), Voice::open)
    }
}

#[derive(Args)]
pub struct LookOptions {
    /// Start from this look; `orbvox list presets` names them
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<PathBuf>,
    /// Set a parameter; `orbvox list params` names them
    #[arg(long, value_name = "ID=VALUE")]
    set: Vec<String>,
}

impl LookOptions {
    pub fn values(&self) -> Result<Vec<(Param, f32)>> {
        let mut values = Vec::new();
        if let Some(name_or_file) = &self.preset {
            values.extend(look_of(&Library::of_user().find(name_or_file)?.settings));
        }
        for assignment in &self.set {
            values.extend(parse_assignment(assignment)?);
        }
        Ok(values)
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings::default().with(self.values()?))
    }
}

fn parse_seconds(text: &str) -> Result<f64> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    seconds.context("use a number of seconds from 0 up, such as 2.5")
}

fn parse_size(text: &str) -> Result<UVec2> {
    let sides = text.split_once(['x', 'X', '×']);
    let size =
        sides.and_then(|(w, h)| Some(UVec2::new(w.trim().parse().ok()?, h.trim().parse().ok()?)));
    let size = size.context("use WIDTHxHEIGHT, such as 1920x1080")?;
    ensure!(
        size.min_element() >= MIN_SIDE && size.max_element() <= MAX_SIDE,
        "each side must be from {MIN_SIDE} to {MAX_SIDE} pixels"
    );
    Ok(size)
}

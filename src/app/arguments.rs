//! The command line's grammar.

use crate::export::{FrameRate, Performance, Plan, Source};
use crate::media::{Cancel, Pick};
use crate::render::parse_size;
use crate::settings::Param;
use crate::store::parse_assignment;
use crate::store::preset::Library;
use crate::store::timeline::{self, parse_time};
use anyhow::Result;
use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::UVec2;
use std::num::NonZeroUsize;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  orbvox                    the sphere on your microphone
  orbvox --demo             the sphere on a built-in voice
  orbvox --serve 7878       also as a browser source for OBS
  orbvox render voice.wav -o voice.mp4 --preset ember
  orbvox doctor             check this computer";

const RENDER_EXAMPLES: &str = "\
Examples:
  orbvox render voice.wav -o voice.mp4 --preset ember
  orbvox render voice.wav -o overlay.mov --set background=transparent
  orbvox render voice.wav -o short.mp4 --size 1080x1920 --from 1:00 --to 1:30
  orbvox render voice.wav --at 2.5 -o still.png --set skin=banded
  orbvox render stream.mkv --track 2 -o voice.mp4

The exit status is 3 if the file was written, but nothing was heard or the input broke off.";

const ANALYSE_EXAMPLES: &str = "\
Examples:
  orbvox analyse voice.wav --set auto_level=off
  orbvox analyse host.wav --other guest.wav

The exit status is 3 if nothing was heard or the input broke off.";

const COMPLETION_EXAMPLES: &str = "\
Examples:
  source <(orbvox completions bash)
  orbvox completions fish > ~/.config/fish/completions/orbvox.fish";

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
    /// Play an audio file, as dropping it on the window does
    #[arg(long, value_name = "FILE", conflicts_with = "demo")]
    pub play: Option<PathBuf>,
    /// Read raw 16-bit little-endian mono sound at this rate from the standard input
    #[arg(long, value_name = "RATE", conflicts_with_all = ["demo", "play"])]
    #[arg(value_parser = clap::value_parser!(u32).range(8_000..=192_000))]
    pub stdin: Option<u32>,
    /// Start with the stage window open
    #[arg(long)]
    pub stage: bool,
    /// Serve the picture to an OBS browser source on this computer
    #[arg(long, value_name = "PORT")]
    pub serve: Option<u16>,
    /// Take OSC messages on this UDP port
    #[arg(long, value_name = "PORT")]
    pub osc: Option<u16>,
    /// Take OSC on this address. Anyone who can reach it controls the picture
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", requires = "osc")]
    pub osc_address: std::net::IpAddr,
    /// Take MIDI from every input
    #[arg(long)]
    pub midi: bool,
    #[command(flatten)]
    pub look: LookOptions,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print what the body hears: a JSON line for each 60th of a second
    #[command(alias = "analyze", after_help = ANALYSE_EXAMPLES)]
    Analyse(AnalyseOptions),
    /// Make a video or a picture, with no display
    #[command(after_help = RENDER_EXAMPLES)]
    Render(RenderOptions),
    /// Print one item a line, id first
    List {
        what: Listing,
        /// Print one JSON array instead
        #[arg(long)]
        json: bool,
    },
    /// Check the GPU, audio inputs, ffmpeg and plugin folders, and say how to mend what is missing
    Doctor,
    /// Print the script that completes this command in a shell
    #[command(after_help = COMPLETION_EXAMPLES)]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Listing {
    Params,
    Skins,
    Bodies,
    Presets,
    Devices,
}

#[derive(Args)]
pub struct AnalyseOptions {
    #[command(flatten)]
    pub performance: PerformanceOptions,
    /// Also print the 1,024 bins of the spectrum
    #[arg(long)]
    pub bins: bool,
}

#[derive(Args)]
pub struct RenderOptions {
    #[command(flatten)]
    pub performance: PerformanceOptions,
    /// The file to write: .mp4, .mov, .webm, .gif, or .png for a still or numbered frames
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// Frames a second. 23.976, 29.97 and 59.94 mean their exact fractions
    #[arg(long, value_name = "N", default_value = "30")]
    fps: FrameRate,
    /// Start at this time
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_hyphen_values = true)]
    from: Option<f64>,
    /// Stop at this time
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_hyphen_values = true)]
    to: Option<f64>,
    /// Draw only this moment, as one PNG file
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["from", "to"])]
    pub at: Option<f64>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl RenderOptions {
    pub fn plan(&self) -> Plan {
        let Self { size, fps: rate, to, force, .. } = *self;
        let from = self.at.or(self.from).unwrap_or(0.0);
        Plan { output: self.output.clone(), size, rate, from, to, force }
    }
}

#[derive(Args)]
pub struct PerformanceOptions {
    /// A take, any audio or video file that ffmpeg reads, or - for the standard input
    #[arg(required_unless_present = "demo")]
    input: Option<PathBuf>,
    /// Use the built-in voice in place of INPUT
    #[arg(long, conflicts_with = "input")]
    demo: bool,
    /// Use this sound track of INPUT, counted from 1, instead of finding the voice
    #[arg(long, value_name = "N", conflicts_with = "demo")]
    track: Option<NonZeroUsize>,
    /// Use only this channel, counted from 1
    #[arg(long, value_name = "N", conflicts_with = "demo")]
    channel: Option<NonZeroUsize>,
    #[command(flatten)]
    look: LookOptions,
    /// A file of timed changes, with lines such as `2.5 state=thinking`
    #[arg(long, value_name = "FILE")]
    timeline: Option<PathBuf>,
    /// The other speaker in a conversation, who makes the body listen and think
    #[arg(long, value_name = "FILE")]
    other: Option<PathBuf>,
}

impl PerformanceOptions {
    /// From here on, Ctrl-C sets off `cancel`.
    pub fn open(&self, cancel: &Cancel) -> Result<Performance> {
        let assignments = self.look.assignments()?;
        let sets_background = assignments.iter().any(|&(param, _)| param.is_part_of_background());
        let from_presets = |param: Param| !(sets_background && param.is_part_of_background());
        let load = |file| timeline::load(file, &Library::of_user(), &from_presets);
        let timeline = self.timeline.as_deref().map(load);
        let timeline = timeline.transpose()?.unwrap_or_default();
        let values = [self.look.preset()?, assignments].concat();
        // Only now: those two may wait on a pipe, and so far there is nothing to clear away.
        let interrupted = cancel.clone();
        ctrlc::set_handler(move || interrupted.cancel())?;

        let open = |path: &PathBuf| Source::open_until(path, cancel);
        let [track, channel] = [self.track, self.channel].map(|number| Some(number?.get() - 1));
        let others = self.other.iter().map(open).collect::<Result<Vec<_>>>()?;
        let source = self.input.as_ref().map_or(Ok(Source::Demo), open)?;
        Ok(Performance {
            source: source.picking(Pick { track, channel }),
            others,
            values,
            timeline,
        })
    }

    /// The inputs that a `Performance` no longer knows the names of.
    pub fn files_read_at_the_start(&self) -> Vec<PathBuf> {
        // The shell may have connected a file to the standard input.
        let is_piped = self.input.iter().chain(&self.other).any(|path| path.as_os_str() == "-");
        let piped = is_piped.then(|| "/dev/stdin".into());
        [self.timeline.clone(), self.look.preset.clone(), piped].into_iter().flatten().collect()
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
    pub fn preset(&self) -> Result<Vec<(Param, f32)>> {
        let preset = self.preset.as_ref().map(|name| Library::of_user().find(name)).transpose()?;
        Ok(preset.iter().flat_map(|preset| preset.settings.look()).collect())
    }

    pub fn assignments(&self) -> Result<Vec<(Param, f32)>> {
        let each = self.set.iter().map(|assignment| parse_assignment(assignment));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }
}

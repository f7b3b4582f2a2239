//! The command line's grammar.

use super::episode_options::{EpisodeOptions, RenderOptions};
use crate::settings::Param;
use crate::store::parse_assignment;
use crate::store::preset::Library;
use anyhow::Result;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  orbvox                    the sphere on your microphone
  orbvox --demo             the sphere on a built-in voice
  orbvox --serve 7878       also as a browser source for OBS
  orbvox --speaker Ann=1 --speaker Bo=2
                            a named body for each of two channels
  orbvox render voice.wav -o voice.mp4 --preset ember
  orbvox doctor             check this computer";

const RENDER_EXAMPLES: &str = "\
Examples:
  orbvox render voice.wav -o voice.mp4 --preset ember
  orbvox render host.wav guest.wav --name Host --name Guest \\
    --title \"Episode 12\" --art cover.jpg --captions episode.srt -o episode.mp4
  orbvox render episode.toml --size 1080x1920 --from 12:00 --to 12:45 -o clip.mp4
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
    /// Show a named body, up to six times. INPUT is a channel of the default microphone, a device
    /// from `orbvox list devices`, or DEVICE@CHANNEL
    #[arg(long, value_name = "NAME[=INPUT]")]
    pub speaker: Vec<String>,
    /// Give a speaker after the first this look
    #[arg(long, value_name = "NAME=PRESET", requires = "speaker")]
    pub speaker_preset: Vec<String>,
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
    Analyse(Box<AnalyseOptions>),
    /// Make a video or a picture, with no display
    #[command(after_help = RENDER_EXAMPLES)]
    Render(Box<RenderOptions>),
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
    Themes,
    Devices,
}

#[derive(Args)]
pub struct AnalyseOptions {
    #[command(flatten)]
    pub episode: EpisodeOptions,
    /// Also print the 1,024 bins of the spectrum
    #[arg(long)]
    pub bins: bool,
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

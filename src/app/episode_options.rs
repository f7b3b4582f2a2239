//! The options that describe an episode, and lay themselves over a show file.

use crate::export::{Performance, Source};
use crate::media::Cancel;
use crate::settings::{MAX_SPEAKERS, Theme};
use crate::store::captions::Captions;
use crate::store::episode::{Episode, Role, parse_theme};
use crate::store::preset::{Library, is_preset_file};
use crate::store::timeline::parse_time;
use crate::store::{FrameRate, parse_assignment, parse_size};
use anyhow::{Context, Result, ensure};
use clap::Args;
use glam::UVec2;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(Args)]
pub struct EpisodeOptions {
    /// For each speaker: a take, any file that ffmpeg reads, or - for the standard input. Or one show file, ending in .toml
    #[arg(value_name = "INPUT", required_unless_present = "demo")]
    inputs: Vec<PathBuf>,
    /// Use the built-in voice in place of INPUT
    #[arg(long, conflicts_with = "inputs")]
    demo: bool,
    /// A speaker's name. Give it once for each, in order
    #[arg(long, value_name = "TEXT")]
    name: Vec<String>,
    /// Use this sound track, counted from 1, instead of finding the voice. Several make a speaker of each
    #[arg(long, value_name = "N", conflicts_with = "demo")]
    track: Vec<NonZeroUsize>,
    /// Use only this channel, counted from 1. Several make a speaker of each
    #[arg(long, value_name = "N", conflicts_with = "demo")]
    channel: Vec<NonZeroUsize>,
    /// Start from this look, given once for all speakers or once for each; `orbvox list presets` names them
    #[arg(long, value_name = "NAME|FILE")]
    preset: Vec<PathBuf>,
    /// Set a parameter for all speakers, or with 2:ID=VALUE for the second; `orbvox list params` names them
    #[arg(long, value_name = "ID=VALUE")]
    set: Vec<String>,
    /// A file of timed changes, with lines such as `2.5 state=thinking`, once for all speakers or once for each
    #[arg(long, value_name = "FILE")]
    timeline: Vec<PathBuf>,
    /// A voice with no body, who makes the speakers listen and think
    #[arg(long, value_name = "FILE")]
    other: Option<PathBuf>,
    /// Captions, as SRT, WebVTT or Whisper's JSON. If they name the speakers of one mixed recording, each gets a body
    #[arg(long, value_name = "FILE")]
    captions: Option<PathBuf>,
}

#[derive(Args)]
pub struct RenderOptions {
    #[command(flatten)]
    pub episode: EpisodeOptions,
    /// The file to write: .mp4, .mov, .webm, .gif, or .png for a still or numbered frames
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The episode's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Cover art: PNG, JPEG or WebP
    #[arg(long, value_name = "FILE")]
    art: Option<PathBuf>,
    /// A finished mix, in place of the sum of the speakers
    #[arg(long, value_name = "FILE")]
    sound: Option<PathBuf>,
    /// The colours of the background and the text; `orbvox list themes` names them
    #[arg(long, value_name = "NAME", value_parser = parse_theme)]
    theme: Option<Theme>,
    /// A picture that fills the background
    #[arg(long, value_name = "FILE")]
    background_image: Option<PathBuf>,
    /// A TrueType or OpenType font for all text
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
    /// The size in pixels [default: 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Frames a second. 23.976, 29.97 and 59.94 mean their exact fractions [default: 30]
    #[arg(long, value_name = "N")]
    fps: Option<FrameRate>,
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
    pub force: bool,
}

impl RenderOptions {
    pub fn describe(&self) -> Result<Episode> {
        let episode = self.episode.describe()?;
        // Half of one range and half of another would make no sense.
        let has_own_range = self.at.or(self.from).or(self.to).is_some();
        Ok(Episode {
            title: self.title.clone().or(episode.title),
            art: self.art.clone().or(episode.art),
            sound: self.sound.clone().or(episode.sound),
            theme: self.theme.or(episode.theme),
            background_image: self.background_image.clone().or(episode.background_image),
            font: self.font.clone().or(episode.font),
            size: self.size.or(episode.size),
            rate: self.fps.or(episode.rate),
            from: if has_own_range { self.at.or(self.from) } else { episode.from },
            to: if has_own_range { self.to } else { episode.to },
            ..episode
        })
    }
}

impl EpisodeOptions {
    pub fn describe(&self) -> Result<Episode> {
        let mut episode = match &self.inputs[..] {
            [file] if is_preset_file(file) => Episode::load(file, &Library::of_user())?,
            inputs => Episode { speakers: self.roles(inputs)?, ..Episode::default() },
        };
        episode.captions = self.captions.clone().or(episode.captions);
        let roles = &mut episode.speakers;
        ensure!(
            self.name.len() <= roles.len(),
            "--name is given {} times, for {}",
            self.name.len(),
            speakers(roles)
        );
        roles.iter_mut().zip(&self.name).for_each(|(role, name)| role.name = Some(name.clone()));
        share_out("--track", &self.track, roles, |role| &mut role.track)?;
        share_out("--channel", &self.channel, roles, |role| &mut role.channel)?;
        share_out("--preset", &self.preset, roles, |role| &mut role.preset)?;
        share_out("--timeline", &self.timeline, roles, |role| &mut role.timeline)?;
        for assignment in &self.set {
            set(assignment, &mut episode)?;
        }
        Ok(episode)
    }

    /// One input gives several speakers by its tracks, its channels, or the names in its captions.
    fn roles(&self, inputs: &[PathBuf]) -> Result<Vec<Role>> {
        ensure!(
            !inputs.iter().any(|input| is_preset_file(input)),
            "a show file must be the only input"
        );
        let role = |source: Option<&PathBuf>| Role { source: source.cloned(), ..Role::default() };
        let roles = if inputs.len() > 1 {
            inputs.iter().map(Some).map(role).collect()
        } else {
            let picked = self.track.len().max(self.channel.len()).max(1);
            let captions = self.captions.as_deref().filter(|_| picked == 1).map(Captions::load);
            let named = captions.transpose()?.map_or(0, |captions| captions.speakers.len());
            vec![role(inputs.first()); picked.max(named.min(MAX_SPEAKERS))]
        };
        ensure!(roles.len() <= MAX_SPEAKERS, "a show holds at most {MAX_SPEAKERS} speakers");
        Ok(roles)
    }

    /// From here on, Ctrl-C sets off `cancel`.
    pub fn open(&self, episode: &Episode, cancel: &Cancel) -> Result<Performance> {
        let interrupted = cancel.clone();
        ctrlc::set_handler(move || match interrupted.check() {
            Ok(()) => interrupted.cancel(),
            // A second one is for a preset or a timeline that is a pipe and never ends.
            Err(_) => std::process::exit(1),
        })?;
        let mut performance = Performance::open(episode, &Library::of_user(), cancel)?;
        if let Some(other) = &self.other {
            performance.add_other(Source::open_until(other, cancel)?);
        }
        // The shell may have connected a file to the standard input.
        let is_piped = self.inputs.iter().chain(&self.other).any(|path| path.as_os_str() == "-");
        performance.files.extend(is_piped.then(|| "/dev/stdin".into()));
        performance.files.extend(self.inputs.iter().cloned());
        Ok(performance)
    }
}

fn speakers(roles: &[Role]) -> String {
    format!("{} speaker{}", roles.len(), if roles.len() == 1 { "" } else { "s" })
}

fn share_out<T: Clone>(
    flag: &str,
    given: &[T],
    roles: &mut [Role],
    field: impl Fn(&mut Role) -> &mut Option<T>,
) -> Result<()> {
    ensure!(
        given.len() <= 1 || given.len() == roles.len(),
        "{flag} is given {} times, for {}: give it once for all, or once for each",
        given.len(),
        speakers(roles)
    );
    roles
        .iter_mut()
        .zip(given.iter().cycle())
        .for_each(|(role, value)| *field(role) = Some(value.clone()));
    Ok(())
}

fn set(assignment: &str, episode: &mut Episode) -> Result<()> {
    let numbered = assignment
        .split_once(':')
        .and_then(|(number, rest)| Some((number.parse::<usize>().ok()?, rest)));
    let Some((number, assignment)) = numbered else {
        let values = parse_assignment(assignment)?;
        for role in &mut episode.speakers {
            role.values.retain(|own| values.iter().all(|value| value.0 != own.0));
        }
        episode.values.extend(values);
        return Ok(());
    };
    let count = speakers(&episode.speakers);
    let role = episode.speakers.get_mut(number.wrapping_sub(1));
    let role = role.with_context(|| format!("there is no speaker {number} among {count}"))?;
    role.values.extend(parse_assignment(assignment)?);
    Ok(())
}

//! A sound with all that shapes its picture, and its replay from the start, tick by tick.

use super::decode::{Decoder, claimed_seconds};
use crate::analysis::{Hop, Reading, SAMPLE_RATE, TICK_SAMPLES, TICK_SECONDS, demo_voice};
use crate::scene::{Frame, Scene};
use crate::settings::timeline::{Action, Cue};
use crate::settings::{Background, Param, Settings};
use crate::takes::{Take, au_header};
use anyhow::{Context, Result};
use std::io::Read;
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Keeps a time such as 0.35 s from falling just short of its tick. It is far under one sample.
const ROUNDING_SECONDS: f64 = 1e-6;

pub enum Source {
    Demo,
    File(PathBuf),
    Take(Take),
    /// A pipe's contents. A video reads its sound twice.
    Spooled(NamedTempFile),
}

impl Source {
    /// `-` is the standard input.
    pub fn open(path: &Path) -> Result<Self> {
        if path == "-" {
            return Self::spool(std::io::stdin().lock());
        }
        let metadata =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        match metadata {
            folder if folder.is_dir() => Take::open(path).map(Self::Take),
            file if file.is_file() => Ok(Self::File(path.to_owned())),
            _ => Self::spool(std::fs::File::open(path)?),
        }
    }

    fn spool(mut contents: impl Read) -> Result<Self> {
        let mut file = NamedTempFile::new()?;
        std::io::copy(&mut contents, &mut file).context("cannot keep the piped sound")?;
        Ok(Self::Spooled(file))
    }

    /// Turns the demo into a file, for ffmpeg to read.
    pub(super) fn put_on_disk(&mut self) -> Result<()> {
        if let Self::Demo = self {
            let samples: Vec<u8> = demo_voice().into_iter().flat_map(f32::to_be_bytes).collect();
            *self = Self::spool(au_header(SAMPLE_RATE as u32, 1).chain(&samples[..]))?;
        }
        Ok(())
    }

    pub(super) fn audio_file(&self) -> Option<PathBuf> {
        match self {
            Self::Demo => None,
            Self::File(path) => Some(path.clone()),
            Self::Take(take) => Some(take.audio()),
            Self::Spooled(file) => Some(file.path().to_owned()),
        }
    }

    pub(super) fn claimed_seconds(&self) -> Option<f64> {
        match self {
            Self::Take(take) => Some(take.seconds),
            other => claimed_seconds(&other.audio_file()?),
        }
    }
}

pub struct Performance {
    pub source: Source,
    /// The other speaker. It replaces the one in a take.
    pub other: Option<Source>,
    /// These hold from the start, and over all that a take recorded for them.
    pub values: Vec<(Param, f32)>,
    /// In order of time. These hold over both.
    pub timeline: Vec<Cue>,
}

type Cues = Peekable<Box<dyn Iterator<Item = Result<Cue>> + Send>>;

/// What a pass over the cues tells before anything is drawn.
#[derive(Default)]
pub(super) struct Survey {
    pub is_ever_transparent: bool,
    pub lost_seconds: f32,
}

impl Performance {
    /// The take's cues, then the timeline's.
    fn cues(&self) -> Result<[Cues; 2]> {
        let pinned: Vec<Param> = self.values.iter().map(|&(param, _)| param).collect();
        let is_free = move |cue: &Result<Cue>| match cue.as_ref().map(|cue| cue.action) {
            Ok(Action::Set(param, _)) => !pinned.contains(&param),
            Ok(Action::Hold(_)) => !pinned.contains(&Param::State),
            _ => true,
        };
        let recorded: Box<dyn Iterator<Item = _> + Send> = match &self.source {
            Source::Take(take) => Box::new(take.cues()?.filter(is_free)),
            _ => Box::new(std::iter::empty()),
        };
        Ok([recorded, Box::new(self.timeline.clone().into_iter().map(Ok))].map(Iterator::peekable))
    }

    pub(super) fn survey(&self) -> Result<Survey> {
        let mut survey = Survey::default();
        let initial = self.values.iter().map(|&(param, value)| Ok(Action::Set(param, value)));
        let later = self.cues()?.into_iter().flatten().map(|cue| cue.map(|cue| cue.action));
        for action in initial.chain(later) {
            match action? {
                Action::Set(Param::Background, index) => {
                    survey.is_ever_transparent |=
                        Background::ALL[index as usize] == Background::Transparent;
                }
                Action::Lost(seconds) => survey.lost_seconds += seconds,
                _ => {}
            }
        }
        Ok(survey)
    }
}

enum Sound {
    Memory(std::vec::IntoIter<f32>),
    Decoded(Decoder),
}

impl Sound {
    fn open(file: Option<PathBuf>) -> Result<Self> {
        Ok(match file {
            Some(file) => Self::Decoded(Decoder::open(&file, SAMPLE_RATE as u32, 1)?),
            None => Self::Memory(demo_voice().into_iter()),
        })
    }

    /// Also says how much of the hop is sound. Silence fills the rest.
    fn next_hop(&mut self) -> Result<(Hop, usize)> {
        let mut hop = [0.0; TICK_SAMPLES];
        let count = match self {
            Self::Memory(samples) => {
                hop.iter_mut().zip(samples).map(|(slot, sample)| *slot = sample).count()
            }
            Self::Decoded(decoder) => decoder.read(&mut hop)?,
        };
        Ok((hop, count))
    }
}

pub struct Replay {
    scene: Scene,
    sound: Sound,
    other: Option<Sound>,
    cues: [Cues; 2],
    samples_read: u64,
}

impl Replay {
    pub fn new(performance: &Performance) -> Result<Self> {
        let other = match (&performance.other, &performance.source) {
            (Some(other), _) => other.audio_file(),
            (None, Source::Take(take)) => take.other(),
            _ => None,
        };
        Ok(Self {
            scene: Scene::new(Settings::default().with(performance.values.iter().copied())),
            sound: Sound::open(performance.source.audio_file())?,
            other: other.map(|file| Sound::open(Some(file))).transpose()?,
            cues: performance.cues()?,
            samples_read: 0,
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn seconds_read(&self) -> f64 {
        self.samples_read as f64 / SAMPLE_RATE as f64
    }

    /// `None` means that the sound ended within this tick, and silence filled the rest.
    pub fn tick(&mut self) -> Result<Option<Reading>> {
        let (hop, count) = self.sound.next_hop()?;
        let other = self.other.as_mut().map(Sound::next_hop).transpose()?;
        self.samples_read += count as u64;
        let end = (self.scene.ticks() + 1) as f64 * TICK_SECONDS - ROUNDING_SECONDS;
        for cues in &mut self.cues {
            while let Some(cue) =
                cues.next_if(|cue| !cue.as_ref().is_ok_and(|cue| cue.seconds >= end))
            {
                self.scene.apply(cue?.action);
            }
        }
        let reading = self.scene.tick_beside(&hop, other.as_ref().map(|(hop, _)| hop));
        Ok((count == TICK_SAMPLES).then_some(reading))
    }

    /// Shows the tick in which this time lies, or `None` past the end. Times must not go back.
    pub(super) fn frame_at(&mut self, seconds: f64) -> Result<Option<Frame<'_>>> {
        let tick = ((seconds + ROUNDING_SECONDS) / TICK_SECONDS) as u64;
        while self.scene.ticks() <= tick && self.tick()?.is_some() {}
        let after_tick = seconds - self.scene.ticks() as f64 * TICK_SECONDS;
        Ok((seconds + ROUNDING_SECONDS < self.seconds_read()).then(|| self.scene.frame(after_tick)))
    }
}

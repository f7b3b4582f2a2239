//! Plays a performance from its start, tick by tick.

use super::performance::Cues;
use super::{Performance, Source};
use crate::analysis::{Hop, Reading, SAMPLE_RATE, TICK_SAMPLES, TICK_SECONDS, demo_voice};
use crate::media::{Cancel, Decoder};
use crate::scene::{Frame, Scene};
use crate::settings::Settings;
use anyhow::Result;
use std::path::PathBuf;

/// Keeps a time such as 0.35 s from falling just short of its tick. It is far under one sample.
const ROUNDING_SECONDS: f64 = 1e-6;

enum Sound {
    Memory(std::vec::IntoIter<f32>),
    Decoded(Decoder),
}

impl Sound {
    fn open(file: Option<PathBuf>, cancel: &Cancel) -> Result<Self> {
        Ok(match file {
            Some(file) => Self::Decoded(Decoder::open(&file, SAMPLE_RATE as u32, 1, cancel)?),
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
    pub fn new(performance: &Performance, cancel: &Cancel) -> Result<Self> {
        let other = match (&performance.other, &performance.source) {
            (Some(other), _) => other.audio_file(),
            (None, Source::Take(take)) => take.other(),
            _ => None,
        };
        Ok(Self {
            scene: Scene::new(Settings::default().with(performance.values.iter().copied())),
            sound: Sound::open(performance.source.audio_file(), cancel)?,
            other: other.map(|file| Sound::open(Some(file), cancel)).transpose()?,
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

//! Hears one speaker's sound tick by tick, and notices if there was nothing to hear.

use super::Report;
use super::sound::{Samples, Sound};
use crate::hearing::{Fold, Hop, Presence, SAMPLE_RATE, TICK_SAMPLES};
use crate::media::Cancel;
use anyhow::Result;

pub struct Listener {
    pub sound: Sound,
    samples: Samples,
    fold: Fold,
    presence: Presence,
    /// Once this is set, `presence` has no more to do.
    pub has_heard_sound: bool,
    samples_read: u64,
    pub has_ended: bool,
}

impl Listener {
    pub fn new(sound: Sound, start_seconds: f64, cancel: &Cancel) -> Result<Self> {
        Ok(Self {
            samples: sound.samples(start_seconds, cancel)?,
            sound,
            fold: Fold::default(),
            presence: Presence::default(),
            has_heard_sound: false,
            samples_read: 0,
            has_ended: false,
        })
    }

    pub fn seconds_read(&self) -> f64 {
        self.samples_read as f64 / SAMPLE_RATE as f64
    }

    /// Silence fills what the sound does not.
    pub fn next_hop(&mut self) -> Result<Hop> {
        let mut frames = [[0.0; 2]; TICK_SAMPLES];
        let count = self.samples.read(&mut frames)?;
        self.samples_read += count as u64;
        self.has_ended = count < TICK_SAMPLES;
        let mut hop = [0.0; TICK_SAMPLES];
        self.fold.mono(&frames, &mut hop);
        if !self.has_heard_sound {
            self.presence.hear(hop[..count].iter().copied());
            self.has_heard_sound = self.presence.surely_has_sound();
        }
        Ok(hop)
    }

    pub fn report_break(&self, report: &mut Report) -> Result<()> {
        self.samples.report_break(report)
    }

    /// It reads on if need be, since a quiet part of a good recording is no fault.
    pub fn complaint_of_silence(mut self) -> Result<Option<String>> {
        while !self.has_heard_sound && !self.has_ended {
            self.next_hop()?;
        }
        let has_sound = self.has_heard_sound || self.presence.has_sound();
        Ok((!has_sound).then(|| format!("Nothing was heard in {}.", self.sound.name())))
    }
}

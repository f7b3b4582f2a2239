//! Plays a performance from its start, tick by tick.

use super::listener::Listener;
use super::performance::Cues;
use super::sound::Sound;
use super::{Performance, Report};
use crate::analysis::{Reading, TICK_SECONDS};
use crate::media::{Cancel, Pick, Recording};
use crate::scene::{Frame, Scene};
use crate::settings::Settings;
use anyhow::Result;

/// Keeps a time such as 0.35 s from falling just short of its tick. It is far under one sample.
const ROUNDING_SECONDS: f64 = 1e-6;

pub struct Replay {
    scene: Scene,
    own: Listener,
    other: Option<Listener>,
    cues: [Cues; 2],
}

impl Replay {
    /// The report learns which tracks and channels were taken.
    pub fn new(performance: &Performance, cancel: &Cancel, report: &mut Report) -> Result<Self> {
        let own = Sound::of(&performance.source, cancel, report)?;
        let recorded_other = performance
            .source
            .take()
            .and_then(|take| take.other().map(|file| Recording::of_floats(&file, 1, take.seconds)));
        let other = match (&performance.other, recorded_other) {
            (Some(other), _) => Some(Sound::of(other, cancel, report)?),
            (None, Some(other)) => {
                Some(Sound::of_recording(other, Pick::default(), cancel, report)?)
            }
            (None, None) => None,
        };
        Ok(Self {
            scene: Scene::new(Settings::default().with(performance.values.iter().copied())),
            own: Listener::new(own, cancel)?,
            other: other.map(|other| Listener::new(other, cancel)).transpose()?,
            cues: performance.cues()?,
        })
    }

    pub(super) fn sound(&self) -> &Sound {
        &self.own.sound
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn seconds_read(&self) -> f64 {
        self.own.seconds_read()
    }

    /// `None` means that the sound ended within this tick, and silence filled the rest.
    pub fn tick(&mut self) -> Result<Option<Reading>> {
        let hop = self.own.next_hop()?;
        let other = self.other.as_mut().map(Listener::next_hop).transpose()?;
        let end = (self.scene.ticks() + 1) as f64 * TICK_SECONDS - ROUNDING_SECONDS;
        for cues in &mut self.cues {
            while let Some(cue) =
                cues.next_if(|cue| !cue.as_ref().is_ok_and(|cue| cue.seconds >= end))
            {
                self.scene.apply(cue?.action);
            }
        }
        let reading = self.scene.tick_beside(&hop, other.as_ref());
        self.own.has_heard_sound |= reading.active;
        Ok((!self.own.has_ended).then_some(reading))
    }

    /// Tells the report if a file broke off within what was played.
    pub(super) fn report_breaks(&self, report: &mut Report) -> Result<()> {
        [&self.own].into_iter().chain(&self.other).try_for_each(|side| side.report_break(report))
    }

    /// Tells the report what was wrong with the sound.
    pub fn finish(self, report: &mut Report) -> Result<()> {
        self.report_breaks(report)?;
        let sides = [self.own].into_iter().chain(self.other).map(Listener::complaint_of_silence);
        let complaints = sides.collect::<Result<Vec<_>>>()?;
        // A body that only listens to the other speaker has still heard something.
        let is_all_silent = complaints.iter().all(Option::is_some);
        let list = if is_all_silent { &mut report.faults } else { &mut report.notes };
        list.extend(complaints.into_iter().flatten());
        Ok(())
    }

    /// Shows the tick in which this time lies, or `None` past the end. Times must not go back.
    pub(super) fn frame_at(&mut self, seconds: f64) -> Result<Option<Frame<'_>>> {
        let tick = ((seconds + ROUNDING_SECONDS) / TICK_SECONDS) as u64;
        while self.scene.ticks() <= tick && self.tick()?.is_some() {}
        let after_tick = seconds - self.scene.ticks() as f64 * TICK_SECONDS;
        Ok((seconds + ROUNDING_SECONDS < self.seconds_read()).then(|| self.scene.frame(after_tick)))
    }
}

//! Plays a performance from its start, tick by tick.

use super::listener::Listener;
use super::performance::Cues;
use super::sound::Sound;
use super::{Performance, Report};
use crate::hearing::{Hop, Reading, TICK_SECONDS};
use crate::media::{Cancel, Pick, Recording};
use crate::settings::Settings;
use crate::show::{Frame, Show};
use anyhow::Result;

/// Keeps a time such as 0.35 s from falling just short of its tick. It is far under one sample.
const ROUNDING_SECONDS: f64 = 1e-6;

pub struct Replay {
    show: Show,
    own: Listener,
    others: Vec<Listener>,
    /// The own voice's, then the others'.
    hops: Vec<Hop>,
    cues: [Cues; 2],
}

impl Replay {
    /// The report learns which tracks and channels were taken.
    pub fn new(performance: &Performance, cancel: &Cancel, report: &mut Report) -> Result<Self> {
        let own = Sound::of(&performance.source, cancel, report)?;
        let recorded = performance.source.take().filter(|_| performance.others.is_empty());
        let mut others = Vec::new();
        for source in &performance.others {
            others.push(Listener::new(Sound::of(source, cancel, report)?, cancel)?);
        }
        for (take, file) in
            recorded.iter().flat_map(|take| take.others().map(move |file| (take, file)))
        {
            let recording = Recording::of_floats(&file, 1, take.seconds);
            others.push(Listener::new(
                Sound::of_recording(recording, Pick::default(), cancel, report)?,
                cancel,
            )?);
        }
        Ok(Self {
            show: Show::solo(Settings::default().with(performance.values.iter().copied())),
            own: Listener::new(own, cancel)?,
            others,
            hops: Vec::new(),
            cues: performance.cues()?,
        })
    }

    pub(super) fn sound(&self) -> &Sound {
        &self.own.sound
    }

    pub fn show(&self) -> &Show {
        &self.show
    }

    pub fn seconds_read(&self) -> f64 {
        self.own.seconds_read()
    }

    /// `None` means that the sound ended within this tick, and silence filled the rest.
    pub fn tick(&mut self) -> Result<Option<Reading>> {
        self.hops.clear();
        for voice in [&mut self.own].into_iter().chain(&mut self.others) {
            self.hops.push(voice.next_hop()?);
        }
        let end = (self.show.ticks() + 1) as f64 * TICK_SECONDS - ROUNDING_SECONDS;
        for cues in &mut self.cues {
            while let Some(cue) =
                cues.next_if(|cue| !cue.as_ref().is_ok_and(|cue| cue.seconds >= end))
            {
                self.show.apply(0, cue?.action);
            }
        }
        self.show.tick(&self.hops);
        let reading = self.show.lead().reading();
        self.own.has_heard_sound |= reading.active;
        Ok((!self.own.has_ended).then_some(reading))
    }

    /// Tells the report if a file broke off within what was played.
    pub(super) fn report_breaks(&self, report: &mut Report) -> Result<()> {
        [&self.own].into_iter().chain(&self.others).try_for_each(|side| side.report_break(report))
    }

    /// Tells the report what was wrong with the sound.
    pub fn finish(self, report: &mut Report) -> Result<()> {
        self.report_breaks(report)?;
        let voices = [self.own].into_iter().chain(self.others).map(Listener::complaint_of_silence);
        let complaints = voices.collect::<Result<Vec<_>>>()?;
        // A body that only listens to another voice has still heard something.
        let is_all_silent = complaints.iter().all(Option::is_some);
        let list = if is_all_silent { &mut report.faults } else { &mut report.notes };
        list.extend(complaints.into_iter().flatten());
        Ok(())
    }

    /// Shows the tick in which this time lies, or `None` past the end. Times must not go back.
    pub(super) fn frame_at(&mut self, seconds: f64) -> Result<Option<&Frame>> {
        let tick = ((seconds + ROUNDING_SECONDS) / TICK_SECONDS) as u64;
        while self.show.ticks() <= tick && self.tick()?.is_some() {}
        let after_tick = seconds - self.show.ticks() as f64 * TICK_SECONDS;
        Ok((seconds + ROUNDING_SECONDS < self.seconds_read()).then(|| self.show.frame(after_tick)))
    }
}

//! Plays a performance from its start, tick by tick.

use super::listener::Listener;
use super::mix::Mix;
use super::performance::Cues;
use super::sound::Sound;
use super::transcript::{self, Floor};
use super::{Part, Performance, Report};
use crate::hearing::{Hop, TICK_SAMPLES, TICK_SECONDS};
use crate::media::{Cancel, Pick, Recording};
use crate::settings::Settings;
use crate::show::{Dressing, Frame, Show};
use crate::speaker::Speaker;
use anyhow::Result;
use std::ops::Range;

/// Keeps a time such as 0.35 s from falling just short of its tick. It is far under one sample.
const ROUNDING_SECONDS: f64 = 1e-6;

pub struct Replay {
    show: Show,
    /// One for each speaker, or one for all if `floor` shares it out.
    voices: Vec<Listener>,
    floor: Option<Floor>,
    others: Vec<Listener>,
    /// A finished mix, which sets the length.
    finished_mix: Option<Listener>,
    sound: Mix,
    /// For each speaker.
    cues: Vec<[Cues; 2]>,
    /// The speakers', then the others'.
    hops: Vec<Hop>,
}

impl Replay {
    /// The report learns which tracks and channels were taken.
    pub fn new(performance: &Performance, cancel: &Cancel, report: &mut Report) -> Result<Self> {
        let Performance { parts, is_one_mixed_recording, .. } = performance;
        let mut sounds = Vec::new();
        for part in &parts[..if *is_one_mixed_recording { 1 } else { parts.len() }] {
            sounds.push((Sound::of(&part.source, cancel, report)?, part.start_seconds));
        }
        let listen = |(sound, start): &(Sound, f64)| Listener::new(sound.clone(), *start, cancel);
        let voices = sounds.iter().map(listen).collect::<Result<_>>()?;
        let mut finished_mix = None;
        if let Some(source) = &performance.sound {
            sounds = vec![(Sound::of(source, cancel, report)?, 0.0)];
            finished_mix = Some(listen(&sounds[0])?);
        }
        let others = other_voices(performance, cancel, report)?.into_iter();

        let speaker =
            |part: &Part| Speaker::new(Settings::default().with(part.values.iter().copied()));
        let mut show = Show::new(speaker(&parts[0])).with(parts[1..].iter().map(speaker));
        show.dress(performance.dressing.clone());
        Ok(Self {
            show,
            voices,
            floor: performance
                .captions
                .as_deref()
                .filter(|_| *is_one_mixed_recording)
                .map(Floor::new),
            others: others.map(|sound| listen(&(sound, 0.0))).collect::<Result<_>>()?,
            finished_mix,
            sound: Mix { sounds },
            cues: parts.iter().map(Part::cues).collect::<Result<_>>()?,
            hops: Vec::new(),
        })
    }

    /// Times the words of the captions that show within `seconds`. That may read the sound.
    pub fn add_captions(
        &mut self,
        performance: &Performance,
        seconds: Range<f64>,
        cancel: &Cancel,
    ) -> Result<()> {
        if let Some(captions) = &performance.captions {
            let names =
                if self.floor.is_some() { &captions.speakers } else { &performance.dressing.names };
            self.show.set_phrases(transcript::phrases(
                captions,
                names,
                &self.sound,
                seconds,
                cancel,
            )?);
        }
        Ok(())
    }

    /// Changes the text and pictures from the next frame on.
    pub(super) fn dress(&mut self, dressing: Dressing) {
        self.show.dress(dressing);
    }

    pub(super) fn sound(&self) -> &Mix {
        &self.sound
    }

    pub fn show(&self) -> &Show {
        &self.show
    }

    /// Those whose longest sets the length.
    fn timekeepers(&self) -> impl Iterator<Item = &Listener> {
        self.finished_mix.as_ref().map_or(&self.voices[..], std::slice::from_ref).iter()
    }

    pub fn seconds_read(&self) -> f64 {
        self.timekeepers().map(Listener::seconds_read).fold(0.0, f64::max)
    }

    /// False means that the sound ended within this tick, and silence filled the rest.
    pub fn tick(&mut self) -> Result<bool> {
        let end = (self.show.ticks() + 1) as f64 * TICK_SECONDS - ROUNDING_SECONDS;
        self.read_hops(end)?;
        for (speaker, cues) in self.cues.iter_mut().enumerate() {
            for cues in cues {
                while let Some(cue) =
                    cues.next_if(|cue| !cue.as_ref().is_ok_and(|cue| cue.seconds >= end))
                {
                    self.show.apply(speaker, cue?.action);
                }
            }
        }
        self.show.tick(&self.hops);
        for (voice, speaker) in self.voices.iter_mut().zip(self.show.speakers()) {
            voice.has_heard_sound |= speaker.reading().active;
        }
        Ok(self.timekeepers().any(|voice| !voice.has_ended))
    }

    fn read_hops(&mut self, seconds: f64) -> Result<()> {
        self.hops.clear();
        for voice in &mut self.voices {
            self.hops.push(voice.next_hop()?);
        }
        if let Some(floor) = &mut self.floor {
            self.hops.resize(self.cues.len(), [0.0; TICK_SAMPLES]);
            self.hops.swap(0, floor.holder_at(seconds));
        }
        for other in &mut self.others {
            self.hops.push(other.next_hop()?);
        }
        self.finished_mix.as_mut().map(Listener::next_hop).transpose().map(drop)
    }

    /// Tells the report if a file broke off within what was played.
    pub(super) fn report_breaks(&self, report: &mut Report) -> Result<()> {
        let mut all = self.voices.iter().chain(&self.others).chain(&self.finished_mix);
        all.try_for_each(|voice| voice.report_break(report))
    }

    /// Tells the report what was wrong with the sound.
    pub fn finish(self, report: &mut Report) -> Result<()> {
        self.report_breaks(report)?;
        let voices = self.voices.into_iter().chain(self.others).map(Listener::complaint_of_silence);
        let complaints = voices.collect::<Result<Vec<_>>>()?;
        // A body that only listens to another voice has still heard something.
        let is_all_silent = complaints.iter().all(Option::is_some);
        let list = if is_all_silent { &mut report.faults } else { &mut report.notes };
        list.extend(complaints.into_iter().flatten());
        report
            .faults
            .extend(self.finished_mix.map(Listener::complaint_of_silence).transpose()?.flatten());
        Ok(())
    }

    /// Shows the tick in which this time lies, or `None` past the end. Times must not go back.
    pub fn frame_at(&mut self, seconds: f64) -> Result<Option<&Frame>> {
        let tick = ((seconds + ROUNDING_SECONDS) / TICK_SECONDS) as u64;
        while self.show.ticks() <= tick && self.tick()? {}
        let after_tick = seconds - self.show.ticks() as f64 * TICK_SECONDS;
        Ok((seconds + ROUNDING_SECONDS < self.seconds_read()).then(|| self.show.frame(after_tick)))
    }
}

/// Among several speakers, those whom a take recorded beside its own have bodies already.
fn other_voices(
    performance: &Performance,
    cancel: &Cancel,
    report: &mut Report,
) -> Result<Vec<Sound>> {
    match &performance.parts[..] {
        [only]
            if performance.others.is_empty()
                && let Some(take) = only.source.take() =>
        {
            let recordings = take.others().map(|file| Recording::of_floats(&file, 1, take.seconds));
            recordings
                .map(|other| Sound::of_recording(other, Pick::default(), cancel, report))
                .collect()
        }
        _ => performance.others.iter().map(|other| Sound::of(other, cancel, report)).collect(),
    }
}

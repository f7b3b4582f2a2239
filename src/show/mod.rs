//! Speakers, whose turn it is, and the backdrop: sound and changes in, one frame to draw out.
//! Nothing here reads a clock. A lone speaker is a show of one.

mod bleed;
pub mod layout;
mod turns;

use crate::body::glide::Pace;
use crate::hearing::{Analyser, Hop, Reading, TICK_SAMPLES};
use crate::settings::{Action, Background, Hears, Param, Settings};
use crate::speaker::{Speaker, SpeakerFrame};
use glam::Vec3;
use turns::Turns;

const SILENCE: &Hop = &[0.0; TICK_SAMPLES];

/// All that the renderer needs. A clone is cheap, and needs nothing of its show.
#[derive(Clone)]
pub struct Frame {
    pub speakers: Vec<SpeakerFrame>,
    pub backdrop: Backdrop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backdrop {
    pub kind: Background,
    /// sRGB, 0 … 1.
    pub color: Vec3,
}

impl Backdrop {
    fn of(settings: &Settings) -> Self {
        Self { kind: settings.background(), color: settings.color(Param::COLORS[3]) }
    }
}

pub struct Show {
    /// The first is the lead, whose settings also choose the backdrop.
    speakers: Vec<Speaker>,
    /// Voices that take turns and have no body, such as a sidechain's.
    unseen: Vec<Analyser>,
    /// The speakers', then the unseen voices'.
    readings: Vec<Reading>,
    turns: Turns,
    ticks: u64,
    /// Kept, so that a frame needs no allocation.
    frame: Frame,
}

impl Show {
    pub fn new(lead: Speaker) -> Self {
        Self {
            frame: Frame { speakers: Vec::new(), backdrop: Backdrop::of(lead.settings()) },
            speakers: vec![lead],
            unseen: Vec::new(),
            readings: Vec::new(),
            turns: Turns::default(),
            ticks: 0,
        }
    }

    pub fn solo(settings: Settings) -> Self {
        Self::new(Speaker::new(settings))
    }

    pub fn portrait(settings: Settings) -> Self {
        Self::new(Speaker::portrait(settings))
    }

    pub fn with(mut self, speakers: impl IntoIterator<Item = Speaker>) -> Self {
        self.speakers.extend(speakers);
        self
    }

    pub fn speakers(&self) -> &[Speaker] {
        &self.speakers
    }

    pub fn lead(&self) -> &Speaker {
        &self.speakers[0]
    }

    pub fn apply(&mut self, speaker: usize, action: Action) {
        self.speakers[speaker].apply(action);
    }

    /// One hop for each speaker, in order, and then one for each unseen voice. Silence stands in for
    /// those that are missing.
    pub fn tick<'a>(&mut self, hops: impl IntoIterator<Item = &'a Hop>) {
        let mut hops = hops.into_iter().fuse();
        self.readings.clear();
        let listen = |speaker: &mut Speaker| speaker.listen(hops.next().unwrap_or(SILENCE));
        self.readings.extend(self.speakers.iter_mut().map(listen));
        let settings = self.speakers[0].settings();
        for index in 0.. {
            let Some(hop) = hops.next().or((index < self.unseen.len()).then_some(SILENCE)) else {
                break;
            };
            self.unseen.resize_with(self.unseen.len().max(index + 1), Analyser::default);
            self.readings.push(self.unseen[index].tick(hop, settings));
        }

        let (target, pace) = (Backdrop::of(settings), Pace::of_tick(self.ticks, settings));
        let color = pace.glide_color(self.frame.backdrop.color, target.color);
        self.frame.backdrop = Backdrop { color, ..target };
        self.turns.hear(&self.readings);
        for (index, speaker) in self.speakers.iter_mut().enumerate() {
            if speaker.settings().hears() == Hears::Voice && self.turns.is_bleed(index) {
                speaker.ignore_what_was_heard();
            }
            speaker.act(self.turns.step(index, speaker.settings()));
        }
        self.ticks += 1;
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The latest tick, with spin and breathing a little after it.
    pub fn frame(&mut self, seconds_after_tick: f64) -> &Frame {
        // This lets go of the last meshes, so that they can be written in place.
        self.frame.speakers.clear();
        let frames = self.speakers.iter_mut().map(|speaker| speaker.frame(seconds_after_tick));
        self.frame.speakers.extend(frames);
        &self.frame
    }

    /// Gives up deforming for all but the latest ticks.
    pub fn forget_all_but(&mut self, ticks: usize) {
        self.speakers.iter_mut().for_each(|speaker| speaker.forget_all_but(ticks));
    }
}

#[cfg(test)]
mod tests;

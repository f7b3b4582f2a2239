//! Speakers, whose turn it is, and the backdrop: sound and changes in, one frame to draw out.
//! Nothing here reads a clock. A lone speaker is a show of one.

mod bleed;
pub mod cast;
mod dressing;
pub mod layout;
mod phrases;
mod turns;

pub use dressing::Dressing;
pub use phrases::{Caption, Phrase, Word};

use crate::body::glide::Pace;
use crate::hearing::{Analyser, Hop, Reading, TICK_SAMPLES, TICK_SECONDS};
use crate::settings::{Action, Background, Hears, Param, Settings};
use crate::speaker::{Speaker, SpeakerFrame};
use glam::Vec3;
use std::sync::Arc;
use turns::Turns;

const SILENCE: &Hop = &[0.0; TICK_SAMPLES];

/// All that the renderer needs. A clone is cheap, and needs nothing of its show.
#[derive(Clone)]
pub struct Frame {
    pub speakers: Vec<SpeakerFrame>,
    pub backdrop: Backdrop,
    pub dressing: Arc<Dressing>,
    pub caption: Option<Caption>,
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
    phrases: Vec<Arc<Phrase>>,
    ticks: u64,
    /// Kept, so that a frame needs no allocation.
    frame: Frame,
}

impl Show {
    pub fn new(lead: Speaker) -> Self {
        Self {
            frame: Frame {
                speakers: Vec::new(),
                backdrop: Backdrop::of(lead.settings()),
                dressing: Arc::default(),
                caption: None,
            },
            speakers: vec![lead],
            unseen: Vec::new(),
            readings: Vec::new(),
            turns: Turns::default(),
            phrases: Vec::new(),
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

    pub fn dress(&mut self, dressing: Dressing) {
        self.frame.dressing = Arc::new(dressing);
    }

    /// They are in order and do not overlap.
    pub fn set_phrases(&mut self, phrases: Vec<Phrase>) {
        self.phrases = phrases.into_iter().map(Arc::new).collect();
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
            let hears_a_voice = speaker.settings().hears() == Hears::Voice;
            speaker.note_bleed(hears_a_voice && self.turns.is_bleed(index));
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
        let seconds = self.ticks as f64 * TICK_SECONDS + seconds_after_tick;
        let talker = self.turns.latest_talker.min(self.speakers.len() - 1);
        self.frame.caption = phrases::caption_at(&self.phrases, seconds, talker);
        &self.frame
    }

    /// Gives up deforming for all but the latest ticks.
    pub fn forget_all_but(&mut self, ticks: usize) {
        self.speakers.iter_mut().for_each(|speaker| speaker.forget_all_but(ticks));
    }
}

#[cfg(test)]
mod tests;

//! Speakers, whose turn it is, and the backdrop: sound and changes in, one frame to draw out.
//! Nothing here reads a clock. A lone speaker is a show of one.

mod bleed;
pub mod cast;
mod dressing;
mod inks;
pub mod layout;
mod phrases;
mod presence;
mod turns;

pub use dressing::Dressing;
pub use inks::{Backdrop, Inks};
pub use phrases::{Caption, Phrase, Word};
pub use presence::Presence;

use crate::body::glide::Pace;
use crate::hearing::{Analyser, Hop, Reading, TICK_SAMPLES, TICK_SECONDS};
use crate::settings::{Action, Hears, Param, Settings, State};
use crate::speaker::{Speaker, SpeakerFrame};
use presence::Approach;
use std::sync::Arc;
use turns::Turns;

const SILENCE: &Hop = &[0.0; TICK_SAMPLES];
/// Sharing a frame takes no sphere below this many segments.
const COARSEST_SHARED: f32 = 80.0;

/// All that the renderer needs. A clone is cheap, and needs nothing of its show.
#[derive(Clone)]
pub struct Frame {
    pub speakers: Vec<SpeakerFrame>,
    /// One for each speaker.
    pub presences: Vec<Presence>,
    /// The bodies are fitted to squares among other things, and do not have the frame to themselves.
    pub is_seated: bool,
    pub backdrop: Backdrop,
    pub dressing: Arc<Dressing>,
    pub caption: Option<Caption>,
}

impl Frame {
    pub fn inks(&self) -> Inks {
        Inks::new(self.backdrop, self.dressing.background_image.is_some())
    }
}

pub struct Show {
    /// The first is the lead, whose settings also choose the backdrop.
    speakers: Vec<Speaker>,
    /// For each speaker, as it was set. Together they draw about as many triangles as one alone.
    resolutions: Vec<f32>,
    approaches: Vec<Approach>,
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
                presences: Vec::new(),
                is_seated: false,
                backdrop: Backdrop::of(lead.settings()),
                dressing: Arc::default(),
                caption: None,
            },
            resolutions: vec![lead.settings()[Param::Resolution]],
            approaches: vec![Approach::default()],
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
        for speaker in speakers {
            self.resolutions.push(speaker.settings()[Param::Resolution]);
            self.approaches.push(Approach::default());
            self.speakers.push(speaker);
        }
        (0..self.speakers.len()).for_each(|speaker| self.share_resolution(speaker));
        self
    }

    fn share_resolution(&mut self, speaker: usize) {
        let alone = self.resolutions[speaker];
        let shared = (alone / (self.speakers.len() as f32).sqrt()).max(COARSEST_SHARED).min(alone);
        self.speakers[speaker].apply(Action::Set(Param::Resolution, shared.round()));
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
        if let Action::Set(Param::Resolution, _) = action {
            self.resolutions[speaker] = self.speakers[speaker].settings()[Param::Resolution];
            self.share_resolution(speaker);
        }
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
        if self.speakers.len() > 1 {
            self.follow_the_turn();
        }
        self.ticks += 1;
    }

    fn follow_the_turn(&mut self) {
        let has_turn = |speaker: &Speaker| speaker.state() == State::Speaking;
        let without_it = if self.speakers.iter().any(has_turn) { -1.0 } else { 0.0 };
        for (approach, speaker) in self.approaches.iter_mut().zip(&self.speakers) {
            approach.tick(if has_turn(speaker) { 1.0 } else { without_it });
        }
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
        self.seat_speakers(seconds_after_tick);
        let seconds = self.ticks as f64 * TICK_SECONDS + seconds_after_tick;
        let talker = self.turns.latest_talker.min(self.speakers.len() - 1);
        self.frame.caption = phrases::caption_at(&self.phrases, seconds, talker);
        &self.frame
    }

    fn seat_speakers(&mut self, seconds_after_tick: f64) {
        let (inks, count) = (self.frame.inks(), self.speakers.len());
        self.frame.is_seated = !self.frame.dressing.leaves_frame_to_one(count);
        let Frame { speakers, presences, is_seated, .. } = &mut self.frame;
        presences.clear();
        for (speaker, approach) in speakers.iter_mut().zip(&self.approaches) {
            let prominence = approach.at(seconds_after_tick);
            presences.push(Presence { prominence, color: speaker.look.colors[0] });
            if count > 1 {
                presence::step_forward_or_back(speaker, prominence, &inks);
            }
            if *is_seated {
                presence::fit_to_seat(speaker);
            }
        }
    }

    /// Gives up deforming for all but the latest ticks.
    pub fn forget_all_but(&mut self, ticks: usize) {
        self.speakers.iter_mut().for_each(|speaker| speaker.forget_all_but(ticks));
    }
}

#[cfg(test)]
mod tests;

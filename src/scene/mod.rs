//! Sound, settings and time in; one frame to draw out. Nothing here reads a clock.

pub mod camera;
mod frame;
mod inbox;
mod live;
mod motion;
mod pacer;
mod shared;
mod style;

pub use frame::{Frame, Look};
pub use live::LiveScene;
pub use shared::{Clock, SharedScene, Viewer};

use crate::analysis::{Analyser, BINS, Conversation, Hop, Reading, TICK_SECONDS};
use crate::body::sphere::Shape;
use crate::body::{BODIES, Body, Senses};
use crate::settings::timeline::Action;
use crate::settings::{Param, Settings, State};
use motion::Motion;
use style::Style;

pub struct Scene {
    settings: Settings,
    analyser: Analyser,
    reading: Reading,
    /// Made when the other speaker is first heard.
    other: Option<(Analyser, Conversation)>,
    held: State,
    state: State,
    ticks: u64,
    motion: Motion,
    style: Style,
    bodies: [Box<dyn Body>; BODIES.len()],
}

impl Scene {
    pub fn new(settings: Settings) -> Self {
        Self {
            style: Style::new(&settings),
            settings,
            analyser: Analyser::default(),
            reading: Reading::default(),
            other: None,
            held: State::Auto,
            state: State::Idle,
            ticks: 0,
            motion: Motion::default(),
            bodies: BODIES.each_ref().map(|kind| (kind.new)()),
        }
    }

    /// These settings in mid-syllable, on a mesh that is fine enough for a thumbnail.
    pub fn portrait(settings: Settings) -> Self {
        let mut scene = Self::new(settings.with([(Param::Resolution, 72.0)]));
        let push = 0.15 * scene.settings[Param::Reactivity];
        scene.reading = Reading {
            active: true,
            push,
            mixed: glam::Vec3::new(0.3, 0.1, 0.0),
            ..Reading::default()
        };
        let vowel = std::array::from_fn(|bin| {
            (150.0 + 40.0 * (bin as f32 / 7.0).cos() - 0.35 * bin as f32) as u8
        });
        scene.motion.moods.speaking = 1.0;
        let shape =
            scene.motion.tick(&scene.reading, State::Speaking, &scene.settings, &scene.style);
        for _ in 0..4 {
            scene.move_bodies(&Shape { follow: 1.0, ..shape }, Some(&vowel));
        }
        scene
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Takes effect with the next tick. Before the first tick there is nothing to glide from.
    pub fn set(&mut self, param: Param, value: f32) {
        self.settings.set(param, value);
        if self.ticks == 0 {
            self.style = Style::new(&self.settings);
        }
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Set(param, value) => self.set(param, value),
            Action::Hold(state) => self.held = state,
            Action::Dent(direction) => {
                self.motion.dent(self.look(0.0).world_from_body.inverse() * direction)
            }
            Action::Lost(_) => {}
        }
    }

    pub fn tick(&mut self, hop: &Hop) -> Reading {
        self.tick_beside(hop, None)
    }

    /// The other speaker only chooses the state.
    pub fn tick_beside(&mut self, hop: &Hop, other: Option<&Hop>) -> Reading {
        self.reading = self.analyser.tick(hop, &self.settings);
        let followed = match other {
            Some(other) => {
                let (analyser, conversation) = self.other.get_or_insert_default();
                let heard = analyser.tick(other, &self.settings);
                conversation.tick(&self.reading, &heard, self.settings[Param::ThinkingTime])
            }
            None if self.reading.active => State::Speaking,
            None => State::Idle,
        };
        self.state = [self.held, self.settings.state()]
            .into_iter()
            .find(|&state| state != State::Auto)
            .unwrap_or(followed);
        self.style.tick(&self.settings);
        let shape = self.motion.tick(&self.reading, self.state, &self.settings, &self.style);
        self.move_bodies(&shape, None);
        self.ticks += 1;
        self.reading
    }

    fn move_bodies(&mut self, shape: &Shape, other_bins: Option<&[u8; BINS]>) {
        let (tick, reading, settings) = (self.ticks, &self.reading, &self.settings);
        let bins = other_bins.unwrap_or(self.analyser.bins());
        let senses = Senses { tick, reading, bins, settings, moods: self.motion.moods, shape };
        self.bodies.iter_mut().for_each(|body| body.tick(&senses));
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn reading(&self) -> Reading {
        self.reading
    }

    /// Never `Auto`. Thinking that has run its time shows as idle.
    pub fn state(&self) -> State {
        if self.state == State::Thinking && self.motion.has_finished_thinking() {
            State::Idle
        } else {
            self.state
        }
    }

    pub fn bins(&self) -> &[u8; BINS] {
        self.analyser.bins()
    }

    /// The latest tick, with spin and breathing `seconds_after` it.
    pub fn look(&self, seconds_after: f64) -> Look {
        let seconds = self.ticks as f64 * TICK_SECONDS + seconds_after;
        let mut look = self.style.look(&self.settings, seconds);
        look.world_from_body *= self.motion.spin(seconds_after);
        look.scale *= self.motion.breath(seconds);
        look.push = self.reading.push;
        look
    }

    pub fn frame(&mut self, seconds_after: f64) -> Frame<'_> {
        let look = self.look(seconds_after);
        let mut shares = look.bodies.into_iter();
        let poses =
            self.bodies.each_mut().map(|body| (shares.next() > Some(0.0)).then(|| body.pose()));
        Frame { look, poses }
    }

    fn forget_all_but(&mut self, ticks: usize) {
        self.bodies.iter_mut().for_each(|body| body.forget_all_but(ticks));
    }
}

#[cfg(test)]
mod tests;

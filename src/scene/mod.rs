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
use crate::body::{Shape, Sphere};
use crate::settings::timeline::Action;
use crate::settings::{Param, Settings, State};
use motion::Motion;
use std::collections::VecDeque;
use style::Style;

/// A radius forgets at least a quarter of its past with each tick, so nothing older shows in f32.
const REMEMBERED_TICKS: usize = 64;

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
    /// Ticks that the sphere has yet to take. It takes them only when a frame is wanted.
    pending: VecDeque<Shape>,
    sphere: Option<Sphere>,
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
            pending: VecDeque::with_capacity(REMEMBERED_TICKS),
            sphere: None,
        }
    }

    /// These settings in mid-syllable, on a mesh that is fine enough for a thumbnail.
    pub fn portrait(settings: Settings) -> Self {
        let mut scene = Self::new(settings.with([(Param::Resolution, 72.0)]));
        let push = 0.15 * scene.settings[Param::Reactivity];
        scene.reading = Reading { active: true, push, ..Reading::default() };
        let shape =
            scene.motion.tick(&scene.reading, State::Speaking, &scene.settings, &scene.style);
        scene.pending.push_back(Shape { follow: 1.0, ..shape });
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
        self.forget_all_but(REMEMBERED_TICKS - 1);
        self.pending.push_back(shape);
        self.ticks += 1;
        self.reading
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
        let segments = self.settings[Param::Resolution] as usize;
        let seed = self.settings[Param::Seed] as u32;
        let resized = self.sphere.take_if(|sphere| sphere.segments() != segments).is_some();
        let sphere = self.sphere.get_or_insert_with(|| Sphere::new(segments, seed));
        sphere.reseed(seed);
        if resized && let Some(first) = self.pending.front_mut() {
            // A new grid takes the shape at once, where it would swell from a ball.
            first.follow = 1.0;
        }
        for shape in self.pending.drain(..) {
            sphere.step(&shape);
        }
        Frame { look, mesh: sphere.mesh() }
    }

    fn forget_all_but(&mut self, ticks: usize) {
        self.pending.drain(..self.pending.len().saturating_sub(ticks));
    }
}

#[cfg(test)]
mod tests;

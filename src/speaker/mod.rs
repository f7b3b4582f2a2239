//! One voice with its body and look, tick by tick.

pub mod camera;
mod look;
mod states;

pub use look::Look;

use crate::body::sphere::SpherePose;
use crate::body::{BODIES, Body, Moods, MovingExpression, Pose, SPHERE, Senses};
use crate::hearing::{Analyser, BINS, Hop, Mouth, Reading, TICK_SECONDS};
use crate::settings::{Action, Param, Settings, State};
use look::MovingLook;
use states::States;

/// All that the renderer needs to draw one speaker.
#[derive(Clone)]
pub struct SpeakerFrame {
    pub look: Look,
    /// For each body that has a share of the picture.
    pub poses: [Option<Pose>; BODIES.len()],
}

impl SpeakerFrame {
    pub fn sphere(&self) -> Option<&SpherePose> {
        match self.poses[SPHERE].as_ref()? {
            Pose::Sphere(pose) => Some(pose),
            Pose::Dials(_) => None,
        }
    }
}

pub struct Speaker {
    settings: Settings,
    analyser: Analyser,
    reading: Reading,
    /// The state that a MIDI note holds.
    held: State,
    states: States,
    expression: MovingExpression,
    look: MovingLook,
    bodies: [Box<dyn Body>; BODIES.len()],
    ticks: u64,
}

impl Speaker {
    pub fn new(settings: Settings) -> Self {
        Self {
            analyser: Analyser::default(),
            reading: Reading::default(),
            held: State::Auto,
            states: States::default(),
            expression: MovingExpression::default(),
            look: MovingLook::new(&settings),
            bodies: BODIES.each_ref().map(|kind| (kind.new)(&settings)),
            ticks: 0,
            settings,
        }
    }

    /// These settings in mid-syllable, on a mesh that is fine enough for a thumbnail.
    pub fn portrait(settings: Settings) -> Self {
        const TICKS: u8 = 4;
        // The ticks let the shape arrive. It drifts as far as in one, and does not spin.
        let drift = Param::DRIFT.map(|param| (param, settings[param] / f32::from(TICKS)));
        let held = [(Param::Resolution, 72.0), (Param::Response, 1.0)];
        let mut speaker =
            Self::new(settings.with(held).with(drift).with(Param::SPIN.map(|param| (param, 0.0))));
        let Self { settings, expression, look, bodies, .. } = &mut speaker;
        let (push, mixed) = (0.15 * settings[Param::Reactivity], glam::Vec3::new(0.3, 0.1, 0.0));
        // Between "ah" and "eh", which opens a face and leaves a sphere nearly round.
        let mouth = Mouth([0.0, 0.45, 0.55, 0.0, 0.0, 0.0, 0.0, 0.0]);
        let reading =
            &Reading { active: true, push, mixed, voice: 1.0, mouth, ..Reading::default() };
        let bins = &std::array::from_fn(|bin| {
            (150.0 + 40.0 * (bin as f32 / 7.0).cos() - 0.35 * bin as f32) as u8
        });
        let moods = Moods { speaking: 1.0, ..Moods::default() };
        let expression = &expression.tick(0, reading, State::Speaking, settings);
        let senses = Senses { tick: 0, reading, bins, moods, expression, settings };
        look.tick(&senses);
        for body in bodies {
            (0..TICKS).for_each(|_| body.tick(&senses));
        }
        speaker
    }

    /// It shows from the next tick on.
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Set(param, value) => self.settings.set(param, value),
            Action::Hold(state) => self.held = state,
            Action::Dent(direction) => {
                self.bodies.iter_mut().for_each(|body| body.touch(direction))
            }
            Action::Lost(_) => {}
        }
    }

    /// The first half of a tick. Whose turn it is depends on what every speaker heard.
    pub fn listen(&mut self, hop: &Hop) -> Reading {
        self.reading = self.analyser.tick(hop, &self.settings);
        self.reading
    }

    /// For a tick in which the microphone heard only someone else.
    pub fn ignore_what_was_heard(&mut self) {
        let Reading { bands, input_db, .. } = self.reading;
        self.reading = Reading { bands, input_db, ..Reading::default() };
    }

    /// Takes the place of [`Self::listen`], for a voice that is made up.
    pub fn imagine(&mut self, reading: Reading) {
        self.reading = reading;
    }

    /// The second half of a tick. `turn` is the state that the conversation gives.
    pub fn act(&mut self, turn: State) {
        let (settings, reading, tick) = (&self.settings, &self.reading, self.ticks);
        let chosen = [self.held, settings.state()].into_iter().find(|&state| state != State::Auto);
        self.states.tick(chosen.unwrap_or(turn), settings);
        let expression = &self.expression.tick(tick, reading, self.states.shown(), settings);
        let (bins, moods) = (self.analyser.bins(), self.states.moods);
        let senses = Senses { tick, reading, bins, moods, expression, settings };
        self.look.tick(&senses);
        self.bodies.iter_mut().for_each(|body| body.tick(&senses));
        self.ticks += 1;
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn reading(&self) -> Reading {
        self.reading
    }

    pub fn bins(&self) -> &[u8; BINS] {
        self.analyser.bins()
    }

    /// Never `Auto`.
    pub fn state(&self) -> State {
        self.states.shown()
    }

    pub fn moods(&self) -> Moods {
        self.states.moods
    }

    /// The latest tick, with spin and breathing a little after it.
    pub fn frame(&mut self, seconds_after_tick: f64) -> SpeakerFrame {
        let look = self.look.at(self.ticks as f64 * TICK_SECONDS + seconds_after_tick);
        let mut shares = look.bodies.into_iter();
        let pose = |body: &mut Box<dyn Body>| {
            (shares.next() > Some(0.0)).then(|| body.pose(seconds_after_tick))
        };
        let mut frame = SpeakerFrame { poses: self.bodies.each_mut().map(pose), look };
        if let Some(sphere) = frame.sphere() {
            frame.look.stance = frame.look.stance.fitted(sphere);
        }
        frame
    }

    /// Gives up deforming for all but the latest ticks.
    pub fn forget_all_but(&mut self, ticks: usize) {
        self.bodies.iter_mut().for_each(|body| body.forget_all_but(ticks));
    }
}

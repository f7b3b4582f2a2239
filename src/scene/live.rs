//! An instance's scene, fed from its tap. Whichever thread shows the picture steps it.

use super::pacer::Pacer;
use super::{Frame, Look, Scene};
use crate::analysis::{Hop, Resampler, SAMPLE_RATE, TICK_SAMPLES};
use crate::settings::Param;
use crate::settings::timeline::Action;
use crate::tap::{Event, Hub, Item, Reader};
use std::collections::VecDeque;
use std::sync::Arc;

/// A third of a second at 192 kHz.
const RING_FRAMES: usize = 1 << 16;
/// A display that has fallen further behind deforms only this many ticks.
const CATCH_UP_TICKS: usize = 8;
const RATE: f64 = SAMPLE_RATE as f64;

pub struct LiveScene {
    hub: Arc<Hub>,
    reader: Reader,
    scene: Scene,
    inbox: Inbox,
    pacer: Pacer,
    /// Samples from the end of the latest tick to the playhead.
    playhead: f64,
    last_advance: Option<f64>,
}

/// Audio at 48 kHz that no tick has taken yet, and the changes that travel with it.
struct Inbox {
    resampler: Resampler,
    samples: VecDeque<f32>,
    changes: VecDeque<(u64, Action)>,
    /// The stamps of `samples[0]` and of the resampler's first output.
    front: u64,
    resampler_start: u64,
}

impl LiveScene {
    pub fn new(hub: Arc<Hub>) -> Self {
        Self {
            reader: Reader::new(hub.clone(), RING_FRAMES),
            scene: Scene::new(hub.values.settings()),
            inbox: Inbox::default(),
            pacer: Pacer::default(),
            playhead: 0.0,
            last_advance: None,
            hub,
        }
    }

    /// Runs the ticks that are due at `now`, in seconds on any steady clock.
    pub fn advance(&mut self, now: f64) {
        let Some(before) = self.last_advance.replace(now) else {
            self.scene = Scene::new(self.hub.values.settings());
            return self.reader.listen();
        };
        let had = self.inbox.samples.len();
        self.reader.drain(|item| self.inbox.receive(item));
        let arrived = self.inbox.samples.len() - had;
        if self.reader.watch().take_overrun() {
            // The ring filled while nobody looked, so even its newest audio is old.
            self.inbox.discard(self.inbox.samples.len());
            self.playhead = 0.0;
        }

        let step = self.pacer.step(
            (now - before).max(0.0),
            arrived as f64 / RATE,
            (self.inbox.samples.len() as f64 - self.playhead) / RATE,
            f64::from(self.hub.values.get(Param::Delay)) / 1000.0,
        );
        self.inbox.add_silence((step.silence * RATE).ceil() as usize);
        self.inbox.discard((step.skip * RATE) as usize);
        if self.pacer.has_stopped() {
            self.inbox.changes.clear();
            for param in Param::ALL {
                self.scene.set(param, self.hub.values.get(param));
            }
            if let Some(direction) = self.hub.values.take_dent() {
                self.scene.apply(Action::Dent(direction));
            }
        }

        self.playhead += step.play * RATE;
        while self.playhead >= TICK_SAMPLES as f64 - 1e-3
            && let Some(hop) = self.inbox.next_hop(&mut self.scene)
        {
            self.scene.tick(&hop);
            self.playhead -= TICK_SAMPLES as f64;
        }
        self.scene.forget_all_but(CATCH_UP_TICKS);
    }

    /// Stops listening and frees the mesh, until the next `advance`.
    pub fn rest(&mut self) {
        self.reader.pause();
        (self.inbox, self.pacer) = Default::default();
        (self.playhead, self.last_advance, self.scene.sphere) = (0.0, None, None);
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn look(&self) -> Look {
        self.scene.look(self.playhead / RATE)
    }

    pub fn frame(&mut self) -> Frame<'_> {
        self.scene.frame(self.playhead / RATE)
    }
}

impl Default for Inbox {
    fn default() -> Self {
        Self {
            resampler: Resampler::new(SAMPLE_RATE as f32),
            samples: VecDeque::new(),
            changes: VecDeque::new(),
            front: 0,
            resampler_start: 0,
        }
    }
}

impl Inbox {
    fn receive(&mut self, item: Item) {
        match item {
            Item::Frames(frames) => self.resampler.push(frames, &mut self.samples),
            Item::Event(Event::Start { sample_rate, .. }) => {
                self.resampler = Resampler::new(sample_rate);
                self.resampler_start = self.front + self.samples.len() as u64;
            }
            Item::Event(Event::Set(param, value)) => self.stamp(Action::Set(param, value)),
            Item::Event(Event::Dent(direction)) => self.stamp(Action::Dent(direction)),
            Item::Event(Event::Transport { .. }) => {}
        }
    }

    fn stamp(&mut self, action: Action) {
        self.changes.push_back((self.resampler_start + self.resampler.position(), action));
    }

    fn add_silence(&mut self, count: usize) {
        self.samples.resize(self.samples.len() + count, 0.0);
        self.resampler_start += count as u64;
    }

    /// The changes stay, and take effect with the next tick.
    fn discard(&mut self, count: usize) {
        self.front += self.samples.drain(..count.min(self.samples.len())).len() as u64;
    }

    /// Also applies the changes that fall within the hop.
    fn next_hop(&mut self, scene: &mut Scene) -> Option<Hop> {
        if self.samples.len() < TICK_SAMPLES {
            return None;
        }
        let hop = std::array::from_fn(|index| self.samples[index]);
        self.discard(TICK_SAMPLES);
        while let Some((_, action)) = self.changes.pop_front_if(|change| change.0 < self.front) {
            scene.apply(action);
        }
        Some(hop)
    }
}

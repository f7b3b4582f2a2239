//! Live audio at 48 kHz that no tick has taken yet, and the changes that travel with it.

use super::Scene;
use crate::analysis::{Fold, Hop, Resampler, SAMPLE_RATE, TICK_SAMPLES};
use crate::settings::timeline::Action;
use crate::tap::{Event, Item};
use std::collections::VecDeque;

#[derive(Default)]
pub struct Inbox {
    fold: Fold,
    own: Lane,
    other: Lane,
    /// A host gives silence for a sidechain that nothing feeds.
    has_other: bool,
    changes: VecDeque<(u64, Action)>,
    /// The stamps of the first waiting sample, and of the resamplers' first output.
    front: u64,
    resampler_start: u64,
}

struct Lane {
    resampler: Resampler,
    samples: VecDeque<f32>,
}

impl Default for Lane {
    fn default() -> Self {
        Self { resampler: Resampler::new(SAMPLE_RATE as f32), samples: VecDeque::new() }
    }
}

impl Inbox {
    pub fn len(&self) -> usize {
        self.own.samples.len()
    }

    fn lanes(&mut self) -> [&mut Lane; 2] {
        [&mut self.own, &mut self.other]
    }

    pub fn receive(&mut self, item: Item) {
        match item {
            Item::Frames(frames) => {
                let sides: Vec<_> = frames.iter().map(|&[left, right, _]| [left, right]).collect();
                let mut own = vec![0.0; frames.len()];
                self.fold.mono(&sides, &mut own);
                self.own.resampler.push(own.into_iter(), &mut self.own.samples);
                self.other
                    .resampler
                    .push(frames.iter().map(|frame| frame[2]), &mut self.other.samples);
                self.has_other |= frames.iter().any(|frame| frame[2] != 0.0);
            }
            Item::Event(Event::Start { sample_rate, .. }) => {
                self.lanes()
                    .into_iter()
                    .for_each(|lane| lane.resampler = Resampler::new(sample_rate));
                self.fold = Fold::new(sample_rate);
                self.resampler_start = self.front + self.len() as u64;
            }
            Item::Event(Event::Change(action)) => {
                self.changes
                    .push_back((self.resampler_start + self.own.resampler.position(), action));
            }
            Item::Event(Event::Transport { .. }) => {}
        }
    }

    pub fn add_silence(&mut self, count: usize) {
        self.lanes()
            .into_iter()
            .for_each(|lane| lane.samples.extend(std::iter::repeat_n(0.0, count)));
        self.resampler_start += count as u64;
    }

    /// The changes stay, and take effect with the next tick.
    pub fn discard(&mut self, count: usize) {
        let count = count.min(self.len());
        self.lanes().into_iter().for_each(|lane| _ = lane.samples.drain(..count));
        self.front += count as u64;
    }

    pub fn forget_changes(&mut self) {
        self.changes.clear();
    }

    /// Runs one tick, after the changes that fall within it. False if too little has arrived.
    pub fn tick(&mut self, scene: &mut Scene) -> bool {
        if self.len() < TICK_SAMPLES {
            return false;
        }
        let [own, other]: [Hop; 2] =
            self.lanes().map(|lane| std::array::from_fn(|at| lane.samples[at]));
        self.discard(TICK_SAMPLES);
        while let Some((_, action)) = self.changes.pop_front_if(|change| change.0 < self.front) {
            scene.apply(action);
        }
        scene.tick_beside(&own, self.has_other.then_some(&other));
        true
    }
}

//! Live sound at 48 kHz that no tick has taken yet, and the changes that travel with it.

use super::waiting_voice::{WaitingVoice, has_sound};
use crate::hearing::{Hop, SAMPLE_RATE, TICK_SAMPLES};
use crate::settings::Action;
use crate::tap::{Event, Item, StereoFrame};
use std::collections::VecDeque;

pub struct Inbox {
    /// All hold the same number of samples.
    voices: Vec<WaitingVoice>,
    /// How many of them have had sound. A host gives silence for a sidechain that nothing feeds.
    voices_heard: usize,
    sample_rate: f32,
    /// Each with the number of the sample at which it falls.
    changes: VecDeque<(u64, Action)>,
    /// The numbers of the first waiting sample, and of the resamplers' first output.
    front: u64,
    resampler_start: u64,
}

impl Default for Inbox {
    fn default() -> Self {
        let sample_rate = SAMPLE_RATE as f32;
        Self {
            voices: vec![WaitingVoice::new(sample_rate, VecDeque::new())],
            voices_heard: 1,
            sample_rate,
            changes: VecDeque::new(),
            front: 0,
            resampler_start: 0,
        }
    }
}

impl Inbox {
    pub fn len(&self) -> usize {
        self.voices[0].samples.len()
    }

    pub fn receive(&mut self, item: Item) {
        match item {
            Item::Sound(voices) => self.receive_sound(voices),
            Item::Event(Event::Start { sample_rate, .. }) => self.restart(sample_rate, 0),
            Item::Event(Event::Change(action)) => {
                let position = self.resampler_start + self.voices[0].resampler.position();
                self.changes.push_back((position, action));
            }
            Item::Event(Event::Transport { .. }) => {}
        }
    }

    /// The resamplers start together, so that they give their samples together.
    fn restart(&mut self, sample_rate: f32, least_voices: usize) {
        let (count, waiting) = (self.voices.len().max(least_voices), self.len());
        let kept = self.voices.drain(..).map(|voice| voice.samples);
        let samples = kept.chain(std::iter::repeat_with(|| vec![0.0; waiting].into())).take(count);
        self.voices = samples.map(|samples| WaitingVoice::new(sample_rate, samples)).collect();
        (self.sample_rate, self.resampler_start) = (sample_rate, self.front + waiting as u64);
    }

    fn receive_sound(&mut self, given: &[Vec<StereoFrame>]) {
        if given.len() > self.voices.len() {
            self.restart(self.sample_rate, given.len());
        }
        let last_heard = given.iter().rposition(|frames| has_sound(frames)).unwrap_or(0);
        self.voices_heard = self.voices_heard.max(last_heard + 1);
        for (index, voice) in self.voices.iter_mut().enumerate() {
            voice.receive(given.get(index).map_or(&[], |frames| frames), given[0].len());
        }
    }

    pub fn add_silence(&mut self, count: usize) {
        for voice in &mut self.voices {
            voice.samples.extend(std::iter::repeat_n(0.0, count));
        }
        self.resampler_start += count as u64;
    }

    /// The changes stay, and take effect with the next tick.
    pub fn discard(&mut self, count: usize) {
        let count = count.min(self.len());
        self.voices.iter_mut().for_each(|voice| _ = voice.samples.drain(..count));
        self.front += count as u64;
    }

    /// Lets the changes take effect with the next tick, without waiting for their sound.
    pub fn hurry_changes(&mut self) {
        self.changes.iter_mut().for_each(|(position, _)| *position = 0);
    }

    /// One for each voice that has had sound, or for every voice. A whole tick must be waiting.
    pub fn next_hops(&self, of_every_voice: bool) -> impl Iterator<Item = Hop> {
        let count = if of_every_voice { self.voices.len() } else { self.voices_heard };
        self.voices[..count].iter().map(WaitingVoice::next_hop)
    }

    /// Moves past one tick, and gives the changes that fall within it.
    pub fn pass_tick(&mut self) -> impl Iterator<Item = Action> {
        self.discard(TICK_SAMPLES);
        std::iter::from_fn(|| Some(self.changes.pop_front_if(|change| change.0 < self.front)?.1))
    }
}

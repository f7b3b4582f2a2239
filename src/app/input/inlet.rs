//! Where the first speaker's sound enters the tap, joined by all the other voices.

use super::choices::MOST_VOICES;
use super::follower::Follower;
use crate::tap::{Block, Broadcast, Hub, StereoFrame, Tap, Transport};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const CHUNK: usize = 512;
/// The voices after the first.
const MOST_FURTHER: usize = MOST_VOICES - 1;

/// Carries the voices that are on other devices than the first.
#[derive(Default)]
pub struct Bridge {
    /// How many voices after the first are in use, on any device.
    pub further_voices: AtomicUsize,
    broadcasts: [Arc<Broadcast>; MOST_FURTHER],
}

impl Bridge {
    /// `voice` is never the first.
    pub fn write(&self, voice: usize, samples: &[f32], sample_rate: u32) {
        self.broadcasts[voice - 1].write([samples; 2], sample_rate as f32);
    }
}

pub struct Inlet {
    tap: Tap,
    bridge: Arc<Bridge>,
    followers: [Follower; MOST_FURTHER],
    buffers: Box<[[f32; CHUNK]; MOST_FURTHER]>,
}

impl Inlet {
    pub fn new(hub: &Arc<Hub>, bridge: Arc<Bridge>) -> Self {
        let followers = bridge.broadcasts.each_ref().map(|voice| Follower::new(voice.listener()));
        let buffers = Box::new([[0.0; CHUNK]; MOST_FURTHER]);
        Self { tap: hub.new_tap(MOST_VOICES), bridge, followers, buffers }
    }

    /// At most `CHUNK` samples. It never allocates or waits. `fill` writes a voice and returns true
    /// if that voice is on the same device.
    pub fn write(
        &mut self,
        first: [&[f32]; 2],
        sample_rate: u32,
        mut fill: impl FnMut(usize, &mut [f32]) -> bool,
    ) {
        let (mut voices, count) = ([first; MOST_VOICES], self.bridge.further_voices.load(Relaxed));
        let further = self.buffers.iter_mut().zip(&mut self.followers).take(count);
        for (voice, (buffer, follower)) in (1..).zip(further) {
            let samples = &mut buffer[..first[0].len()];
            if !fill(voice, samples) {
                follower.read(samples, sample_rate);
            }
            voices[voice] = [samples; 2];
        }
        let (sample_rate, transport) = (sample_rate as f32, Transport::Free);
        self.tap.write(Block { voices: &voices[..=count], sample_rate, transport });
    }

    pub fn write_frames(&mut self, frames: &[StereoFrame], rate: u32) {
        for frames in frames.chunks(CHUNK) {
            let channel = |side: usize| -> [f32; CHUNK] {
                std::array::from_fn(|at| frames.get(at).map_or(0.0, |frame| frame[side]))
            };
            let sides = [&channel(0)[..frames.len()], &channel(1)[..frames.len()]];
            self.write(sides, rate, |_, _| false);
        }
    }
}

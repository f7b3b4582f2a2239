//! The newest sound of one voice, for any number of listeners that come and go.
//!
//! The writer never waits for them and overwrites what is old, so its work does not depend on how
//! many they are. With none it writes nothing.

use super::StereoFrame;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};

/// A third of a second at 192 kHz.
const RING_FRAMES: u64 = 1 << 16;

#[derive(Default)]
pub struct Broadcast {
    listeners: AtomicUsize,
    /// The first listener allocates it, and it stays.
    ring: OnceLock<Box<[AtomicU64]>>,
    written: AtomicU64,
    sample_rate: AtomicU32,
}

impl Broadcast {
    /// Never for the audio thread.
    pub fn listener(self: &Arc<Self>) -> Listener {
        self.ring.get_or_init(|| (0..RING_FRAMES).map(|_| AtomicU64::new(0)).collect());
        self.listeners.fetch_add(1, Release);
        Listener(self.clone())
    }

    #[inline]
    pub fn has_listeners(&self) -> bool {
        self.listeners.load(Relaxed) > 0
    }

    /// It never allocates or waits.
    pub fn write(&self, [left, right]: [&[f32]; 2], sample_rate: f32) {
        let Some(ring) = self.ring.get() else { return };
        let mut at = self.written.load(Relaxed);
        for (&left, &right) in left.iter().zip(right) {
            ring[(at % RING_FRAMES) as usize].store(bytemuck::cast([left, right]), Relaxed);
            at += 1;
        }
        self.sample_rate.store(sample_rate.to_bits(), Relaxed);
        self.written.store(at, Release);
    }
}

pub struct Listener(Arc<Broadcast>);

impl Listener {
    /// How many of the newest frames can be read. The rest of the ring is the writer's room.
    pub const KEPT_FRAMES: u64 = RING_FRAMES * 3 / 4;

    pub fn is_of(&self, broadcast: &Arc<Broadcast>) -> bool {
        Arc::ptr_eq(&self.0, broadcast)
    }

    /// The number of the next frame to be written.
    pub fn written(&self) -> u64 {
        self.0.written.load(Acquire)
    }

    /// It is 0 until the first frame.
    pub fn sample_rate(&self) -> f32 {
        f32::from_bits(self.0.sample_rate.load(Relaxed))
    }

    /// From the frame with this number on. Those that are not kept are any sound.
    pub fn frames_from(&self, first: u64) -> impl Iterator<Item = StereoFrame> {
        let ring = self.0.ring.get().map_or(&[][..], |ring| ring);
        let (before, after) = ring.split_at((first % RING_FRAMES) as usize);
        after.iter().chain(before).map(|frame| bytemuck::cast(frame.load(Relaxed)))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.listeners.fetch_sub(1, Relaxed);
    }
}

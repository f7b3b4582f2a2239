//! Where the standalone's sound enters the tap, joined by the other speaker's.

use crate::tap::{Block, Hub, StereoFrame, Tap, Transport};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

pub const CHUNK: usize = 512;
const RING: usize = 1 << 16;
/// How far the reader keeps behind the other device, and the most that it may fall behind.
const LAG_SECONDS: (f64, f64) = (0.05, 0.2);

/// The newest sound of the other speaker, who may be on a device with a clock of its own.
pub struct Bridge {
    samples: Box<[AtomicU32]>,
    written: AtomicU64,
    sample_rate: AtomicU32,
}

impl Default for Bridge {
    fn default() -> Self {
        let samples = (0..RING).map(|_| AtomicU32::new(0)).collect();
        Self { samples, written: AtomicU64::new(0), sample_rate: AtomicU32::new(0) }
    }
}

impl Bridge {
    pub fn write(&self, samples: &[f32], sample_rate: u32) {
        let start = self.written.load(Relaxed);
        for (at, sample) in (start as usize..).zip(samples) {
            self.samples[at % RING].store(sample.to_bits(), Relaxed);
        }
        self.sample_rate.store(sample_rate, Relaxed);
        self.written.store(start + samples.len() as u64, Release);
    }
}

pub struct Inlet {
    tap: Tap,
    bridge: Arc<Bridge>,
    position: f64,
    /// The bridge's count when the reader last lost its place.
    written_at_reset: u64,
}

impl Inlet {
    pub fn new(hub: &Arc<Hub>, bridge: Arc<Bridge>) -> Self {
        let tap = hub.new_tap(2);
        let written_at_reset = bridge.written.load(Acquire);
        Self { tap, bridge, position: f64::INFINITY, written_at_reset }
    }

    /// At most `CHUNK` samples. It never allocates or waits.
    pub fn write(&mut self, left: &[f32], right: &[f32], sample_rate: u32) {
        let mut other = [0.0; CHUNK];
        let other = &mut other[..left.len()];
        self.read_other(other, sample_rate);
        let (sample_rate, transport) = (sample_rate as f32, Transport::Free);
        self.tap.write(Block { voices: &[[left, right], [other; 2]], sample_rate, transport });
    }

    pub fn write_frames(&mut self, frames: &[StereoFrame], rate: u32) {
        for frames in frames.chunks(CHUNK) {
            let channel = |side: usize| -> [f32; CHUNK] {
                std::array::from_fn(|at| frames.get(at).map_or(0.0, |frame| frame[side]))
            };
            let (left, right) = (&channel(0)[..frames.len()], &channel(1)[..frames.len()]);
            self.write(left, right, rate);
        }
    }

    /// Only the other voice's loudness matters, so the nearest sample will do.
    fn read_other(&mut self, out: &mut [f32], sample_rate: u32) {
        let written = self.bridge.written.load(Acquire);
        let other_rate = f64::from(self.bridge.sample_rate.load(Relaxed));
        let step = other_rate / f64::from(sample_rate);
        let needed = step * out.len() as f64;
        if !(needed..needed + LAG_SECONDS.1 * other_rate)
            .contains(&(written as f64 - self.position))
        {
            if std::mem::replace(&mut self.written_at_reset, written) == written {
                return;
            }
            self.position = written as f64 - needed - LAG_SECONDS.0 * other_rate;
        }
        for slot in out {
            *slot =
                f32::from_bits(self.bridge.samples[self.position as usize % RING].load(Relaxed));
            self.position += step;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_at_another_rate_is_heard_without_gaps_and_falls_silent_when_it_stops() {
        let bridge = Arc::<Bridge>::default();
        let mut inlet = Inlet::new(&Arc::default(), bridge.clone());
        let mut read = || {
            let mut out = [0.0; 480];
            inlet.read_other(&mut out, 48_000);
            out
        };
        assert_eq!(read(), [0.0; 480]);
        for _ in 0..500 {
            // A clock that runs one per cent slow.
            bridge.write(&[0.5; 317], 16_000);
            assert_eq!([read(), read()], [[0.5; 480]; 2]);
        }
        assert_eq!((0..30).map(|_| read()).last(), Some([0.0; 480]));
    }
}

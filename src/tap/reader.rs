use super::{CHANNELS, Event, Feed, Flags, Hub, Message, SoundFrame, Stamped};
use crate::analysis::Fold;
use crate::lock;
use rtrb::{Consumer, RingBuffer};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

pub enum Item<'a> {
    Event(Event),
    Frames(&'a [SoundFrame]),
}

/// A reader keeps its place in the tap for as long as the instance lives.
pub struct Reader {
    hub: Arc<Hub>,
    capacity_frames: usize,
    is_lossless: bool,
    flags: Arc<Flags>,
    rings: Option<Rings>,
}

struct Rings {
    tap_number: u64,
    samples: [Consumer<f32>; CHANNELS],
    channels_in_use: usize,
    other_fold: Fold,
    events: Consumer<Stamped>,
    read: u64,
}

/// Tells any thread how a reader is keeping up.
pub struct Watch(Arc<Flags>);

impl Watch {
    /// Whether a block was dropped since the last call.
    pub fn take_overrun(&self) -> bool {
        self.0.overran.swap(false, Relaxed)
    }

    /// Dropped frames that no [`Event::Start`] has told of yet.
    pub fn unreported_frames(&self) -> u64 {
        self.0.lost_frames.load(Relaxed)
    }

    /// A bounce gave up waiting for this reader, and sends it no more.
    pub fn has_timed_out(&self) -> bool {
        self.0.timed_out.load(Relaxed)
    }
}

impl Reader {
    /// Allocates nothing until it first listens.
    pub fn new(hub: Arc<Hub>, capacity_frames: usize) -> Self {
        Self { hub, capacity_frames, is_lossless: false, flags: Arc::default(), rings: None }
    }

    /// A reader that an offline bounce waits for.
    pub fn lossless(hub: Arc<Hub>, capacity_frames: usize) -> Self {
        Self { is_lossless: true, ..Self::new(hub, capacity_frames) }
    }

    pub fn watch(&self) -> Watch {
        Watch(self.flags.clone())
    }

    /// Starts afresh, from the next block.
    pub fn listen(&mut self) {
        self.drain(|_| ());
        self.flags.lost_frames.store(0, Relaxed);
        self.flags.overran.store(false, Relaxed);
        self.flags.timed_out.store(false, Relaxed);
        self.flags.restart.store(true, Relaxed);
        self.flags.listening.store(true, Release);
    }

    /// Spares the audio thread the copy.
    pub fn pause(&mut self) {
        self.flags.listening.store(false, Relaxed);
    }

    /// Hands over all that has arrived, in order.
    pub fn drain(&mut self, visit: impl FnMut(Item)) {
        if let Some(rings) = &mut self.rings {
            rings.drain(visit);
        }
        self.follow_newest_tap();
    }

    fn follow_newest_tap(&mut self) {
        let mut inbox = lock(&self.hub.inbox);
        let tap_number = self.hub.taps_made.load(Relaxed);
        let Some(inbox) = inbox.as_mut() else { return };
        if self.rings.as_ref().is_some_and(|rings| rings.tap_number == tap_number) {
            return;
        }
        let [first, second, third, fourth] =
            [(); CHANNELS].map(|()| RingBuffer::new(self.capacity_frames));
        let (event_writer, events) = RingBuffer::new((self.capacity_frames / 8).max(256));
        let feed = Feed {
            samples: [first.0, second.0, third.0, fourth.0],
            channels_in_use: 0,
            events: event_writer,
            written: 0,
            is_new: true,
            is_lossless: self.is_lossless,
            flags: self.flags.clone(),
        };
        let samples = [first.1, second.1, third.1, fourth.1];
        let other_fold = Fold::default();
        let rings = Rings { tap_number, samples, channels_in_use: 0, other_fold, events, read: 0 };
        self.rings = inbox.push(feed).ok().map(|()| rings);
    }
}

impl Rings {
    fn drain(&mut self, mut visit: impl FnMut(Item)) {
        let end = self.read + self.samples[0].slots() as u64;
        loop {
            let next = self.events.peek().ok().copied().filter(|(stamp, _)| *stamp <= end);
            self.read_until(next.map_or(end, |(stamp, _)| stamp), &mut visit);
            match next {
                Some((_, Message::Event(event))) => {
                    if let Event::Start { sample_rate, .. } = event {
                        self.other_fold = Fold::new(sample_rate);
                    }
                    visit(Item::Event(event));
                }
                Some((_, Message::Channels(count))) => self.channels_in_use = count,
                None => return,
            }
            _ = self.events.pop();
        }
    }

    fn read_until(&mut self, until: u64, visit: &mut impl FnMut(Item)) {
        const CHUNK: usize = 256;
        while self.read < until {
            let (length, mut sides) =
                (CHUNK.min((until - self.read) as usize), [[0.0; CHUNK]; CHANNELS]);
            for (ring, side) in
                self.samples.iter_mut().zip(&mut sides).take(self.channels_in_use).rev()
            {
                _ = ring.pop_entire_slice(&mut side[..length]);
            }
            let [left, right, first, second] = &sides;
            let other_sides: [_; CHUNK] = std::array::from_fn(|at| [first[at], second[at]]);
            let mut other = [0.0; CHUNK];
            self.other_fold.mono(&other_sides[..length], &mut other);
            let frames: [SoundFrame; CHUNK] =
                std::array::from_fn(|at| [left[at], right[at], other[at]]);
            visit(Item::Frames(&frames[..length]));
            self.read += length as u64;
        }
    }
}

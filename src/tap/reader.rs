use super::{
    Event, Feed, Flags, Hub, MOST_MESSAGES_A_BLOCK, Message, Purpose, Stamped, StereoFrame,
};
use crate::lock;
use rtrb::{Consumer, RingBuffer};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

const CHUNK: usize = 256;

pub enum Item<'a> {
    Event(Event),
    /// The same stretch of each voice. There is at least one.
    Sound(&'a [Vec<StereoFrame>]),
}

/// A reader keeps its place in the tap for as long as the instance lives.
pub struct Reader {
    hub: Arc<Hub>,
    purpose: Purpose,
    capacity_frames: usize,
    flags: Arc<Flags>,
    rings: Option<Rings>,
}

struct Rings {
    tap_number: u64,
    samples: Vec<Consumer<f32>>,
    messages: Consumer<Stamped>,
    /// The latest stretch of each voice that is in use.
    voices: Vec<Vec<StereoFrame>>,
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
    /// Allocates nothing until it first listens. A hub has one reader for each purpose.
    pub fn new(hub: Arc<Hub>, purpose: Purpose, capacity_frames: usize) -> Self {
        Self { hub, purpose, capacity_frames, flags: Arc::default(), rings: None }
    }

    pub fn watch(&self) -> Watch {
        Watch(self.flags.clone())
    }

    /// Starts afresh, from the next block.
    pub fn listen(&mut self) {
        self.drain(|_| ());
        self.fetch_changes(|_| ());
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

    /// Changes travel with the sound. While none flows, this fetches those that are waiting for it.
    pub fn fetch_changes(&mut self, mut visit: impl FnMut(Item)) {
        self.hub
            .values
            .send_changes(self.purpose, |action| visit(Item::Event(Event::Change(action))));
    }

    fn follow_newest_tap(&mut self) {
        let Some(tap) = &mut *lock(&self.hub.newest_tap) else { return };
        if self.rings.as_ref().is_some_and(|rings| rings.tap_number == tap.number) {
            return;
        }
        let (sample_writers, samples) =
            (0..2 * tap.most_voices).map(|_| RingBuffer::new(self.capacity_frames)).unzip();
        let (message_writer, messages) =
            RingBuffer::new((self.capacity_frames / 8).max(4 * MOST_MESSAGES_A_BLOCK));
        let feed = Feed {
            purpose: self.purpose,
            samples: sample_writers,
            messages: message_writer,
            voices_in_use: 0,
            written: 0,
            must_start: true,
            flags: self.flags.clone(),
        };
        let rings =
            Rings { tap_number: tap.number, samples, messages, voices: Vec::new(), read: 0 };
        self.rings = tap.new_feeds.push(feed).ok().map(|()| rings);
    }
}

impl Rings {
    fn drain(&mut self, mut visit: impl FnMut(Item)) {
        let end = self.read + self.samples[0].slots() as u64;
        loop {
            let next = self.messages.peek().ok().copied().filter(|(stamp, _)| *stamp <= end);
            self.read_until(next.map_or(end, |(stamp, _)| stamp), &mut visit);
            match next {
                Some((_, Message::Event(event))) => visit(Item::Event(event)),
                Some((_, Message::Voices(count))) => self.voices.resize(count, Vec::new()),
                None => return,
            }
            _ = self.messages.pop();
        }
    }

    fn read_until(&mut self, until: u64, visit: &mut impl FnMut(Item)) {
        while self.read < until {
            let (length, mut sides) = (CHUNK.min((until - self.read) as usize), [[0.0; CHUNK]; 2]);
            for (rings, voice) in self.samples.chunks_mut(2).zip(&mut self.voices).rev() {
                for (ring, side) in rings.iter_mut().zip(&mut sides).rev() {
                    _ = ring.pop_entire_slice(&mut side[..length]);
                }
                voice.clear();
                voice.extend((0..length).map(|at| [sides[0][at], sides[1][at]]));
            }
            visit(Item::Sound(&self.voices));
            self.read += length as u64;
        }
    }
}

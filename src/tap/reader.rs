use super::{Event, Feed, Flags, Hub, Stamped, StereoFrame, lock};
use rtrb::{Consumer, RingBuffer};
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub enum Item<'a> {
    Event(Event),
    Frames(&'a [StereoFrame]),
}

/// A reader keeps its place in the tap for as long as the instance lives.
pub struct Reader {
    hub: Arc<Hub>,
    capacity_frames: usize,
    rings: Option<Rings>,
}

struct Rings {
    tap_number: u64,
    frames: Consumer<StereoFrame>,
    events: Consumer<Stamped>,
    read: u64,
    flags: Arc<Flags>,
}

impl Reader {
    /// Allocates nothing until the first `drain`.
    pub fn new(hub: Arc<Hub>, capacity_frames: usize) -> Self {
        Self { hub, capacity_frames, rings: None }
    }

    /// Hands over all that has arrived, in order. Starts listening if it was not.
    pub fn drain(&mut self, visit: impl FnMut(Item)) {
        self.follow_newest_tap();
        let Some(rings) = &mut self.rings else { return };
        if rings.flags.listening.load(Ordering::Relaxed) {
            rings.drain(visit);
        } else {
            rings.drain(|_| ());
            rings.flags.dropped_frames.store(0, Ordering::Relaxed);
            rings.flags.restart.store(true, Ordering::Relaxed);
            rings.flags.listening.store(true, Ordering::Release);
        }
    }

    /// Spares the audio thread the copy until the next `drain`.
    pub fn pause(&mut self) {
        if let Some(rings) = &self.rings {
            rings.flags.listening.store(false, Ordering::Relaxed);
        }
    }

    pub fn take_dropped_frames(&mut self) -> u64 {
        self.rings.as_ref().map_or(0, |rings| rings.flags.dropped_frames.swap(0, Ordering::Relaxed))
    }

    fn follow_newest_tap(&mut self) {
        let mut inbox = lock(&self.hub.inbox);
        let tap_number = self.hub.taps_made.load(Ordering::Relaxed);
        let Some(inbox) = inbox.as_mut() else { return };
        if self.rings.as_ref().is_some_and(|rings| rings.tap_number == tap_number) {
            return;
        }
        let (frame_writer, frames) = RingBuffer::new(self.capacity_frames);
        let (event_writer, events) = RingBuffer::new((self.capacity_frames / 8).max(256));
        let flags = Arc::<Flags>::default();
        let feed =
            Feed { frames: frame_writer, events: event_writer, written: 0, flags: flags.clone() };
        self.rings =
            inbox.push(feed).ok().map(|()| Rings { tap_number, frames, events, read: 0, flags });
    }
}

impl Rings {
    fn drain(&mut self, mut visit: impl FnMut(Item)) {
        let end = self.read + self.frames.slots() as u64;
        loop {
            let next_event = self.events.peek().ok().copied().filter(|(stamp, _)| *stamp <= end);
            let until = next_event.map_or(end, |(stamp, _)| stamp);
            if let Ok(chunk) = self.frames.read_chunk((until - self.read) as usize) {
                let (head, tail) = chunk.as_slices();
                for part in [head, tail].into_iter().filter(|part| !part.is_empty()) {
                    visit(Item::Frames(part));
                }
                chunk.commit_all();
                self.read = until;
            }
            let Some((_, event)) = next_event else { return };
            _ = self.events.pop();
            visit(Item::Event(event));
        }
    }
}

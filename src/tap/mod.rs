//! The lock-free path from the audio thread to its readers.
//!
//! - [`Tap::write`] never allocates, frees or locks. With no reader it only checks flags.
//! - It never waits in real time. Offline, it waits a bounded time for a lossless reader.
//! - Each reader has its own rings, allocated on its own thread and handed to the audio thread.
//! - When a ring is full, blocks are dropped and counted. Once there is room the stream begins
//!   again with [`Event::Start`] and every parameter's value.
//! - A new [`Tap`] replaces the old one, and readers follow it.

mod reader;
mod transport;
mod values;
mod writer;

pub use reader::{Item, Reader, Watch};
pub use transport::{POSITION_TOLERANCE, Transport as Clock};
pub use values::Values;
pub use writer::{Block, Tap};

use crate::lock;
use crate::settings::timeline::Action;
use crate::settings::{Param, PresetBackgrounds};
use rtrb::{Producer, RingBuffer};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

/// Left, right, and the other speaker. A mono source fills the first two.
pub type SoundFrame = [f32; 3];

const MAX_READERS: usize = 2;
/// Left and right, then the other speaker's. Each has a ring, so that writing is a plain copy.
/// Both ends come to the first ring last, so its count of slots holds for all.
const CHANNELS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The frames that follow do not continue those before.
    Start {
        sample_rate: f32,
        lost_frames: u64,
    },
    /// Sent when the transport starts, stops or jumps. `None` means stopped.
    Transport {
        position: Option<i64>,
    },
    Change(Action),
}

#[derive(Clone, Copy)]
enum Message {
    Event(Event),
    /// How many of the rings carry the frames that follow.
    Channels(usize),
}

/// A message, and the count of frames that precede it.
type Stamped = (u64, Message);

/// What the two ends of a feed tell each other outside the rings.
#[derive(Default)]
struct Flags {
    listening: AtomicBool,
    restart: AtomicBool,
    overran: AtomicBool,
    timed_out: AtomicBool,
    lost_frames: AtomicU64,
}

/// The writing end of one reader's rings.
struct Feed {
    samples: [Producer<f32>; CHANNELS],
    channels_in_use: usize,
    events: Producer<Stamped>,
    written: u64,
    is_new: bool,
    is_lossless: bool,
    flags: Arc<Flags>,
}

/// Where an audio source and its readers meet. There is one for each instance.
#[derive(Default)]
pub struct Hub {
    pub values: Values,
    /// Not for the audio thread.
    pub backgrounds: Mutex<PresetBackgrounds>,
    inbox: Mutex<Option<Producer<Feed>>>,
    taps_made: AtomicU64,
}

impl Hub {
    /// Shows a preset's look, behind which a background of the user's own stays.
    pub fn show_look(&self, look: impl IntoIterator<Item = (Param, f32)>) {
        let changes = lock(&self.backgrounds).spare_the_users(look, &self.values.settings());
        changes.into_iter().for_each(|(param, value)| self.values.set(param, value));
    }

    pub fn new_tap(self: &Arc<Self>) -> Tap {
        let (sender, receiver) = RingBuffer::new(MAX_READERS);
        let mut inbox = lock(&self.inbox);
        *inbox = Some(sender);
        self.taps_made.fetch_add(1, Ordering::Relaxed);
        Tap::new(self.clone(), receiver)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(tap: &mut Tap, samples: &[f32], position: Option<i64>) {
        tap.write(Block {
            left: samples,
            right: samples,
            other: [&[]; 2],
            sample_rate: 48_000.0,
            clock: position.map_or(Clock::Free, Clock::At),
        });
    }

    /// Each event with the count of frames before it, and the left channel.
    fn drain(reader: &mut Reader) -> (Vec<(usize, Event)>, Vec<f32>) {
        let (mut events, mut left) = (Vec::new(), Vec::new());
        reader.drain(|item| match item {
            Item::Event(event) => events.push((left.len(), event)),
            Item::Frames(frames) => left.extend(frames.iter().map(|frame| frame[0])),
        });
        (events, left)
    }

    fn listening(capacity: usize) -> (Arc<Hub>, Tap, Reader) {
        let hub = Arc::<Hub>::default();
        let tap = hub.new_tap();
        let mut reader = Reader::new(hub.clone(), capacity);
        reader.listen();
        (hub, tap, reader)
    }

    #[test]
    fn changes_and_jumps_are_stamped_with_their_sample() {
        let (hub, mut tap, mut reader) = listening(64);
        write(&mut tap, &[1.0; 3], Some(100));
        assert_eq!(drain(&mut reader).0.len(), 3 + Param::COUNT);
        write(&mut tap, &[2.0; 5], Some(103));
        hub.values.set(Param::Glow, 2.0);
        write(&mut tap, &[3.0; 2], Some(108));
        write(&mut tap, &[4.0; 1], Some(0));
        let (events, left) = drain(&mut reader);
        let jump = Event::Transport { position: Some(0) };
        assert_eq!(events, [(5, Event::Change(Action::Set(Param::Glow, 2.0))), (7, jump)]);
        assert_eq!(left, [2.0, 2.0, 2.0, 2.0, 2.0, 3.0, 3.0, 4.0]);
    }

    #[test]
    fn an_overrun_is_counted_and_loses_no_change() {
        let (hub, mut tap, mut reader) = listening(8);
        write(&mut tap, &[1.0; 6], None);
        hub.values.set(Param::Glow, 2.0);
        write(&mut tap, &[2.0; 6], None);
        assert_eq!(drain(&mut reader).1, [1.0; 6]);
        assert!(reader.watch().take_overrun());
        write(&mut tap, &[3.0; 6], None);
        let (events, left) = drain(&mut reader);
        assert_eq!(events[0], (0, Event::Start { sample_rate: 48_000.0, lost_frames: 6 }));
        assert!(events.contains(&(0, Event::Change(Action::Set(Param::Glow, 2.0)))));
        assert_eq!(left, [3.0; 6]);
    }

    #[test]
    fn the_other_speaker_may_come_and_go_between_any_two_blocks() {
        let ((_hub, mut tap, mut reader), mut rng) =
            (listening(1500), fastrand::Rng::with_seed(15));
        let (mut sent, mut heard) = (Vec::new(), Vec::new());
        for block in 0..200 {
            let length = rng.usize(..700);
            let [left, right, other] =
                [(); 3].map(|()| Vec::from_iter((0..length).map(|_| rng.f32())));
            let other = if rng.bool() { &other[..] } else { &[] };
            sent.extend(
                (0..length).map(|at| [left[at], right[at], *other.get(at).unwrap_or(&0.0)]),
            );
            let (sample_rate, clock) = (48_000.0, Clock::Free);
            tap.write(Block { left: &left, right: &right, other: [other; 2], sample_rate, clock });
            if block % 2 == 1 {
                reader.drain(|item| {
                    if let Item::Frames(frames) = item {
                        heard.extend_from_slice(frames);
                    }
                });
            }
        }
        assert!(sent == heard);
    }

    #[test]
    fn a_paused_reader_gets_nothing_and_a_reader_follows_a_new_tap() {
        let (hub, mut tap, mut reader) = listening(8);
        reader.pause();
        write(&mut tap, &[1.0], None);
        assert!(drain(&mut reader).1.is_empty());
        let mut tap = hub.new_tap();
        reader.listen();
        write(&mut tap, &[2.0], None);
        assert_eq!(drain(&mut reader).1, [2.0]);
    }
}

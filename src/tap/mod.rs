//! The lock-free path from the audio thread to its readers.
//!
//! - [`Tap::write`] never allocates, frees or locks. With no reader it only checks flags.
//! - It never waits in real time. Offline, it waits a bounded time for a take's reader.
//! - Each reader has its own rings, allocated on its own thread and handed to the audio thread.
//! - When a ring is full, blocks are dropped and counted. Once there is room the stream begins
//!   again with [`Event::Start`] and every parameter's value.
//! - A change reaches each reader once, as an [`Event::Change`].
//! - A new [`Tap`] replaces the old one, and readers follow it.
//! - Other instances hear the first voice through the hub's [`Broadcast`].

mod broadcast;
mod reader;
mod transport;
mod unsent;
mod values;
mod writer;

pub use broadcast::{Broadcast, Listener};
pub use reader::{Item, Reader, Watch};
pub use transport::{POSITION_TOLERANCE, Transport};
pub use values::Values;
pub use writer::{Block, Tap};

use crate::lock;
use crate::settings::{Action, Param};
use crate::store::PresetBackgrounds;
use rtrb::{Producer, RingBuffer};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

/// Left and right. A mono source fills both.
pub type StereoFrame = [f32; 2];

/// Every change, a start, a jump and a count of voices.
const MOST_MESSAGES_A_BLOCK: usize = unsent::MOST_CHANGES + 3;

/// What a reader is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Picture,
    /// An offline bounce waits for this reader, so that it loses nothing.
    Take,
}

impl Purpose {
    const COUNT: usize = 2;
}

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
    /// How many voices the frames that follow have.
    Voices(usize),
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
    purpose: Purpose,
    /// One for each side of each voice, so that writing is a plain copy. Both ends come to the first
    /// ring last, so its count of slots holds for all.
    samples: Vec<Producer<f32>>,
    messages: Producer<Stamped>,
    voices_in_use: usize,
    written: u64,
    /// The next block does not continue the last one that was written.
    must_start: bool,
    flags: Arc<Flags>,
}

/// Where an audio source and its readers meet. There is one for each instance.
#[derive(Default)]
pub struct Hub {
    pub values: Values,
    /// The first voice, for the instances that take turns with this one.
    pub voice: Arc<Broadcast>,
    /// Not for the audio thread.
    pub backgrounds: Mutex<PresetBackgrounds>,
    newest_tap: Mutex<Option<TapAddress>>,
}

/// How readers reach a tap.
struct TapAddress {
    number: u64,
    most_voices: usize,
    new_feeds: Producer<Feed>,
}

impl Hub {
    /// Shows a preset's look, behind which a background of the user's own stays.
    pub fn show_look(&self, look: impl IntoIterator<Item = (Param, f32)>) {
        let changes = lock(&self.backgrounds).spare_the_users(look, &self.values.settings());
        changes.into_iter().for_each(|(param, value)| self.values.set(param, value));
    }

    pub fn new_tap(self: &Arc<Self>, most_voices: usize) -> Tap {
        let (new_feeds, receiver) = RingBuffer::new(Purpose::COUNT);
        let mut newest = lock(&self.newest_tap);
        let number = newest.as_ref().map_or(0, |tap| tap.number + 1);
        *newest = Some(TapAddress { number, most_voices, new_feeds });
        Tap::new(self.clone(), receiver)
    }
}

#[cfg(test)]
mod tests;

use super::transport::{Placement, Transport, TransportFollower};
use super::{Event, Feed, Hub, MOST_MESSAGES_A_BLOCK, Message, Purpose, Values};
use rtrb::Consumer;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::time::{Duration, Instant};

/// How long a bounce waits for a reader that takes nothing.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Block<'a> {
    /// The left and right of each voice. The first sets the length, and the list ends at one that is
    /// shorter, as an absent sidechain is.
    pub voices: &'a [[&'a [f32]; 2]],
    pub sample_rate: f32,
    pub transport: Transport,
}

impl Block<'_> {
    fn frames(&self) -> usize {
        self.voices.first().map_or(0, |[left, right]| left.len().min(right.len()))
    }
}

/// The audio thread's end.
pub struct Tap {
    /// The host is bouncing, and no listener would hear a wait.
    pub is_offline: bool,
    hub: Arc<Hub>,
    new_feeds: Consumer<Feed>,
    feeds: [Option<Feed>; Purpose::COUNT],
    sample_rate: f32,
    follower: TransportFollower,
}

impl Tap {
    pub(super) fn new(hub: Arc<Hub>, new_feeds: Consumer<Feed>) -> Self {
        let (feeds, follower) = Default::default();
        Self { is_offline: false, hub, new_feeds, feeds, sample_rate: 0.0, follower }
    }

    pub fn write(&mut self, block: Block) {
        let placement = self.follower.place(block.transport, block.frames(), block.sample_rate);
        let has_new_rate =
            std::mem::replace(&mut self.sample_rate, block.sample_rate) != block.sample_rate;
        if self.hub.voice.has_listeners()
            && let Some(&sides) = block.voices.first()
        {
            self.hub.voice.write(sides, block.sample_rate);
        }
        for slot in &mut self.feeds {
            if slot.is_none() {
                *slot = self.new_feeds.pop().ok();
            }
            let Some(feed) = slot else { break };
            if self.is_offline && feed.purpose == Purpose::Take {
                feed.wait_for_room(block.frames());
            }
            feed.must_start |= has_new_rate;
            if feed.flags.listening.load(Acquire) {
                feed.write(&block, placement, &self.hub.values);
            }
        }
    }
}

impl Feed {
    fn wait_for_room(&self, frames: usize) {
        let mut since = None;
        while self.flags.listening.load(Relaxed)
            && (self.samples[0].slots() < frames || self.messages.slots() < MOST_MESSAGES_A_BLOCK)
        {
            if since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                self.flags.timed_out.store(true, Relaxed);
                self.flags.listening.store(false, Relaxed);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn write(&mut self, block: &Block, placement: Placement, values: &Values) {
        let frames = block.frames();
        let is_whole = |sides: &&[&[f32]; 2]| sides.iter().all(|side| side.len() >= frames);
        let voices = block.voices.iter().take_while(is_whole).count().min(self.samples.len() / 2);
        self.must_start |= self.flags.restart.load(Relaxed);
        let has_news = self.must_start
            || placement.has_jumped
            || voices != self.voices_in_use
            || !values.unsent(self.purpose).is_empty();
        let news_fits = !has_news || self.messages.slots() >= MOST_MESSAGES_A_BLOCK;
        if !news_fits || self.samples[0].write_chunk_uninit(frames).is_err() {
            self.must_start = true;
            self.flags.overran.store(true, Relaxed);
            self.flags
                .lost_frames
                .fetch_add(placement.position.map_or(0, |_| frames as u64), Relaxed);
            return;
        }
        // Messages go first: a reader that sees a frame must also see the messages before it.
        if has_news {
            self.announce(block.sample_rate, placement, voices, values);
        }
        let sides = &block.voices.as_flattened()[..2 * voices];
        for (ring, side) in self.samples.iter_mut().zip(sides).rev() {
            _ = ring.push_entire_slice(&side[..frames]);
        }
        self.written += frames as u64;
    }

    #[cold]
    fn announce(&mut self, sample_rate: f32, placement: Placement, voices: usize, values: &Values) {
        if std::mem::replace(&mut self.voices_in_use, voices) != voices {
            _ = self.messages.push((self.written, Message::Voices(voices)));
        }
        let mut send = |event| _ = self.messages.push((self.written, Message::Event(event)));
        let is_starting = std::mem::take(&mut self.must_start);
        if is_starting {
            self.flags.restart.store(false, Relaxed);
            send(Event::Start {
                sample_rate,
                lost_frames: self.flags.lost_frames.swap(0, Relaxed),
            });
            values.unsent(self.purpose).mark_all_that_lasts();
        }
        if is_starting || placement.has_jumped {
            send(Event::Transport { position: placement.position });
        }
        values.send_changes(self.purpose, |action| send(Event::Change(action)));
    }
}

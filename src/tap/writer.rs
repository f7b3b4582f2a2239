use super::transport::{Placement, Transport, TransportFollower};
use super::values::HOLD_BIT;
use super::{CHANNELS, Event, Feed, Hub, MAX_READERS, Message, Values};
use crate::settings::Param;
use crate::settings::timeline::Action;
use glam::Vec3;
use rtrb::Consumer;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::time::{Duration, Instant};

/// How long a bounce waits for a reader that takes nothing.
const PATIENCE: Duration = Duration::from_secs(5);
/// A start, a jump, a dent and a count of channels.
const UNCOUNTED_MESSAGES: usize = 4;

pub struct Block<'a> {
    pub left: &'a [f32],
    pub right: &'a [f32],
    /// The other speaker's left and right. Empty when there is none.
    pub other: [&'a [f32]; 2],
    pub sample_rate: f32,
    pub clock: Transport,
}

/// The audio thread's end.
pub struct Tap {
    /// The host is bouncing, and no listener would hear a wait.
    pub is_offline: bool,
    hub: Arc<Hub>,
    inbox: Consumer<Feed>,
    feeds: [Option<Feed>; MAX_READERS],
    sample_rate: f32,
    follower: TransportFollower,
}

/// What differs from the block before.
#[derive(Clone, Copy)]
struct News {
    restart: bool,
    jumped: bool,
    position: Option<i64>,
    changed: u64,
    dent: Option<Vec3>,
}

impl Tap {
    pub(super) fn new(hub: Arc<Hub>, inbox: Consumer<Feed>) -> Self {
        let feeds = Default::default();
        Self {
            is_offline: false,
            hub,
            inbox,
            feeds,
            sample_rate: 0.0,
            follower: Default::default(),
        }
    }

    pub fn write(&mut self, block: Block) {
        let Placement { position, has_jumped: jumped } =
            self.follower.place(block.clock, block.left.len(), block.sample_rate);
        let (values, restart) = (&self.hub.values, block.sample_rate != self.sample_rate);
        let news = News {
            restart,
            jumped,
            position,
            changed: values.take_changed(),
            dent: values.take_dent(),
        };
        self.sample_rate = block.sample_rate;

        for slot in &mut self.feeds {
            if slot.is_none() {
                *slot = self.inbox.pop().ok();
            }
            let Some(feed) = slot else { break };
            if self.is_offline && feed.is_lossless {
                feed.wait_for_room(block.left.len());
            }
            if feed.flags.listening.load(Acquire) {
                feed.write(&block, news, values);
            }
        }
    }
}

impl Feed {
    fn wait_for_room(&self, frames: usize) {
        const MOST_EVENTS: usize = Param::COUNT + 1 + UNCOUNTED_MESSAGES;
        let mut since = None;
        while self.flags.listening.load(Relaxed)
            && (self.samples[0].slots() < frames || self.events.slots() < MOST_EVENTS)
        {
            if since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                self.flags.timed_out.store(true, Relaxed);
                self.flags.listening.store(false, Relaxed);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn write(&mut self, block: &Block, mut news: News, values: &Values) {
        if news.restart || self.is_new || self.flags.restart.load(Relaxed) {
            news = News { restart: true, jumped: true, changed: 2 * HOLD_BIT - 1, ..news };
        }
        let length = block.left.len().min(block.right.len());
        let has_other = block.other.iter().all(|side| side.len() >= length);
        let channels = if has_other { CHANNELS } else { 2 };
        let is_quiet = news.changed == 0
            && !news.jumped
            && news.dent.is_none()
            && channels == self.channels_in_use;
        let events_fit = is_quiet
            || self.events.slots() >= news.changed.count_ones() as usize + UNCOUNTED_MESSAGES;
        if !events_fit || self.samples[0].write_chunk_uninit(length).is_err() {
            self.flags.restart.store(true, Relaxed);
            self.flags.overran.store(true, Relaxed);
            self.flags.lost_frames.fetch_add(news.position.map_or(0, |_| length as u64), Relaxed);
            return;
        }
        // Events go first: a reader that sees a frame must also see the events before it.
        if !is_quiet {
            self.announce(news, channels, block.sample_rate, values);
        }
        let sides = [block.left, block.right, block.other[0], block.other[1]];
        for (ring, side) in self.samples.iter_mut().zip(sides).take(channels).rev() {
            _ = ring.push_entire_slice(&side[..length]);
        }
        self.written += length as u64;
    }

    #[cold]
    fn announce(&mut self, mut news: News, channels: usize, sample_rate: f32, values: &Values) {
        if std::mem::replace(&mut self.channels_in_use, channels) != channels {
            _ = self.events.push((self.written, Message::Channels(channels)));
        }
        let mut send = |event| _ = self.events.push((self.written, Message::Event(event)));
        if news.restart {
            self.is_new = false;
            self.flags.restart.store(false, Relaxed);
            let lost_frames = self.flags.lost_frames.swap(0, Relaxed);
            send(Event::Start { sample_rate, lost_frames });
        }
        if news.jumped {
            send(Event::Transport { position: news.position });
        }
        while news.changed != 0 {
            let param = Param::ALL.get(news.changed.trailing_zeros() as usize);
            let action = param.map_or(Action::Hold(values.held()), |&param| {
                Action::Set(param, values.get(param))
            });
            send(Event::Change(action));
            news.changed &= news.changed - 1;
        }
        if let Some(direction) = news.dent {
            send(Event::Change(Action::Dent(direction)));
        }
    }
}

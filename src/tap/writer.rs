use super::values::HOLD_BIT;
use super::{Event, Feed, Hub, MAX_READERS, POSITION_TOLERANCE, Values};
use crate::settings::Param;
use crate::settings::timeline::Action;
use glam::Vec3;
use rtrb::Consumer;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::time::{Duration, Instant};

/// How long a bounce waits for a reader that takes nothing.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Block<'a> {
    pub left: &'a [f32],
    pub right: &'a [f32],
    /// The other speaker's left and right. Empty when there is none.
    pub other: [&'a [f32]; 2],
    pub sample_rate: f32,
    pub clock: Clock,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    Stopped,
    /// The first sample's place on the host's timeline.
    At(i64),
    /// The source has no timeline, so its samples are counted from the first.
    Free,
}

/// The audio thread's end.
pub struct Tap {
    /// The host is bouncing, and no listener would hear a wait.
    pub is_offline: bool,
    hub: Arc<Hub>,
    inbox: Consumer<Feed>,
    feeds: [Option<Feed>; MAX_READERS],
    sample_rate: f32,
    expected_position: Option<i64>,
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
        Self { is_offline: false, hub, inbox, feeds, sample_rate: 0.0, expected_position: None }
    }

    pub fn write(&mut self, block: Block) {
        let position = match block.clock {
            Clock::Stopped => None,
            Clock::At(position) => Some(position),
            Clock::Free => self.expected_position.or(Some(0)),
        };
        let jumped = match (position, self.expected_position) {
            (Some(position), Some(expected)) => position.abs_diff(expected) > POSITION_TOLERANCE,
            (position, expected) => position != expected,
        };
        let (values, restart) = (&self.hub.values, block.sample_rate != self.sample_rate);
        let news = News {
            restart,
            jumped,
            position,
            changed: values.take_changed(),
            dent: values.take_dent(),
        };
        self.sample_rate = block.sample_rate;
        self.expected_position = position.map(|at| at.wrapping_add(block.left.len() as i64));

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
        const MOST_EVENTS: usize = Param::COUNT + 4;
        let mut since = None;
        while self.flags.listening.load(Relaxed)
            && (self.frames.slots() < frames || self.events.slots() < MOST_EVENTS)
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
        let is_quiet = news.changed == 0 && !news.jumped && news.dent.is_none();
        let events_fit = is_quiet || self.events.slots() >= news.changed.count_ones() as usize + 3;
        let Some(mut chunk) = self.frames.write_chunk_uninit(length).ok().filter(|_| events_fit)
        else {
            self.flags.restart.store(true, Relaxed);
            self.flags.overran.store(true, Relaxed);
            self.flags.lost_frames.fetch_add(news.position.map_or(0, |_| length as u64), Relaxed);
            return;
        };

        // Events go first: a reader that sees a frame must also see the events before it.
        let mut send = |event| _ = self.events.push((self.written, event));
        if news.restart {
            self.is_new = false;
            self.flags.restart.store(false, Relaxed);
            let lost_frames = self.flags.lost_frames.swap(0, Relaxed);
            send(Event::Start { sample_rate: block.sample_rate, lost_frames });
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

        let (head, tail) = chunk.as_mut_slices();
        let split = head.len();
        for (part, start) in [(head, 0), (tail, split)] {
            let channels = block.left[start..].iter().zip(&block.right[start..]);
            let slots = part.iter_mut().zip(channels);
            if let [first, second] = block.other
                && first.len().min(second.len()) >= length
            {
                for ((slot, (&left, &right)), (first, second)) in
                    slots.zip(first[start..].iter().zip(&second[start..]))
                {
                    slot.write([left, right, 0.5 * first + 0.5 * second]);
                }
            } else {
                slots.for_each(|(slot, (&left, &right))| _ = slot.write([left, right, 0.0]));
            }
        }
        // SAFETY: the channels hold at least `length` samples, so the loop filled every slot.
        unsafe { chunk.commit_all() };
        self.written += length as u64;
    }
}

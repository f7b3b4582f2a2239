use super::{Event, Feed, Hub, MAX_READERS, Values};
use crate::settings::Param;
use rtrb::Consumer;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub struct Block<'a> {
    pub left: &'a [f32],
    pub right: &'a [f32],
    pub sample_rate: f32,
    /// The first sample's place on the host's timeline, while its transport runs.
    pub position: Option<i64>,
}

/// The audio thread's end.
pub struct Tap {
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
    changed: u64,
}

const ALL_NEW: News = News { restart: true, jumped: true, changed: (1 << Param::COUNT) - 1 };

impl Tap {
    pub(super) fn new(hub: Arc<Hub>, inbox: Consumer<Feed>) -> Self {
        Self { hub, inbox, feeds: Default::default(), sample_rate: 0.0, expected_position: None }
    }

    pub fn write(&mut self, block: Block) {
        let jumped = match (block.position, self.expected_position) {
            // A position that the host gives in seconds may round either way.
            (Some(position), Some(expected)) => position.abs_diff(expected) > 1,
            (position, expected) => position != expected,
        };
        let changed = self.hub.values.take_changed();
        let same_rate = block.sample_rate == self.sample_rate;
        let news = if same_rate { News { restart: false, jumped, changed } } else { ALL_NEW };
        self.sample_rate = block.sample_rate;
        self.expected_position = block.position.map(|at| at.wrapping_add(block.left.len() as i64));

        for slot in &mut self.feeds {
            if slot.is_none() {
                *slot = self.inbox.pop().ok();
            }
            let Some(feed) = slot else { break };
            if feed.flags.listening.load(Ordering::Acquire) {
                feed.write(&block, news, &self.hub.values);
            }
        }
    }
}

impl Feed {
    fn write(&mut self, block: &Block, news: News, values: &Values) {
        let news = if self.flags.restart.load(Ordering::Relaxed) { ALL_NEW } else { news };
        let length = block.left.len().min(block.right.len());
        let event_count = news.changed.count_ones() + news.restart as u32 + news.jumped as u32;
        let events_fit = event_count == 0 || self.events.slots() >= event_count as usize;
        let Some(mut chunk) = self.frames.write_chunk_uninit(length).ok().filter(|_| events_fit)
        else {
            self.flags.restart.store(true, Ordering::Relaxed);
            self.flags.dropped_frames.fetch_add(length as u64, Ordering::Relaxed);
            return;
        };

        // Events go first: a reader that sees a frame must also see the events before it.
        let mut send = |event| _ = self.events.push((self.written, event));
        if news.restart {
            self.flags.restart.store(false, Ordering::Relaxed);
            send(Event::Start { sample_rate: block.sample_rate });
        }
        if news.jumped {
            send(Event::Transport { position: block.position });
        }
        let mut changed = news.changed;
        while changed != 0 {
            let param = Param::ALL[changed.trailing_zeros() as usize];
            send(Event::Set(param, values.get(param)));
            changed &= changed - 1;
        }

        let (head, tail) = chunk.as_mut_slices();
        let split = head.len();
        for (part, start) in [(head, 0), (tail, split)] {
            let channels = block.left[start..].iter().zip(&block.right[start..]);
            for (slot, (&left, &right)) in part.iter_mut().zip(channels) {
                slot.write([left, right]);
            }
        }
        // SAFETY: both channels hold at least `length` samples, so the loop filled every slot.
        unsafe { chunk.commit_all() };
        self.written += length as u64;
    }
}

//! The voices of other instances, kept in step with this instance's own.
//!
//! A host gives every track the same moment at about the same time. So a peer is in step when, on
//! average, as much of its sound is waiting as of ours. Our own sound never waits for a peer.

use super::waiting_voice::{WaitingVoice, has_sound};
use crate::hearing::{Hop, SAMPLE_RATE, TICK_SAMPLES};
use crate::tap::{Broadcast, Listener};
use std::sync::Arc;

/// Each costs an analysis. The first to make a sound are heard.
const MOST_HEARD: usize = 11;
const REVIEW_TICKS: isize = 30;
/// A peer may be a bus that carries our own voice, so it takes the turn only if 6 dB louder.
const PEER_GAIN: f32 = 0.5;
/// A peer that is out of step by fewer samples is left alone.
const TOLERANCE: isize = TICK_SAMPLES as isize / 4;
/// No host's block is this long, so such a surplus is old sound.
const LONGEST_SURPLUS: usize = SAMPLE_RATE / 2;
const SILENCE: Hop = [0.0; TICK_SAMPLES];

#[derive(Default)]
pub struct Peers {
    linked: Vec<Arc<Broadcast>>,
    /// Those that have had no sound yet, and so take no part.
    silent: Vec<Peer>,
    /// Each keeps its place while others come and go, since the turns learn each voice's level.
    heard: Vec<Option<Peer>>,
}

impl Peers {
    pub fn set(&mut self, linked: Vec<Arc<Broadcast>>) {
        let stays = |peer: &Peer| linked.iter().any(|voice| peer.listener.is_of(voice));
        self.silent.retain(stays);
        self.heard.iter_mut().for_each(|place| _ = place.take_if(|peer| !stays(peer)));
        self.linked = linked;
    }

    /// Stops listening, until the next `fetch`.
    pub fn rest(&mut self) {
        (self.silent, self.heard) = Default::default();
    }

    pub fn are_heard(&self) -> bool {
        !self.heard.is_empty()
    }

    /// `own_waiting` counts our own samples, and `has_skipped` says that some were just dropped.
    pub fn fetch(&mut self, own_waiting: usize, has_skipped: bool) {
        for voice in &self.linked {
            let mut known = self.silent.iter().chain(self.heard.iter().flatten());
            if !known.any(|peer| peer.listener.is_of(voice)) {
                self.silent.push(Peer::new(voice.listener()));
            }
        }
        for peer in self.silent.iter_mut().chain(self.heard.iter_mut().flatten()) {
            peer.fetch(own_waiting, has_skipped);
        }
        while let Some(index) = self.silent.iter().position(|peer| peer.has_had_sound) {
            let place = self.heard.iter().position(Option::is_none).unwrap_or(self.heard.len());
            if place == MOST_HEARD {
                break;
            }
            self.heard.resize_with(self.heard.len().max(place + 1), || None);
            self.heard[place] = Some(self.silent.remove(index));
        }
    }

    /// One for each place. `own_waiting` includes the tick that they go with.
    pub fn next_hops(&mut self, own_waiting: usize) -> impl Iterator<Item = Hop> {
        let hop = move |place: &mut Option<Peer>| place.as_mut()?.next_hop(own_waiting);
        self.heard
            .iter_mut()
            .map(hop)
            .map(|hop| hop.unwrap_or(SILENCE).map(|sample| sample * PEER_GAIN))
    }
}

struct Peer {
    listener: Listener,
    read: u64,
    sample_rate: f32,
    voice: WaitingVoice,
    has_had_sound: bool,
    /// A tick found too little, so what comes next has to find its place.
    ran_dry: bool,
    review: Review,
}

/// In samples, over the ticks since the last correction.
#[derive(Default)]
struct Review {
    ticks: isize,
    /// How much more was waiting than of our own sound.
    total_surplus: isize,
    least_left: Option<usize>,
}

impl Peer {
    fn new(listener: Listener) -> Self {
        let sample_rate = SAMPLE_RATE as f32;
        Self {
            read: listener.written(),
            listener,
            sample_rate,
            voice: WaitingVoice::new(sample_rate, Default::default()),
            has_had_sound: false,
            ran_dry: true,
            review: Review::default(),
        }
    }

    fn fetch(&mut self, own_waiting: usize, has_skipped: bool) {
        let written = self.listener.written();
        let first = self.read.max(written.saturating_sub(Listener::KEPT_FRAMES));
        let count = written.saturating_sub(first) as usize;
        let frames = Vec::from_iter(self.listener.frames_from(first).take(count));
        self.read = written;
        self.has_had_sound = self.has_had_sound || has_sound(&frames);
        if self.has_had_sound && count > 0 {
            let sample_rate = self.listener.sample_rate();
            if std::mem::replace(&mut self.sample_rate, sample_rate) != sample_rate {
                self.voice = WaitingVoice::new(sample_rate, Default::default());
            }
            self.voice.receive(&frames, count);
            if std::mem::take(&mut self.ran_dry) {
                self.keep_waiting(self.waiting().max(own_waiting));
            }
        }
        if has_skipped || self.waiting() > own_waiting + LONGEST_SURPLUS {
            self.keep_waiting(own_waiting);
        }
    }

    fn waiting(&self) -> usize {
        self.voice.samples.len()
    }

    /// Drops the oldest samples, or puts silence before them.
    fn keep_waiting(&mut self, count: usize) {
        let samples = &mut self.voice.samples;
        samples.drain(..samples.len().saturating_sub(count));
        (samples.len()..count).for_each(|_| samples.push_front(0.0));
        self.review = Review::default();
    }

    fn next_hop(&mut self, own_waiting: usize) -> Option<Hop> {
        let Some(left) = self.waiting().checked_sub(TICK_SAMPLES) else {
            self.ran_dry = true;
            return None;
        };
        let hop = self.voice.next_hop();
        let review = &mut self.review;
        review.ticks += 1;
        review.total_surplus += self.voice.samples.len() as isize - own_waiting as isize;
        let least_left = *review.least_left.insert(review.least_left.unwrap_or(left).min(left));
        self.voice.samples.drain(..TICK_SAMPLES);
        if review.ticks == REVIEW_TICKS {
            // A peer with longer blocks than ours keeps what it needs to last until its next one.
            let surplus = (review.total_surplus / REVIEW_TICKS).min(least_left as isize);
            let correction = if surplus.abs() > TOLERANCE { surplus } else { 0 };
            self.keep_waiting(left.saturating_add_signed(-correction));
        }
        Some(hop)
    }
}

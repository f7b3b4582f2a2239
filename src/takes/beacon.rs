//! Tells whether two instances in one process belong to one project.
//!
//! No host says so, and a saved id would follow a project into its copies and templates. But all of
//! a project's tracks share one transport. So each audio thread shows its own, and others compare.

use crate::lock;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;

/// Latency and working ahead put one project's tracks less than this apart, in place and in time.
pub const LEEWAY_MS: i64 = 2000;
/// The audio thread reads the clock no more often, unless the transport changes.
const CLOCKED_EVERY_FRAMES: u64 = 2048;
const NO_TIMELINE: i64 = i64::MIN;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
static BEACONS_MADE: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Copy)]
pub struct Playhead {
    pub is_playing: bool,
    pub position_ms: i64,
}

impl Playhead {
    /// One number, so that the two are always read together.
    fn packed(self) -> i64 {
        self.position_ms.clamp(-1 << 60, 1 << 60) * 2 + i64::from(self.is_playing)
    }

    fn unpacked(number: i64) -> Option<Self> {
        (number != NO_TIMELINE)
            .then_some(Self { is_playing: number & 1 == 1, position_ms: number >> 1 })
    }

    fn is_near(self, other: Self) -> bool {
        self.is_playing == other.is_playing && are_near(self.position_ms, other.position_ms)
    }
}

fn are_near(first_ms: i64, second_ms: i64) -> bool {
    first_ms.abs_diff(second_ms) <= LEEWAY_MS as u64
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    InStep,
    /// They have disagreed, and have not been in step since.
    Apart,
    /// Both rest at the start, say, or the host does not run one of them.
    Unknown,
}

/// A stretch in which the transport has not started, stopped or jumped.
struct Run {
    playhead: Playhead,
    first_position_ms: i64,
    began_ms: i64,
    last_seen_ms: i64,
}

impl Run {
    fn compare(&self, other: &Self) -> Relation {
        if !are_near(self.last_seen_ms, other.last_seen_ms) {
            return Relation::Unknown;
        }
        let [own, theirs] = [self.playhead, other.playhead];
        // A fast bounce moves on by seconds between two looks, so its start counts too.
        let began_together = own.is_playing
            && theirs.is_playing
            && are_near(self.began_ms, other.began_ms)
            && are_near(self.first_position_ms, other.first_position_ms);
        let overlap_ms =
            self.last_seen_ms.min(other.last_seen_ms) - self.began_ms.max(other.began_ms);
        match own.is_near(theirs) || began_together {
            true if own.is_playing || !are_near(own.position_ms, 0) => Relation::InStep,
            false if overlap_ms >= LEEWAY_MS => Relation::Apart,
            _ => Relation::Unknown,
        }
    }
}

pub struct Beacon {
    number: u64,
    epoch: Instant,
    playhead: AtomicI64,
    first_position_ms: AtomicI64,
    began_ms: AtomicI64,
    last_seen_ms: AtomicI64,
    unclocked_frames: AtomicU64,
    played_frames: AtomicU64,
    /// The older beacons that this one is apart from. Not for the audio thread.
    strangers: Mutex<BTreeSet<u64>>,
}

impl Default for Beacon {
    fn default() -> Self {
        Self {
            number: BEACONS_MADE.fetch_add(1, Relaxed),
            epoch: *EPOCH,
            playhead: NO_TIMELINE.into(),
            first_position_ms: 0.into(),
            began_ms: 0.into(),
            last_seen_ms: 0.into(),
            unclocked_frames: 0.into(),
            played_frames: 0.into(),
            strangers: Mutex::default(),
        }
    }
}

impl Beacon {
    /// For the audio thread alone, once a block. It never locks or allocates.
    pub fn show(&self, playhead: Playhead, frames: usize) {
        self.show_at(playhead, frames as u64, || self.epoch.elapsed().as_millis() as i64);
    }

    /// A reader that sees a new playhead or time also sees that a new run has begun.
    fn show_at(&self, playhead: Playhead, frames: u64, now_ms: impl FnOnce() -> i64) {
        let last = Playhead::unpacked(self.playhead.load(Relaxed));
        let is_new_run = !last.is_some_and(|last| last.is_near(playhead));
        let mut unclocked = self.unclocked_frames.load(Relaxed) + frames;
        if is_new_run || unclocked >= CLOCKED_EVERY_FRAMES {
            let now_ms = now_ms();
            if is_new_run {
                self.first_position_ms.store(playhead.position_ms, Relaxed);
                self.began_ms.store(now_ms, Relaxed);
            }
            self.last_seen_ms.store(now_ms, Release);
            unclocked = 0;
        }
        self.unclocked_frames.store(unclocked, Relaxed);
        if playhead.is_playing {
            self.played_frames.store(self.played_frames() + frames, Relaxed);
        }
        self.playhead.store(playhead.packed(), Release);
    }

    pub fn played_frames(&self) -> u64 {
        self.played_frames.load(Relaxed)
    }

    fn run(&self) -> Option<Run> {
        Some(Run {
            playhead: Playhead::unpacked(self.playhead.load(Acquire))?,
            last_seen_ms: self.last_seen_ms.load(Acquire),
            began_ms: self.began_ms.load(Relaxed),
            first_position_ms: self.first_position_ms.load(Relaxed),
        })
    }

    /// Not for the audio thread.
    pub fn relation_to(&self, other: &Self) -> Relation {
        let (older, newer) = if self.number < other.number { (self, other) } else { (other, self) };
        let runs = self.run().zip(other.run());
        let seen = runs.map_or(Relation::Unknown, |(own, theirs)| own.compare(&theirs));
        let mut strangers = lock(&newer.strangers);
        match seen {
            Relation::InStep => _ = strangers.remove(&older.number),
            Relation::Apart => _ = strangers.insert(older.number),
            Relation::Unknown if strangers.contains(&older.number) => return Relation::Apart,
            Relation::Unknown => {}
        }
        seen
    }
}

#[cfg(test)]
mod tests {
    use super::Relation::*;
    use super::*;
    use std::ops::Range;

    /// From the time in milliseconds to the playhead. `None` is a block that the host leaves out.
    type Host = fn(i64) -> Option<Playhead>;

    fn playing(position_ms: i64) -> Option<Playhead> {
        Some(Playhead { is_playing: true, position_ms })
    }

    fn stopped(position_ms: i64) -> Option<Playhead> {
        Some(Playhead { is_playing: false, position_ms })
    }

    /// Each relation that is seen in this time, between any two blocks.
    fn watch(beacons: &[Beacon; 2], hosts: [Host; 2], time_ms: Range<i64>) -> Vec<Relation> {
        let mut seen = Vec::new();
        for now in time_ms.step_by(50) {
            for (beacon, host) in beacons.iter().zip(hosts) {
                host(now).into_iter().for_each(|at| beacon.show_at(at, 2400, || now));
                seen.push(beacons[0].relation_to(&beacons[1]));
            }
        }
        seen.dedup();
        seen
    }

    #[test]
    fn the_tracks_of_one_project_are_never_apart() {
        let pairs: [[Host; 2]; 6] = [
            // Latency, and a start that reaches one track late.
            [playing, |now| if now < 900 { stopped(0) } else { playing(now - 900) }],
            [|now| playing(now % 3000), |now| playing((now + 200) % 3000)],
            // A bounce, of which one track is a minute ahead when we look.
            [|now| playing(1500 * (now / 50)), |now| playing(1500 * (now / 50).min(60))],
            // A track that the host runs only for a while.
            [playing, |now| playing(now).filter(|_| (4000..7000).contains(&now))],
            [|now| stopped(now / 3000 * 60_000); 2],
            [|_| playing(0); 2],
        ];
        for (index, hosts) in pairs.into_iter().enumerate() {
            let seen = watch(&Default::default(), hosts, 0..20_000);
            assert!(seen.contains(&InStep) && !seen.contains(&Apart), "{index}: {seen:?}");
        }
    }

    #[test]
    fn two_projects_are_apart_once_their_transports_differ_and_stay_so() {
        let pairs: [[Host; 2]; 4] = [
            [playing, |_| stopped(0)],
            [playing, |now| playing(now + 60_000)],
            [playing, |now| if now < 3000 { None } else { playing(now - 3000) }],
            [|_| stopped(0), |_| stopped(60_000)],
        ];
        for hosts in pairs {
            let beacons = Default::default();
            assert_eq!(watch(&beacons, hosts, 0..6000), [Unknown, Apart]);
            assert_eq!(watch(&beacons, [|_| stopped(0); 2], 6000..12_000), [Apart]);
            assert_eq!(watch(&beacons, [playing; 2], 12_000..13_000), [Apart, InStep]);
        }
    }
}

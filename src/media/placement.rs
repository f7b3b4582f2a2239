//! Decides where silence goes between packets, so that the sound keeps to the file's timeline.
//!
//! Timestamps wobble, so a packet counts as late only if all of the next second is late too. No
//! sample is ever dropped: a packet that claims to be early follows the one before it.

use super::packets::Packet;
use std::collections::VecDeque;

const LOOK_AHEAD_SECONDS: f64 = 1.0;
/// The least lateness that is filled. An encoder's delay stays under the first.
const LEAST_LATE_START_SECONDS: f64 = 0.015;
const LEAST_PAUSE_SECONDS: f64 = 0.04;
/// Near the end, too few packets are left to outvote a wobble.
const LEAST_FINAL_PAUSE_SECONDS: f64 = 0.2;
/// A clock that is off by more than these was set anew.
const MOST_EARLY_SECONDS: f64 = 0.5;
const LONGEST_PAUSE_SECONDS: f64 = 6.0 * 3600.0;

/// In a broadcast stream, a longer jump is a splice.
pub const LONGEST_BROADCAST_PAUSE_SECONDS: f64 = 120.0;

/// What a file's timestamps mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Timestamps {
    /// A bare stream has none. Those that ffmpeg makes up go wrong at a change of rate.
    None,
    /// They count from the start of the file.
    File,
    /// They start anywhere, and may jump. The first sample lies at this time.
    Broadcast { start_seconds: f64 },
}

pub struct Placed {
    pub silent_frames: u64,
    pub packet: Packet,
}

pub struct Placement {
    sample_rate: f64,
    clock: Timestamps,
    waiting: VecDeque<Packet>,
    waiting_frames: usize,
    placed_frames: u64,
    /// Added to the file's timestamps.
    offset_seconds: f64,
    previous_stamp: Option<f64>,
    /// The timestamp at which the clock was last set anew.
    reset_stamp: Option<f64>,
}

impl Placement {
    pub fn new(sample_rate: u32, clock: Timestamps) -> Self {
        Self {
            sample_rate: sample_rate.into(),
            clock,
            waiting: VecDeque::new(),
            waiting_frames: 0,
            placed_frames: 0,
            offset_seconds: 0.0,
            previous_stamp: None,
            reset_stamp: None,
        }
    }

    pub fn wants_more(&self) -> bool {
        self.waiting.is_empty()
            || self.clock != Timestamps::None && self.waiting_seconds() < LOOK_AHEAD_SECONDS
    }

    pub fn push(&mut self, packet: Packet) {
        self.waiting_frames += packet.frames();
        self.waiting.push_back(packet);
    }

    pub fn pop(&mut self) -> Option<Placed> {
        let stamp = self.waiting.front()?.seconds;
        let pause_seconds = self.pause_before(stamp);
        let silent_frames = (pause_seconds * self.sample_rate).round() as u64;
        let packet = self.waiting.pop_front()?;
        self.waiting_frames -= packet.frames();
        self.placed_frames += silent_frames + packet.frames() as u64;
        Some(Placed { silent_frames, packet })
    }

    fn waiting_seconds(&self) -> f64 {
        self.waiting_frames as f64 / self.sample_rate
    }

    fn pause_before(&mut self, stamp: f64) -> f64 {
        let previous_stamp = self.previous_stamp.replace(stamp);
        let longest_pause = match self.clock {
            Timestamps::None => return 0.0,
            Timestamps::File => LONGEST_PAUSE_SECONDS,
            Timestamps::Broadcast { start_seconds } => {
                if previous_stamp.is_none() {
                    // ffmpeg may stamp the very first packet by a rate that only comes later.
                    let first_stamp = self.latenesses().nth(1).unwrap_or(stamp);
                    self.offset_seconds = start_seconds - first_stamp;
                    return start_seconds;
                }
                LONGEST_BROADCAST_PAUSE_SECONDS
            }
        };
        // ffmpeg lets no time go back, so after one wild timestamp the clock stands still.
        let is_stuck = previous_stamp == Some(stamp)
            || self.waiting.iter().skip(1).next_back().is_some_and(|last| last.seconds == stamp);
        let least = match previous_stamp {
            None => LEAST_LATE_START_SECONDS,
            _ if self.waiting_seconds() < LOOK_AHEAD_SECONDS / 2.0 => LEAST_FINAL_PAUSE_SECONDS,
            _ => LEAST_PAUSE_SECONDS,
        };
        let own = self.latenesses().next().unwrap_or(0.0);
        let went_back = own < -MOST_EARLY_SECONDS || self.reset_stamp == Some(stamp);
        if went_back || own > longest_pause && !is_stuck {
            (self.offset_seconds, self.reset_stamp) = (self.offset_seconds - own, Some(stamp));
            return 0.0;
        }
        if is_stuck || self.latenesses().any(|lateness| lateness < least) {
            return 0.0;
        }
        self.latenesses().fold(own, f64::min)
    }

    /// For each waiting packet, how much later it is stamped than it would be heard with no pause.
    fn latenesses(&self) -> impl Iterator<Item = f64> {
        self.waiting.iter().scan(self.placed_frames, |frames, packet| {
            let lateness = packet.seconds + self.offset_seconds - *frames as f64 / self.sample_rate;
            *frames += packet.frames() as u64;
            Some(lateness)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pauses, as milliseconds before a packet, among 500 packets of 20 ms that are this late.
    fn pauses(mut late_ms: impl FnMut(i64) -> i64) -> Vec<(usize, u64)> {
        let (mut placement, mut latest) = (Placement::new(1000, Timestamps::File), 0);
        let mut packets = (0..500).map(|index| {
            latest = latest.max(20 * index + late_ms(index));
            Packet { seconds: latest as f64 / 1000.0, channels: 1, samples: vec![0.0; 20] }
        });
        let placed = std::iter::from_fn(|| {
            while placement.wants_more()
                && let Some(packet) = packets.next()
            {
                placement.push(packet);
            }
            placement.pop().map(|placed| placed.silent_frames)
        });
        placed.enumerate().filter(|&(_, silence)| silence > 0).collect()
    }

    #[test]
    fn a_late_start_and_pauses_are_kept() {
        let late = |index| 2000 + i64::from(index >= 100) * 60 + i64::from(index >= 499) * 4000;
        assert_eq!(pauses(late), [(0, 2000), (100, 60), (499, 4000)]);
        let after_a_reset = |index| i64::from(index >= 400) * 300 - i64::from(index >= 200) * 1700;
        assert_eq!(pauses(after_a_reset), [(400, 300)]);
        let lost_packets = pauses(|index| index / 100 * 21);
        assert_eq!(lost_packets, [(200, 42), (400, 42)]);
    }

    #[test]
    fn wobbles_stalls_and_wild_timestamps_add_nothing() {
        let mut rng = fastrand::Rng::with_seed(3);
        assert_eq!(pauses(|_| rng.i64(-30..=30)), []);
        assert_eq!(pauses(|index| if index % 100 == 50 { 400 } else { 0 }), []);
        assert_eq!(pauses(|index| if index == 50 { 3_000_000 } else { 0 }), []);
        assert_eq!(pauses(|index| if index >= 50 { 90_000_000 } else { 0 }), []);
        assert_eq!(pauses(|index| if index >= 200 { -3000 } else { 0 }), []);
    }
}

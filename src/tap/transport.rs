//! Tells a real jump of the playhead from a position that does not keep step with the sound.
//!
//! Audacity never advances its position, varispeed advances it at another rate, and some hosts
//! update it only every few blocks. For all of them the sound's own count of samples takes over.

/// A position that a host gives in seconds or beats may round by this many samples.
pub const POSITION_TOLERANCE: u64 = 16;
/// A position that has kept step for this long is believed when it then departs.
const TRUSTED_AFTER_SECONDS: f32 = 0.5;
/// The fastest varispeed, forward or back.
const FASTEST_SPEED: u64 = 8;
/// How far behind a position may be that is not updated for every block.
const STALE_FRAMES: u64 = 8192;
/// Hosts run a block or two at an old position around a jump. More jumps in a row are noise.
const MOST_JUMPS_IN_A_ROW: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Stopped,
    /// The first sample's place on the host's timeline.
    At(i64),
    /// The source has no timeline, so its samples are counted from the first.
    Free,
}

/// Where a block lies, and whether it fails to continue the one before.
#[derive(Clone, Copy)]
pub struct Placement {
    /// `None` while the transport is stopped.
    pub position: Option<i64>,
    pub has_jumped: bool,
}

#[derive(Default)]
pub struct TransportFollower {
    /// Where the next block lies unless it jumps.
    next_position: Option<i64>,
    /// What the host should report for the next block.
    next_report: i64,
    /// Since the host's report last fell out of step.
    frames_in_step: u64,
    blocks_in_step: u64,
    jumps_in_a_row: u32,
}

impl TransportFollower {
    pub fn place(&mut self, transport: Transport, frames: usize, sample_rate: f32) -> Placement {
        let position = match (transport, self.next_position) {
            (Transport::Stopped, _) => None,
            (Transport::Free, next) => next.or(Some(0)),
            (Transport::At(_), Some(next)) if frames == 0 => Some(next),
            (Transport::At(report), next) => Some(self.follow(report, next, frames, sample_rate)),
        };
        let has_jumped = position != self.next_position;
        self.next_position = position.map(|position| position.wrapping_add(frames as i64));
        Placement { position, has_jumped }
    }

    fn follow(&mut self, report: i64, next: Option<i64>, frames: usize, sample_rate: f32) -> i64 {
        let position = match next {
            Some(next) if report.abs_diff(self.next_report) <= POSITION_TOLERANCE => next,
            _ => {
                let next = next.filter(|_| !self.counts_as_a_jump(report, sample_rate));
                self.jumps_in_a_row *= u32::from(self.next_position.is_some());
                (self.frames_in_step, self.blocks_in_step) = (0, 0);
                next.unwrap_or(report)
            }
        };
        self.next_report = report.wrapping_add(frames as i64);
        self.frames_in_step += frames as u64;
        self.blocks_in_step += 1;
        position
    }

    fn counts_as_a_jump(&mut self, report: i64, sample_rate: f32) -> bool {
        if self.blocks_in_step > 1
            && self.frames_in_step as f32 >= TRUSTED_AFTER_SECONDS * sample_rate
        {
            self.jumps_in_a_row = 1;
            return true;
        }
        let moved = report.wrapping_sub(self.next_report).wrapping_add(self.frames_in_step as i64);
        let catching_up = if moved > 0 { STALE_FRAMES } else { 0 };
        if moved.unsigned_abs() <= FASTEST_SPEED * self.frames_in_step + catching_up {
            self.jumps_in_a_row = 0;
            return false;
        }
        self.jumps_in_a_row = self.jumps_in_a_row.saturating_add(1);
        self.jumps_in_a_row <= MOST_JUMPS_IN_A_ROW
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The blocks, out of 400, at which a new run starts.
    fn jumps(frames: usize, mut report: impl FnMut(i64) -> i64) -> Vec<i64> {
        let mut follower = TransportFollower::default();
        let mut jumps = |&block: &i64| {
            let transport = Transport::At(report(block * frames as i64));
            follower.place(transport, frames, 48_000.0).has_jumped
        };
        (0..400).filter(|block| jumps(block)).collect()
    }

    #[test]
    fn a_position_that_is_stuck_stale_or_at_another_speed_is_one_run() {
        for frames in [32, 512, 8192, 100_000] {
            assert_eq!(jumps(frames, |_| 0), [0], "stuck, {frames}");
            assert_eq!(jumps(frames, |played| played / 4096 * 4096), [0], "stale, {frames}");
            for speed in [-1.0, 0.25, 0.97, 1.01, 1.5, 4.0] {
                let report = |played| 9_000_000 + (played as f64 * speed) as i64;
                assert_eq!(jumps(frames, report), [0], "speed {speed}, {frames}");
            }
        }
    }

    #[test]
    fn a_seek_or_a_loop_starts_a_run_even_at_another_speed() {
        assert_eq!(jumps(480, |played| played % 72_000), [0, 150, 300]);
        assert_eq!(jumps(480, |played| played + 100 * i64::from(played >= 48_000)), [0, 100]);
        assert_eq!(jumps(480, |played| 2 * (played % 72_000)), [0, 150, 300]);
        assert_eq!(
            jumps(480, |played| if played < 960 { 500_000 + played } else { played }),
            [0, 2]
        );
    }

    #[test]
    fn positions_that_are_only_noise_soon_stop_counting() {
        let mut rng = fastrand::Rng::with_seed(21);
        assert_eq!(jumps(512, |_| rng.i64(..)), [0, 1, 2, 3]);
    }
}

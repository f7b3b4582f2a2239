//! How far a render has come, and whether it is still wanted.

use crate::media::Cancel;
use crate::store::timeline::format_time;
use anyhow::Result;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// Shared between a render and whoever watches it.
#[derive(Default)]
pub struct Progress {
    pub cancel: Cancel,
    frames_done: AtomicU64,
    /// Zero when unknown.
    frames_expected: AtomicU64,
    first_frame: OnceLock<Instant>,
}

impl Progress {
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    pub(super) fn check_is_wanted(&self) -> Result<()> {
        self.cancel.check()
    }

    pub(super) fn expect(&self, frames: u64) {
        self.frames_expected.store(frames, Relaxed);
    }

    pub(super) fn count_frame(&self) {
        self.first_frame.get_or_init(Instant::now);
        self.frames_done.fetch_add(1, Relaxed);
    }

    pub(super) fn frames_done(&self) -> u64 {
        self.frames_done.load(Relaxed)
    }

    pub fn fraction(&self) -> f32 {
        match self.frames_expected.load(Relaxed) {
            0 => 0.0,
            expected => (self.frames_done.load(Relaxed) as f32 / expected as f32).min(1.0),
        }
    }

    /// Such as `42%, 31 frames/s, 1:05 left`.
    pub fn summary(&self) -> String {
        let (done, expected) = (self.frames_done.load(Relaxed), self.frames_expected.load(Relaxed));
        let Some(start) = self.first_frame.get().filter(|_| done > 1) else {
            return "Starting".into();
        };
        let speed = (done - 1) as f64 / start.elapsed().as_secs_f64();
        if expected == 0 {
            return format!("{done} frames, {speed:.0} frames/s");
        }
        let left = format_time(expected.saturating_sub(done) as f64 / speed);
        format!("{:.0}%, {speed:.0} frames/s, {left} left", 100.0 * self.fraction())
    }
}

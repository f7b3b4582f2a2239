//! A playhead that runs evenly through audio that arrives in bursts, as close behind it as it can.
//!
//! When it runs out of audio it waits, which is how its delay grows to fit the bursts. When it has
//! had audio to spare for a whole second it runs a little fast, which is how the delay shrinks.
//! All figures are in seconds.

/// Kept in hand against a callback that comes a little late.
const MARGIN: f64 = 0.003;
const REVIEW_PERIOD: f64 = 1.0;
const CATCH_UP_SPEED: f64 = 0.15;
/// A backlog this much longer than a burst is skipped, not played.
const STALL: f64 = 0.2;
/// How long past its usual gap a source may be silent before it counts as stopped.
const PATIENCE: f64 = 0.08;
const LONGEST_BURST: f64 = 0.4;

#[derive(Default)]
pub struct Pacer {
    burst: f64,
    since_arrival: f64,
    since_review: f64,
    least_backlog: f64,
    to_catch_up: f64,
}

#[derive(Debug, Default)]
pub struct Step {
    /// Silence to add, since the source has stopped.
    pub silence: f64,
    pub skip: f64,
    pub play: f64,
}

impl Pacer {
    pub fn has_stopped(&self) -> bool {
        self.since_arrival > 1.25 * self.burst + PATIENCE
    }

    /// `unplayed` counts all audio past the playhead, of which `arrived` is new.
    pub fn step(&mut self, elapsed: f64, arrived: f64, unplayed: f64, delay: f64) -> Step {
        let elapsed = elapsed.min(STALL);
        self.burst = (self.burst * (1.0 - 0.1 * elapsed)).max(arrived.min(LONGEST_BURST));
        self.since_arrival = if arrived > 0.0 { 0.0 } else { self.since_arrival + elapsed };
        let mut backlog = unplayed - delay;

        let mut step = Step::default();
        if self.has_stopped() {
            step.silence = (elapsed - backlog).max(0.0);
            backlog += step.silence;
        } else if backlog > self.burst + elapsed + STALL {
            step.skip = backlog - elapsed - MARGIN;
            backlog -= step.skip;
            (self.burst, self.to_catch_up) = (0.0, 0.0);
        }
        let hurry = self.to_catch_up.min(CATCH_UP_SPEED * elapsed);
        self.to_catch_up -= hurry;
        step.play = (elapsed + hurry).min(backlog).max(0.0);
        self.review(elapsed, backlog - step.play);
        step
    }

    fn review(&mut self, elapsed: f64, backlog: f64) {
        self.least_backlog = self.least_backlog.min(backlog - self.to_catch_up);
        self.since_review += elapsed;
        if self.since_review >= REVIEW_PERIOD {
            self.to_catch_up = (self.to_catch_up + self.least_backlog - MARGIN).max(0.0);
            (self.since_review, self.least_backlog) = (0.0, f64::INFINITY);
        }
    }
}

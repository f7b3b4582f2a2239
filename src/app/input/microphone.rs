//! One capture stream, kept open: it is watched, and opened again after any failure.

use super::capture::{Capture, Health, Outlet};
use super::choices::{Route, Wanted};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A device that is silent this long has gone, whether or not it said so.
const LOST_AFTER: Duration = Duration::from_millis(1000);
/// A sound server may take this long to wake a device.
const FIRST_SOUND_WITHIN: Duration = Duration::from_millis(3000);
const RETRY_AFTER: Duration = Duration::from_millis(400);
const SILENT: &str = "it stopped sending sound";
const DENIED: &str = "allow Orbvox to use it, under Privacy in the system's settings";

#[derive(Clone)]
pub struct Condition {
    pub wanted: Wanted,
    pub channels_on_offer: u16,
    pub last_heard: Option<Instant>,
    unheard: Vec<Route>,
    problem: Option<String>,
}

impl Condition {
    /// It goes by the clock too, since whoever watches the device may be stuck on it.
    pub fn problem_of(&self, voice: usize) -> Option<String> {
        let is_silent = self.last_heard.is_some_and(|heard| heard.elapsed() > LOST_AFTER);
        let lacking = self.unheard.iter().find(|route| route.voice == voice);
        let lacking =
            lacking.and_then(|route| Some(format!("it has no channel {}", route.channel? + 1)));
        let problem = self.problem.clone().or(is_silent.then(|| SILENT.into()));
        problem.filter(|_| self.wanted.carries(voice)).or(lacking)
    }
}

pub struct Microphone {
    pub condition: Condition,
    open: Option<(Capture, Arc<Health>)>,
    /// While open, when silence counts as loss. Otherwise, when to try again.
    deadline: Option<Instant>,
}

impl Microphone {
    pub fn new(wanted: Wanted) -> Self {
        let (channels_on_offer, last_heard, unheard, problem) = Default::default();
        let condition = Condition { wanted, channels_on_offer, last_heard, unheard, problem };
        Self { condition, open: None, deadline: None }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn keep(&mut self, outlet: impl FnMut() -> Outlet) {
        let now = Instant::now();
        let is_overdue = self.deadline.is_none_or(|deadline| now > deadline);
        let problem = match &self.open {
            Some((_, health)) if health.failed.load(Relaxed) => "it was disconnected".into(),
            Some((_, health)) if health.callbacks.swap(0, Relaxed) > 0 => {
                // Without permission, macOS gives exact silence and no error.
                let is_denied = cfg!(target_os = "macos") && !health.has_had_sound.load(Relaxed);
                self.condition.problem =
                    is_denied.then(|| format!("it is silent. If it is not muted, {DENIED}"));
                self.condition.last_heard = Some(now);
                self.deadline = Some(now + LOST_AFTER);
                return;
            }
            _ if !is_overdue => return,
            Some(_) => SILENT.into(),
            None => {
                let health = Arc::default();
                match Capture::open(&self.condition.wanted, outlet, &health) {
                    Ok(capture) => {
                        self.condition.channels_on_offer = capture.channels_on_offer;
                        self.condition.unheard.clone_from(&capture.unheard);
                        self.open = Some((capture, health));
                        self.deadline = Some(Instant::now() + FIRST_SOUND_WITHIN);
                        return;
                    }
                    Err(error) => match error.downcast_ref().map(cpal::Error::kind) {
                        Some(cpal::ErrorKind::DeviceNotAvailable) => "it is not connected".into(),
                        Some(cpal::ErrorKind::PermissionDenied) => DENIED.into(),
                        _ => error.to_string(),
                    },
                }
            }
        };
        (self.condition.problem, self.open, self.deadline) =
            (Some(problem), None, Some(now + RETRY_AFTER));
    }
}

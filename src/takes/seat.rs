//! An instance's place in its host, which each of its takes notes down.

use super::beacon::Beacon;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::{SystemTime, UNIX_EPOCH};

/// What the host has said about the track.
#[derive(Clone, Default)]
pub struct HostTrack {
    pub name: String,
    /// Its place among the host's tracks.
    pub number: Option<i64>,
}

pub struct Seat {
    pub(super) id: String,
    pub(super) created_at: f64,
    pub track: Mutex<HostTrack>,
    /// There is another instance in this process.
    pub has_company: AtomicBool,
    pub beacon: Beacon,
}

impl Default for Seat {
    fn default() -> Self {
        Self {
            id: new_id(),
            created_at: moment(SystemTime::now()),
            track: Mutex::default(),
            has_company: false.into(),
            beacon: Beacon::default(),
        }
    }
}

pub fn new_id() -> String {
    // The standard library seeds this from the system, so that two hosts never agree.
    format!("{:016x}", RandomState::new().hash_one(()))
}

/// Seconds since 1970, on which all processes agree.
pub fn moment(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

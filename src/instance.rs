//! What one plugin instance, or the standalone, keeps whether or not a window is open.

use crate::export::Job;
use crate::scene::LiveScene;
use crate::takes::Recorder;
use crate::tap::{Hub, lock};
use std::sync::{Arc, Mutex, MutexGuard};

/// The locks are never for the audio thread.
pub struct Instance {
    pub hub: Arc<Hub>,
    pub recorder: Mutex<Recorder>,
    pub export: Mutex<Option<Job>>,
    /// The host's name for the track, which takes are named after.
    pub track: Mutex<String>,
    live: Mutex<LiveScene>,
}

impl Default for Instance {
    fn default() -> Self {
        let hub = Arc::<Hub>::default();
        Self {
            recorder: Mutex::new(Recorder::new(hub.clone())),
            export: Mutex::default(),
            track: Mutex::default(),
            live: Mutex::new(LiveScene::new(hub.clone())),
            hub,
        }
    }
}

impl Instance {
    pub fn live(&self) -> MutexGuard<'_, LiveScene> {
        lock(&self.live)
    }
}

//! What one plugin instance, or the standalone, keeps whether or not a window is open.

use crate::export::Job;
use crate::remote::BrowserSource;
use crate::scene::{Clock, SharedScene};
use crate::takes::Recorder;
use crate::tap::Hub;
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// The locks are never for the audio thread.
pub struct Instance {
    pub hub: Arc<Hub>,
    pub scene: Arc<SharedScene>,
    pub recorder: Mutex<Recorder>,
    pub export: Mutex<Option<Job>>,
    /// The host's name for the track, which takes are named after.
    pub track: Mutex<String>,
    pub page: BrowserSource,
}

impl Default for Instance {
    fn default() -> Self {
        let start = Instant::now();
        Self::with_clock(Box::new(move || start.elapsed().as_secs_f64()))
    }
}

impl Instance {
    pub fn with_clock(clock: Clock) -> Self {
        let hub = Arc::<Hub>::default();
        let scene = Arc::new(SharedScene::new(hub.clone(), clock));
        Self {
            recorder: Mutex::new(Recorder::new(hub.clone())),
            export: Mutex::default(),
            track: Mutex::default(),
            page: BrowserSource::new(scene.clone()),
            scene,
            hub,
        }
    }
}

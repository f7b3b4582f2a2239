use super::LiveScene;
use crate::tap::{Hub, lock};
use std::sync::{Arc, Mutex, MutexGuard};

/// What one plugin instance, or the standalone, keeps whether or not a window is open.
pub struct Instance {
    pub hub: Arc<Hub>,
    live: Mutex<LiveScene>,
}

impl Default for Instance {
    fn default() -> Self {
        let hub = Arc::<Hub>::default();
        Self { live: Mutex::new(LiveScene::new(hub.clone())), hub }
    }
}

impl Instance {
    /// Never for the audio thread.
    pub fn live(&self) -> MutexGuard<'_, LiveScene> {
        lock(&self.live)
    }
}

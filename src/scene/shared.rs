//! One live scene for all who show it: the editor, the stage and browser sources.

use super::LiveScene;
use crate::lock;
use crate::tap::Hub;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

/// Seconds on any steady clock.
pub type Clock = Box<dyn Fn() -> f64 + Send + Sync>;

pub struct SharedScene {
    live: Mutex<LiveScene>,
    clock: Clock,
    viewers: AtomicUsize,
}

impl SharedScene {
    pub fn new(hub: Arc<Hub>, clock: Clock) -> Self {
        Self { live: Mutex::new(LiveScene::new(hub)), clock, viewers: AtomicUsize::new(0) }
    }

    /// Never for the audio thread.
    pub fn live(&self) -> MutexGuard<'_, LiveScene> {
        lock(&self.live)
    }

    pub fn viewer(self: &Arc<Self>) -> Viewer {
        self.viewers.fetch_add(1, Ordering::SeqCst);
        Viewer(self.clone())
    }
}

/// The scene runs while a viewer steps it, and rests once the last has gone.
pub struct Viewer(Arc<SharedScene>);

impl Viewer {
    pub fn advance(&self) -> MutexGuard<'_, LiveScene> {
        let mut live = self.0.live();
        live.advance((self.0.clock)());
        live
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let mut live = self.0.live();
        if self.0.viewers.fetch_sub(1, Ordering::SeqCst) == 1 {
            live.rest();
        }
    }
}

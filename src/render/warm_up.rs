//! Compiles every shader ahead of its first use, so that a change of look never stalls the picture.

use super::Renderer;
use crate::body::BODIES;
use crate::body::sphere::SKINS;
use crate::threads::finish_within;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const WAIT_FOR_A_SHADER: Duration = Duration::from_secs(2);

/// Dropping it waits for at most one shader, and not for long.
pub struct WarmUp {
    cancelled: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl WarmUp {
    pub fn start(renderer: Arc<Renderer>) -> Self {
        let cancelled = Arc::<AtomicBool>::default();
        let is_cancelled = cancelled.clone();
        let thread = thread::Builder::new().name("shader warm-up".into()).spawn(move || {
            let is_wanted = |_: &usize| !is_cancelled.load(Ordering::Relaxed);
            (0..SKINS.len()).take_while(is_wanted).for_each(|skin| _ = renderer.skin(skin));
            (0..BODIES.len()).take_while(is_wanted).for_each(|body| _ = renderer.figure(body));
        });
        Self { cancelled, thread: thread.ok() }
    }
}

impl Drop for WarmUp {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
        self.thread.take().and_then(|thread| finish_within(thread, WAIT_FOR_A_SHADER));
    }
}

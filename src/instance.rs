//! What one plugin instance, or the standalone, keeps whether or not a window is open.

use crate::export::Job;
use crate::lock;
use crate::remote::{DEFAULT_PORT, PageServer};
use crate::scene::{Clock, SharedScene};
use crate::takes::Recorder;
use crate::tap::Hub;
use anyhow::Result;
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
    page: Mutex<(PageChoice, Option<Result<PageServer>>)>,
}

/// What the user asked of the browser source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PageChoice {
    pub is_on: bool,
    pub port: u16,
}

impl Default for PageChoice {
    fn default() -> Self {
        Self { is_on: false, port: DEFAULT_PORT }
    }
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
        Self {
            scene: Arc::new(SharedScene::new(hub.clone(), clock)),
            recorder: Mutex::new(Recorder::new(hub.clone())),
            export: Mutex::default(),
            track: Mutex::default(),
            page: Mutex::default(),
            hub,
        }
    }

    pub fn page_choice(&self) -> PageChoice {
        lock(&self.page).0
    }

    pub fn choose_page(&self, choice: PageChoice) {
        let (chosen, server) = &mut *lock(&self.page);
        if *chosen != choice || matches!(server, Some(Err(_))) {
            (*chosen, *server) = (choice, None);
            *server = choice.is_on.then(|| PageServer::start(choice.port, self.scene.clone()));
        }
    }

    /// While the browser source is on: its address, or why it has none.
    pub fn page_address(&self) -> Option<Result<String, String>> {
        let page = lock(&self.page);
        Some(page.1.as_ref()?.as_ref().map(PageServer::url).map_err(ToString::to_string))
    }
}

//! An instance's browser source: what the user asked of it, and its server while it is on.

use super::{DEFAULT_PORT, PageServer};
use crate::lock;
use crate::scene::SharedScene;
use anyhow::Result;
use std::sync::{Arc, Mutex};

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

pub struct BrowserSource {
    scene: Arc<SharedScene>,
    running: Mutex<(PageChoice, Option<Result<PageServer>>)>,
}

impl BrowserSource {
    pub fn new(scene: Arc<SharedScene>) -> Self {
        Self { scene, running: Mutex::default() }
    }

    pub fn choice(&self) -> PageChoice {
        lock(&self.running).0
    }

    /// Takes up the choice that a project stored.
    pub fn restore(&self, choice: PageChoice) {
        self.choose(choice);
    }

    pub fn choose(&self, choice: PageChoice) {
        let (chosen, server) = &mut *lock(&self.running);
        if *chosen != choice || matches!(server, Some(Err(_))) {
            (*chosen, *server) = (choice, None);
            *server = choice.is_on.then(|| PageServer::start(choice.port, self.scene.clone()));
        }
    }

    /// While it is on: its address, or why it has none.
    pub fn address(&self) -> Option<Result<String, String>> {
        let running = lock(&self.running);
        Some(running.1.as_ref()?.as_ref().map(PageServer::url).map_err(ToString::to_string))
    }
}

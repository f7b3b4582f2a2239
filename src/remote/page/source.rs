//! An instance's browser source: what the user asked of it, and its server while it is on.

use super::{Camera, DEFAULT_PORT, PageServer};
use crate::lock;
use crate::playhead::SharedShow;
use crate::remote::bind_error;
use anyhow::Result;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

const PORTS_TO_TRY: usize = 256;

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
    camera: Arc<Camera>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    asked: PageChoice,
    /// The user named the port in this run, so no other will do.
    is_exact: bool,
    /// The port that stands in for a taken one. It lasts while the source is off, too.
    moved_to: Option<u16>,
    server: Option<Result<PageServer>>,
}

impl State {
    fn choice(&self) -> PageChoice {
        PageChoice { port: self.moved_to.unwrap_or(self.asked.port), ..self.asked }
    }

    fn is_as_asked(&self) -> bool {
        self.server.as_ref().map(Result::is_ok) == self.asked.is_on.then_some(true)
    }

    fn restart(&mut self, camera: &Arc<Camera>) {
        self.server = None;
        let PageChoice { is_on, port } = self.choice();
        let tries = if self.is_exact { 1 } else { PORTS_TO_TRY };
        self.server = is_on.then(|| PageServer::start(listen(port, tries)?, camera.clone()));
        if let Some(Ok(server)) = &self.server {
            self.moved_to = Some(server.address.port()).filter(|&port| port != self.asked.port);
        }
    }
}

/// On the first port that is free, from this one on.
fn listen(port: u16, tries: usize) -> Result<TcpListener> {
    let address = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let ports = (port..=u16::MAX).chain(DEFAULT_PORT..u16::MAX).take(tries);
    let addresses: Vec<_> = ports.map(address).collect();
    TcpListener::bind(&*addresses).map_err(|error| bind_error(address(port), &error))
}

impl BrowserSource {
    pub fn new(show: Arc<SharedShow>) -> Self {
        Self { camera: Arc::new(Camera::new(show)), state: Mutex::default() }
    }

    /// With the port that it really has, which a project stores so that the address lasts.
    pub fn choice(&self) -> PageChoice {
        lock(&self.state).choice()
    }

    /// With the port that was asked for, even if that was taken.
    pub fn asked(&self) -> PageChoice {
        lock(&self.state).asked
    }

    /// Takes up a stored choice. If its port is taken, as by the track that this one is a copy of,
    /// the next free one stands in. The same choice again changes nothing.
    pub fn restore(&self, choice: PageChoice) {
        let mut state = lock(&self.state);
        if ![state.asked.port, state.choice().port].contains(&choice.port) {
            *state = State { asked: choice, ..State::default() };
        }
        state.is_exact = false;
        self.set_switch(&mut state, choice.is_on);
    }

    /// For a port that the user names. If it is taken, `address` says so.
    pub fn insist_on(&self, choice: PageChoice) {
        let mut state = lock(&self.state);
        let server = state.server.take().filter(|_| state.choice().port == choice.port);
        *state = State { asked: choice, is_exact: true, moved_to: None, server };
        self.set_switch(&mut state, choice.is_on);
    }

    pub fn switch(&self, is_on: bool) {
        self.set_switch(&mut lock(&self.state), is_on);
    }

    fn set_switch(&self, state: &mut State, is_on: bool) {
        state.asked.is_on = is_on;
        if !state.is_as_asked() {
            state.restart(&self.camera);
        }
    }

    /// While it is on: its address, or why it has none.
    pub fn address(&self) -> Option<Result<String, String>> {
        let state = lock(&self.state);
        Some(state.server.as_ref()?.as_ref().map(PageServer::url).map_err(ToString::to_string))
    }

    /// Ends its threads for good, and leaves the choice as it is.
    pub fn close(&self) {
        lock(&self.state).server = None;
        self.camera.close();
    }
}

impl Drop for BrowserSource {
    fn drop(&mut self) {
        self.close();
    }
}

//! What the standalone listens to: a microphone, the demo, a file or a pipe, and the other speaker.
//!
//! Opening or closing a device that has gone away may block. That happens on a thread which nothing
//! waits for, so the window never hangs and quitting is always quick.

mod capture;
mod inlet;
mod microphone;
mod picker;
mod playback;
mod speakers;

pub use capture::{Choice, list_devices, quieten_alsa};

use crate::lock;
use crate::tap::Hub;
use capture::{DeviceEntry, Outlets, Wanted};
use inlet::{Bridge, Inlet};
use microphone::{Condition, Microphone};
use playback::Playback;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

const CHECK_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub own: Choice,
    pub other: Option<Choice>,
}

/// What plays in place of the microphone.
#[derive(Clone, Debug, PartialEq)]
pub enum Substitute {
    Demo,
    /// The count tells a file that is dropped again from one that is still playing.
    File(PathBuf, u32),
    Stdin {
        sample_rate: u32,
    },
}

#[derive(Default)]
struct Shared {
    choices: Choices,
    /// What was asked for at the start, and a file that plays over it until it ends.
    substitute: Option<Substitute>,
    file: Option<Substitute>,
    files_played: u32,
    wants_devices: bool,
    devices: Vec<DeviceEntry>,
    conditions: [Condition; 2],
    is_standing_in: bool,
    playback_failure: Option<String>,
}

pub struct Input {
    shared: Arc<Mutex<Shared>>,
}

impl Input {
    pub fn start(hub: Arc<Hub>, choices: Choices, substitute: Option<Substitute>) -> Self {
        let wants_devices = choices != Choices::default();
        let shared = Arc::new(Mutex::new(Shared {
            choices,
            substitute,
            wants_devices,
            ..Shared::default()
        }));
        let watched = Arc::downgrade(&shared);
        _ = thread::Builder::new().name("input".into()).spawn(move || supervise(&watched, &hub));
        Self { shared }
    }

    pub fn choices(&self) -> Choices {
        lock(&self.shared).choices.clone()
    }

    pub fn play(&self, file: &Path) {
        let mut shared = lock(&self.shared);
        shared.files_played += 1;
        shared.file = Some(Substitute::File(file.to_owned(), shared.files_played));
    }

    pub fn take_playback_failure(&self) -> Option<String> {
        lock(&self.shared).playback_failure.take()
    }

    pub fn notice(&self) -> Option<String> {
        let shared = lock(&self.shared);
        match shared.conditions.each_ref().map(Condition::problem) {
            _ if shared.file.is_none() && shared.substitute == Some(Substitute::Demo) => {
                Some("Demo voice".into())
            }
            [Some(problem), _] if shared.is_standing_in => {
                Some(format!("Demo voice. No microphone: {problem}"))
            }
            [Some(problem), _] => Some(format!("Waiting for the microphone: {problem}")),
            [_, Some(problem)] => {
                Some(format!("Waiting for the other speaker's microphone: {problem}"))
            }
            _ => None,
        }
    }
}

fn supervise(shared: &Weak<Mutex<Shared>>, hub: &Arc<Hub>) {
    let bridge = Arc::<Bridge>::default();
    let new_inlet = || Inlet::new(hub, bridge.clone());
    let (mut own, mut other) = (Microphone::default(), Microphone::default());
    let mut playing = None::<(Substitute, Playback)>;
    let mut has_heard_a_microphone = false;
    while let Some(shared) = shared.upgrade() {
        let (choices, substitute) = {
            let shared = lock(&shared);
            (shared.choices.clone(), shared.file.clone().or(shared.substitute.clone()))
        };
        // Many devices can be opened only once, so two channels of one share a stream.
        let shares = |other: &Choice| substitute.is_none() && other.device == choices.own.device;
        let second = choices.other.clone().filter(shares);
        let second_device = choices.other.clone().filter(|other| !shares(other));
        other.keep(second_device.map(|choice| Wanted { choice, second: None }), || Outlets {
            inlet: None,
            bridge: bridge.clone(),
        });
        own.keep(substitute.is_none().then_some(Wanted { choice: choices.own, second }), || {
            playing = None;
            Outlets { inlet: Some(new_inlet()), bridge: bridge.clone() }
        });

        // The demo stands in for a microphone that was never there, not for one that went.
        has_heard_a_microphone |= own.condition.last_heard.is_some();
        let is_standing_in = substitute.is_none() && !own.is_open() && !has_heard_a_microphone;
        let wanted = substitute.or(is_standing_in.then_some(Substitute::Demo));
        playing.take_if(|(what, _)| Some(&*what) != wanted.as_ref());
        playing = playing
            .or_else(|| wanted.map(|what| (what.clone(), Playback::start(what, new_inlet()))));

        let mut state = lock(&shared);
        (state.conditions, state.is_standing_in) =
            ([own.condition.clone(), other.condition.clone()], is_standing_in);
        if let Some((what, playback)) = &mut playing
            && let Some(outcome) = playback.outcome()
        {
            state.file.take_if(|file| file == what);
            state.playback_failure = outcome.err().map(|error| format!("{error:#}"));
        }
        let wants_devices = std::mem::take(&mut state.wants_devices);
        drop(state);
        if wants_devices {
            refresh_devices(&shared);
        }
        thread::sleep(CHECK_EVERY);
    }
}

fn refresh_devices(shared: &Mutex<Shared>) {
    let found = list_devices();
    let Shared { choices, devices, .. } = &mut *lock(shared);
    // A device that we hold may refuse to be opened again for the list.
    let is_held = |id| {
        [Some(&choices.own), choices.other.as_ref()]
            .iter()
            .flatten()
            .any(|choice| choice.device.as_ref() == Some(&id))
    };
    devices.retain(|old| is_held(old.id.clone()) && !found.contains(old));
    devices.extend(found);
}

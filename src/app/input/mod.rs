//! What the standalone listens to: a microphone, the demo, a file or a pipe, and the other voices.
//!
//! Opening or closing a device that has gone away may block. That happens on a thread which nothing
//! waits for, so the window never hangs and quitting is always quick.

mod capture;
mod choices;
pub mod flags;
mod follower;
mod inlet;
mod microphone;
mod picker;
mod playback;
mod speakers;

pub use capture::{list_devices, quieten_alsa};
pub use choices::{Choice, Choices, GuestChoice, parse_name};

use crate::live::Instance;
use crate::lock;
use crate::playhead::SharedShow;
use crate::store::preset::Library;
use crate::tap::Hub;
use capture::{DeviceEntry, Outlet};
use inlet::{Bridge, Inlet};
use microphone::{Condition, Microphone};
use playback::Playback;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

const CHECK_EVERY: Duration = Duration::from_millis(100);

/// What plays in place of the microphone.
#[derive(Clone, Debug, PartialEq)]
pub enum Substitute {
    Demo,
    /// Keeps the other devices heard while the first speaker's is away.
    Silence,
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
    /// The names on offer for a guest's look.
    presets: Vec<String>,
    streams: Vec<Condition>,
    is_standing_in: bool,
    /// For the user, once.
    complaint: Option<String>,
}

pub struct Input {
    shared: Arc<Mutex<Shared>>,
    bridge: Arc<Bridge>,
    show: Arc<SharedShow>,
}

impl Input {
    pub fn start(instance: &Instance, choices: Choices, substitute: Option<Substitute>) -> Self {
        let wants_devices = choices != Choices::default();
        let shared =
            Arc::new(Mutex::new(Shared { substitute, wants_devices, ..Shared::default() }));
        let (watched, hub) = (Arc::downgrade(&shared), instance.hub.clone());
        let input = Self { shared, bridge: Arc::default(), show: instance.show.clone() };
        input.choose(choices);
        let bridge = input.bridge.clone();
        _ = thread::Builder::new()
            .name("input".into())
            .spawn(move || supervise(&watched, &hub, &bridge));
        input
    }

    /// The picture follows at once, and the streams when their devices allow.
    fn choose(&self, choices: Choices) {
        let complain = |error| lock(&self.shared).complaint = Some(format!("{error:#}"));
        self.bridge.further_voices.store(choices.voices().count() - 1, Relaxed);
        self.show.set_lineup(choices.lineup(&Library::of_user(), complain));
        lock(&self.shared).choices = choices;
    }

    pub fn choices(&self) -> Choices {
        lock(&self.shared).choices.clone()
    }

    pub fn play(&self, file: &Path) {
        let mut shared = lock(&self.shared);
        shared.files_played += 1;
        shared.file = Some(Substitute::File(file.to_owned(), shared.files_played));
    }

    pub fn take_complaint(&self) -> Option<String> {
        lock(&self.shared).complaint.take()
    }

    pub fn notice(&self) -> Option<String> {
        let shared = lock(&self.shared);
        let trouble = (0..shared.choices.voices().count()).find_map(|voice| {
            Some((voice, shared.streams.iter().find_map(|stream| stream.problem_of(voice))?))
        });
        let is_demo = shared.file.is_none() && shared.substitute == Some(Substitute::Demo);
        let notice = trouble.map(|(voice, problem)| match voice {
            0 if shared.is_standing_in => format!("Demo voice. No microphone: {problem}"),
            _ => format!("Waiting for {}: {problem}", shared.choices.microphone_of(voice)),
        });
        match notice {
            Some(notice) if is_demo => Some(format!("Demo voice. {notice}")),
            notice => notice.or(is_demo.then(|| "Demo voice".into())),
        }
    }
}

fn supervise(shared: &Weak<Mutex<Shared>>, hub: &Arc<Hub>, bridge: &Arc<Bridge>) {
    let new_inlet = || Inlet::new(hub, bridge.clone());
    let mut microphones = Vec::<Microphone>::new();
    let mut playing = None::<(Substitute, Playback)>;
    let mut has_heard_a_microphone = false;
    while let Some(shared) = shared.upgrade() {
        let (choices, substitute) = {
            let shared = lock(&shared);
            (shared.choices.clone(), shared.file.clone().or(shared.substitute.clone()))
        };
        let mut streams = choices.streams(substitute.is_some());
        microphones.retain(|microphone| streams.contains(&microphone.condition.wanted));
        streams.retain(|new| microphones.iter().all(|old| old.condition.wanted != *new));
        microphones.extend(streams.into_iter().map(Microphone::new));
        let is_first = |microphone: &Microphone| microphone.condition.wanted.carries(0);
        for microphone in &mut microphones {
            if is_first(microphone) {
                microphone.keep(|| {
                    playing = None;
                    Outlet::Inlet(Box::new(new_inlet()))
                });
                has_heard_a_microphone |= microphone.condition.last_heard.is_some();
            } else {
                microphone.keep(|| Outlet::Bridge(bridge.clone()));
            }
        }

        // The demo stands in for a lone microphone that was never there, not for one that went.
        let is_away = microphones.iter().any(|one| is_first(one) && !one.is_open());
        let is_standing_in = is_away && !has_heard_a_microphone && choices.guests.is_empty();
        let wanted = substitute
            .or(is_standing_in.then_some(Substitute::Demo))
            .or((is_away && microphones.len() > 1).then_some(Substitute::Silence));
        playing.take_if(|(what, _)| Some(&*what) != wanted.as_ref());
        playing = playing
            .or_else(|| wanted.map(|what| (what.clone(), Playback::start(what, new_inlet()))));

        let mut state = lock(&shared);
        state.streams = microphones.iter().map(|microphone| microphone.condition.clone()).collect();
        state.is_standing_in = is_standing_in;
        if let Some((what, playback)) = &mut playing
            && let Some(outcome) = playback.outcome()
        {
            state.file.take_if(|file| file == what);
            state.complaint = outcome.err().map(|error| format!("{error:#}"));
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
    let is_held = |id: &str| choices.voices().any(|choice| choice.device.as_deref() == Some(id));
    devices.retain(|old| is_held(&old.id) && !found.contains(old));
    devices.extend(found);
}

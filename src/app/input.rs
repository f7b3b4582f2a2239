//! Keeps the chosen microphone open, and says so when it cannot.
//!
//! Opening or closing a device that has gone away may block. That happens on a thread which nothing
//! waits for, so the window never hangs and quitting is always quick.

use super::capture::{self, Capture, Choice, DeviceEntry, Health};
use super::playback::Playback;
use crate::tap::{Hub, lock};
use egui::{ComboBox, Ui};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

const CHECK_EVERY: Duration = Duration::from_millis(100);
const RETRY_EVERY: Duration = Duration::from_millis(400);
/// A device that is silent this long has gone, whether or not it said so.
const LOST_AFTER: Duration = Duration::from_millis(1000);
/// A sound server may take this long to wake a device.
const FIRST_SOUND_WITHIN: Duration = Duration::from_millis(3000);

#[derive(Default)]
struct Shared {
    choice: Choice,
    wants_demo: bool,
    /// A file plays in place of all else. It is handed over once, and its name stays until it ends.
    file_to_play: Option<PathBuf>,
    playing: Option<String>,
    playback_failure: Option<String>,
    wants_devices: bool,
    devices: Vec<DeviceEntry>,
    channels_on_offer: u16,
    is_playing_demo: bool,
    last_heard: Option<Instant>,
    problem: Option<String>,
}

pub struct Input {
    shared: Arc<Mutex<Shared>>,
}

impl Input {
    pub fn start(hub: Arc<Hub>, choice: Choice, wants_demo: bool) -> Self {
        let wants_devices = choice.device.is_some();
        let shared = Shared { choice, wants_demo, wants_devices, ..Shared::default() };
        let shared = Arc::new(Mutex::new(shared));
        let watched = Arc::downgrade(&shared);
        _ = thread::Builder::new().name("input".into()).spawn(move || supervise(&watched, &hub));
        Self { shared }
    }

    pub fn choice(&self) -> Choice {
        lock(&self.shared).choice.clone()
    }

    pub fn play(&self, file: &Path) {
        let mut shared = lock(&self.shared);
        shared.playing = Some(file.file_name().unwrap_or_default().to_string_lossy().into_owned());
        shared.file_to_play = Some(file.to_owned());
    }

    pub fn take_playback_failure(&self) -> Option<String> {
        lock(&self.shared).playback_failure.take()
    }

    pub fn notice(&self) -> Option<String> {
        let shared = lock(&self.shared);
        let is_lost = shared.last_heard.is_some_and(|heard| heard.elapsed() > LOST_AFTER);
        Some(match &shared.problem {
            _ if shared.playing.is_some() => return None,
            _ if shared.wants_demo => "Demo voice".into(),
            Some(problem) if shared.is_playing_demo => {
                format!("Demo voice. No microphone: {problem}")
            }
            Some(problem) => format!("Waiting for the microphone: {problem}"),
            None if is_lost => "Waiting for the microphone: it stopped sending sound".into(),
            None => return None,
        })
    }

    pub fn picker(&self, ui: &mut Ui) {
        let shared = &mut *lock(&self.shared);
        if let Some(name) = &shared.playing {
            let stop = egui::Button::new(format!("Stop {name}")).truncate();
            if ui.add(stop).on_hover_text("Goes back to the microphone").clicked() {
                shared.playing = None;
            }
            return;
        }
        let mut picked = (shared.wants_demo, shared.choice.device.clone());
        let mut options = vec![((false, None), "Default microphone".to_owned())];
        options
            .extend(shared.devices.iter().map(|d| ((false, Some(d.id.clone())), d.name.clone())));
        options.push(((true, picked.1.clone()), "Demo voice".to_owned()));
        let name = options.iter().find(|(option, _)| *option == picked).map(|(_, name)| name);
        let devices = ComboBox::from_id_salt("device").width(ui.available_width()).truncate();
        let devices =
            devices.selected_text(name.or(picked.1.as_ref()).cloned().unwrap_or_default());
        let devices = devices.show_ui(ui, |ui| {
            for (option, name) in options {
                ui.selectable_value(&mut picked, option, name);
            }
        });
        shared.wants_devices |=
            devices.response.on_hover_text("What the body listens to").clicked();
        if picked.1 != shared.choice.device {
            shared.choice = Choice { device: picked.1, channel: None };
        }
        shared.wants_demo = picked.0;

        let name = |channel: Option<u16>| {
            channel.map_or("All channels".to_owned(), |index| format!("Channel {}", index + 1))
        };
        let channels = ComboBox::from_id_salt("channel").width(ui.available_width());
        let channels = channels.selected_text(name(shared.choice.channel)).show_ui(ui, |ui| {
            for channel in [None].into_iter().chain((0..shared.channels_on_offer).map(Some)) {
                ui.selectable_value(&mut shared.choice.channel, channel, name(channel));
            }
        });
        channels.response.on_hover_text("Which of the device's inputs carries the voice");
    }
}

struct Open {
    _capture: Capture,
    choice: Choice,
    health: Arc<Health>,
    deadline: Instant,
}

fn supervise(shared: &Weak<Mutex<Shared>>, hub: &Arc<Hub>) {
    let (mut open, mut demo) = (None::<Open>, None::<Playback>);
    let mut file = None::<Playback>;
    while let Some(shared) = shared.upgrade() {
        let requested = lock(&shared).file_to_play.take();
        if let Some(path) = requested {
            (open, demo) = (None, None);
            file = Some(Playback::file(hub.new_tap(), path));
        }
        if let Some(outcome) = file.as_mut().and_then(Playback::outcome) {
            let mut shared = lock(&shared);
            shared.playing = shared.playing.take().filter(|_| shared.file_to_play.is_some());
            shared.playback_failure = outcome.err().map(|error| format!("{error:#}"));
        }
        if lock(&shared).playing.is_some() {
            thread::sleep(CHECK_EVERY);
            continue;
        }
        file = None;
        let (choice, wants_demo) = {
            let shared = lock(&shared);
            (shared.choice.clone(), shared.wants_demo)
        };
        open.take_if(|open| wants_demo || open.choice != choice);
        if let Some(problem) = open.as_mut().and_then(|open| open.check(&shared)) {
            lock(&shared).problem = Some(problem.into());
            open = None;
        }
        if open.is_none() && !wants_demo {
            open = Open::try_device(choice, hub, &shared, &mut demo);
        }
        // The demo stands in for a microphone that was never there, not for one that went.
        let needs_demo = wants_demo || open.is_none() && lock(&shared).last_heard.is_none();
        demo = needs_demo.then(|| demo.unwrap_or_else(|| Playback::demo(hub.new_tap())));
        lock(&shared).is_playing_demo = needs_demo;

        if std::mem::take(&mut lock(&shared).wants_devices) {
            let devices = capture::list_devices();
            let mut shared = lock(&shared);
            // A device that we hold may refuse to be opened again for the list.
            let chosen = shared.choice.device.clone();
            shared.devices.retain(|old| Some(&old.id) == chosen.as_ref() && !devices.contains(old));
            shared.devices.extend(devices);
        }
        thread::sleep(if open.is_some() { CHECK_EVERY } else { RETRY_EVERY });
    }
}

impl Open {
    fn try_device(
        choice: Choice,
        hub: &Arc<Hub>,
        shared: &Mutex<Shared>,
        demo: &mut Option<Playback>,
    ) -> Option<Self> {
        let health = Arc::default();
        // A new tap takes the readers from the demo, which then needs a new one itself.
        let new_tap = || {
            *demo = None;
            hub.new_tap()
        };
        match Capture::open(&choice, new_tap, &health) {
            Ok(capture) => {
                lock(shared).channels_on_offer = capture.channels_on_offer;
                let deadline = Instant::now() + FIRST_SOUND_WITHIN;
                Some(Self { _capture: capture, choice, health, deadline })
            }
            Err(error) => {
                let kind = error.downcast_ref().map(cpal::Error::kind);
                let is_absent = kind == Some(cpal::ErrorKind::DeviceNotAvailable);
                let problem =
                    if is_absent { "it is not connected".into() } else { error.to_string() };
                lock(shared).problem = Some(problem);
                None
            }
        }
    }

    /// Returns the problem, if the stream has to be opened again.
    fn check(&mut self, shared: &Mutex<Shared>) -> Option<&'static str> {
        let now = Instant::now();
        if self.health.failed.load(Ordering::Relaxed) {
            return Some("it was disconnected");
        }
        if self.health.callbacks.swap(0, Ordering::Relaxed) > 0 {
            self.deadline = now + LOST_AFTER;
            let mut shared = lock(shared);
            (shared.last_heard, shared.problem) = (Some(now), None);
        }
        (now > self.deadline).then_some("it stopped sending sound")
    }
}

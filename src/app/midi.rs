//! The standalone's MIDI inputs, and the controls for MIDI learn.

use crate::editor::widgets::{heading, labelled_switch, list};
use crate::lock;
use crate::remote::midi::{Controller, Mappings};
use crate::settings::Param;
use crate::store::preset::Library;
use crate::tap::Hub;
use egui::{Align, Button, Layout, Ui};
use midir::{MidiInput, MidiInputConnection};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

const SCAN_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Shared {
    is_on: bool,
    controller: Controller,
    summary: String,
}

#[derive(Clone)]
pub struct Midi {
    shared: Arc<Mutex<Shared>>,
    to_learn: Param,
}

impl Midi {
    pub fn start(hub: Arc<Hub>, is_on: bool, mappings: Mappings) -> Self {
        let shared = Arc::new(Mutex::new(Shared { is_on, ..Shared::default() }));
        lock(&shared).controller.mappings = mappings;
        let watched = Arc::downgrade(&shared);
        _ = std::thread::Builder::new()
            .name("midi".into())
            .spawn(move || keep_connected(&watched, &hub));
        Self { shared, to_learn: Param::Sensitivity }
    }

    pub fn choices(&self) -> (bool, Mappings) {
        let shared = lock(&self.shared);
        (shared.is_on, shared.controller.mappings.clone())
    }

    pub fn controls(&mut self, ui: &mut Ui) {
        let Shared { is_on, controller, summary } = &mut *lock(&self.shared);
        heading(ui, "MIDI");
        let help = "C, D, E and F from middle C hold a state, other notes dent, and programs choose presets";
        *is_on ^= labelled_switch(ui, "MIDI input", help, *is_on);
        if !*is_on {
            return;
        }
        ui.small(&*summary);
        let params = Param::ALL.map(|param| (param, param.spec().name.to_owned()));
        list(ui, "learn", "The parameter to give to a knob", &mut self.to_learn, params.into());
        let is_learning = controller.learning.is_some();
        let learn =
            Button::new(if is_learning { "Move a knob…" } else { "Learn" }).selected(is_learning);
        if ui.add(learn).on_hover_text("The next knob that moves takes this parameter").clicked() {
            controller.learning = (!is_learning).then_some(self.to_learn);
        }
        controller.mappings.0.retain(|number, param| {
            let row = ui.horizontal(|ui| {
                ui.label(format!("CC {number}: {}", param.spec().name));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.button("Forget").clicked()
                })
                .inner
            });
            !row.inner
        });
    }
}

/// Listens to every input, also those that are plugged in later.
fn keep_connected(shared: &Weak<Mutex<Shared>>, hub: &Arc<Hub>) {
    let mut connections = BTreeMap::<String, MidiInputConnection<()>>::new();
    super::input::quieten_alsa();
    let mut scanner = None;
    while let Some(shared) = shared.upgrade() {
        let is_on = lock(&shared).is_on;
        scanner = is_on
            .then(|| scanner.and_then(Result::ok).map_or_else(|| MidiInput::new("Orbvox"), Ok));
        let ports = scanner.iter().flatten().flat_map(MidiInput::ports).collect::<Vec<_>>();
        let before = connections.len();
        connections.retain(|id, _| ports.iter().any(|port| port.id() == *id));
        if connections.len() < before {
            // A keyboard that is unplugged never sends its note-offs.
            lock(&shared).controller.release_notes(&hub.values);
        }
        for port in ports {
            let (shared, hub, presets) = (shared.clone(), hub.clone(), Library::of_user());
            let receive = move |_, message: &[u8], (): &mut ()| {
                lock(&shared).controller.receive(message, &hub, &presets);
            };
            if !connections.contains_key(&port.id()) {
                let connection = MidiInput::new("Orbvox")
                    .ok()
                    .and_then(|input| input.connect(&port, "in", receive, ()).ok());
                connections.extend(connection.map(|connection| (port.id(), connection)));
            }
        }
        lock(&shared).summary = match &scanner {
            Some(Err(error)) => error.to_string(),
            _ => format!("Inputs connected: {}", connections.len()),
        };
        std::thread::sleep(SCAN_EVERY);
    }
}

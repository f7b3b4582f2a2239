//! What the standalone's window shows: the editor, with the inputs, the stage and MIDI.

use super::memory::Memory;
use super::services::Services;
use super::stage::Stage;
use crate::editor::{Editor, Folders, Graphics, Host, MIN_SIZE, StandaloneParts, Tab};
use crate::settings::{Param, Settings};
use crate::tap::Hub;
use egui::Ui;
use std::path::Path;
use std::sync::Arc;
use wgpu::TextureFormat;

/// The editor's way to the parameters. Flags, OSC and MIDI go straight to the hub.
struct ByHand {
    hub: Arc<Hub>,
    memory: Memory,
}

impl Host for ByHand {
    fn settings(&self) -> Settings {
        self.hub.values.settings()
    }

    fn set(&self, param: Param, value: f32) {
        self.hub.values.set(param, value);
        self.confirm(param, value);
    }

    fn confirm(&self, param: Param, value: f32) {
        self.memory.note_param(param, value);
    }
}

pub struct Standalone<'a> {
    editor: Editor,
    stage: Stage,
    services: &'a mut Services,
}

impl<'a> Standalone<'a> {
    pub fn new(egui: &egui::Context, format: TextureFormat, services: &'a mut Services) -> Self {
        let (graphics, instance) = (Graphics::default(), &services.instance);
        graphics.set_format(format);
        let mut stage =
            Stage::new(services.memory.choices().stage, instance.show.clone(), graphics.clone());
        if services.is_stage_open {
            stage.toggle();
        }
        let host = Box::new(ByHand { hub: instance.hub.clone(), memory: services.memory.clone() });
        let mut editor = Editor::new(egui, instance.clone(), host, graphics, Folders::of_user());
        services.file.iter().for_each(|file| editor.offer_for_export(file));
        Self { editor, stage, services }
    }

    fn open_file(&mut self, file: &Path) {
        if self.editor.open_file(file) {
            return;
        }
        self.editor.offer_for_export(file);
        self.services.file = Some(file.to_owned());
        // A folder may be a take, which is only for export.
        if !file.is_dir() {
            self.services.input.play(file);
        }
    }

    fn note_choices(&self, ui: &Ui) {
        let Services { instance, input, memory, .. } = &*self.services;
        let (inputs, page) = (input.choices(), instance.page.asked());
        memory.note_choices(|choices| {
            choices.window_size = ui.content_rect().size().round().max(MIN_SIZE);
            (choices.inputs, choices.page) = (inputs, page);
            choices.stage = self.stage.choices.clone();
        });
    }
}

impl eframe::App for Standalone<'_> {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let Services { complaint, memory, input, .. } = &mut *self.services;
        let complaint = complaint.take().or_else(|| memory.take_problem());
        if let Some(complaint) = complaint.or_else(|| input.take_complaint()) {
            self.editor.say(complaint);
        }
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.open_file(file.path());
        }
        let notice = self.services.input.notice();
        let controls = &mut |ui: &mut Ui, tab| match tab {
            Tab::Voice => self.services.input.picker(ui),
            Tab::Live => {
                self.stage.controls(ui);
                self.services.midi.controls(ui);
            }
            _ => {}
        };
        self.editor.show(ui, StandaloneParts { notice, controls: Some(controls) });
        self.stage.show(ui, frame);
        self.services.is_stage_open = self.stage.is_open();
        self.note_choices(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0; 4]
    }

    /// On macOS, Quit ends the process right after this.
    fn on_exit(&mut self) {
        self.services.finish();
    }
}

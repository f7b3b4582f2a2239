//! What the standalone's window shows: the editor, with the inputs, the stage and MIDI.

use super::session::Session;
use super::stage::Stage;
use crate::editor::{Editor, Extras, Folders, Graphics, Host, MIN_SIZE, Tab};
use crate::settings::preset::is_preset_file;
use crate::settings::{Param, Settings};
use crate::tap::Hub;
use egui::Ui;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::TextureFormat;

const SAVE_EVERY: Duration = Duration::from_secs(2);

impl Host for Arc<Hub> {
    fn settings(&self) -> Settings {
        self.values.settings()
    }

    fn set(&self, param: Param, value: f32) {
        self.values.set(param, value);
    }
}

pub struct Standalone<'a> {
    editor: Editor,
    stage: Stage,
    session: &'a mut Session,
    window_size: egui::Vec2,
    last_save: Instant,
}

impl<'a> Standalone<'a> {
    pub fn new(egui: &egui::Context, format: TextureFormat, session: &'a mut Session) -> Self {
        let (graphics, instance) = (Graphics::default(), &session.instance);
        graphics.set_format(format);
        let mut stage =
            Stage::new(session.saved.stage.clone(), instance.scene.clone(), graphics.clone());
        if session.is_stage_open {
            stage.toggle();
        }
        let host = Box::new(instance.hub.clone());
        let mut editor = Editor::new(egui, instance.clone(), host, graphics, Folders::of_user());
        session.file.iter().for_each(|file| editor.offer_for_export(file));
        let window_size = session.saved.window_size;
        Self { editor, stage, session, window_size, last_save: Instant::now() }
    }

    fn open_file(&mut self, file: &Path) {
        if is_preset_file(file) {
            return self.editor.load_preset_file(file);
        }
        self.editor.offer_for_export(file);
        self.session.file = Some(file.to_owned());
        // A folder may be a take, which is only for export.
        if !file.is_dir() {
            self.session.input.play(file);
        }
    }

    fn save_changes(&mut self) {
        self.session.save_changes(|saved| {
            (saved.window_size, saved.stage) = (self.window_size, self.stage.choices.clone())
        });
        self.last_save = Instant::now();
    }
}

impl eframe::App for Standalone<'_> {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.window_size = ui.content_rect().size().round().max(MIN_SIZE);
        if let Some(complaint) =
            self.session.complaint.take().or_else(|| self.session.input.take_playback_failure())
        {
            self.editor.say(complaint);
        }
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.open_file(file.path());
        }
        let notice = self.session.input.notice();
        let controls = &mut |ui: &mut Ui, tab| match tab {
            Tab::Voice => self.session.input.picker(ui),
            Tab::Live => {
                self.stage.controls(ui);
                self.session.midi.controls(ui);
            }
            _ => {}
        };
        self.editor.show(ui, Extras { notice, controls: Some(controls) });
        self.stage.show(ui, frame);
        self.session.is_stage_open = self.stage.is_open();
        if self.last_save.elapsed() > SAVE_EVERY {
            self.save_changes();
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0; 4]
    }

    /// On macOS, Quit ends the process right after this.
    fn on_exit(&mut self) {
        self.session.finish_files();
    }
}

impl Drop for Standalone<'_> {
    fn drop(&mut self) {
        self.save_changes();
    }
}

//! Presets: stepping through them, saving and loading.

use super::edits::Edits;
use super::file_browser::FileBrowser;
use super::icons::{Icon, icon_button};
use super::navigation::{Navigation, Tab};
use super::painter::Graphics;
use super::requests::Requests;
use super::widgets::{heading, title};
use super::{galleries, theme, thumbnails};
use crate::live::Command;
use crate::settings::Settings;
use crate::store::preset::{self, Library, Preset};
use egui::{Button, Key, TextEdit, Ui};
use std::path::Path;

pub struct Presets {
    library: Library,
    presets: Vec<Preset>,
    faults: Vec<String>,
    /// The preset that the arrows step from, also after it has been edited.
    last_shown: usize,
    name_to_save: String,
    would_replace: bool,
    browser: Option<FileBrowser>,
}

impl Presets {
    pub fn new(library: Library) -> Self {
        let mut presets = Self {
            library,
            presets: Vec::new(),
            faults: Vec::new(),
            last_shown: 0,
            name_to_save: String::new(),
            would_replace: false,
            browser: None,
        };
        presets.read_library();
        presets
    }

    fn read_library(&mut self) {
        self.faults.clear();
        let mut report = |error| self.faults.push(format!("{error:#}"));
        self.presets =
            self.library.all().filter_map(|preset| preset.map_err(&mut report).ok()).collect();
        self.would_replace = self.library.would_replace(&self.name_to_save);
    }

    fn save_row(&mut self, ui: &mut Ui, settings: &Settings) -> Option<anyhow::Result<String>> {
        let field = TextEdit::singleline(&mut self.name_to_save).hint_text("Name this look");
        let field =
            ui.add(field.desired_width(184.0).margin(5)).on_hover_text("The name to save it under");
        if field.changed() {
            self.would_replace = self.library.would_replace(&self.name_to_save);
        }
        // Replacing a preset takes a click on a button that says so.
        let entered =
            field.lost_focus() && ui.input(|i| i.key_pressed(Key::Enter)) && !self.would_replace;
        let save = Button::new(if self.would_replace { "Replace" } else { "Save" });
        let save = ui.add_enabled(!self.name_to_save.trim().is_empty(), save);
        (save.on_hover_text("Keeps this look as a file that you can share").clicked() || entered)
            .then(|| {
                let file = self.library.save(&self.name_to_save, settings)?;
                self.read_library();
                let is_new = |preset: &Preset| preset.name == self.name_to_save.trim();
                self.last_shown = self.presets.iter().position(is_new).unwrap_or(self.last_shown);
                Ok(format!("Saved {}", file.display()))
            })
    }

    /// Several presets may hold one look. The one picked last keeps its name.
    fn showing(&mut self, settings: &Settings) -> Option<usize> {
        let is_showing =
            |&index: &usize| self.presets.get(index).is_some_and(|p| p.is_showing(settings));
        let index = [self.last_shown].into_iter().chain(0..self.presets.len()).find(is_showing)?;
        self.last_shown = index;
        Some(index)
    }

    pub fn buttons(&mut self, ui: &mut Ui, edits: &mut Edits, navigation: &mut Navigation) {
        let showing = self.showing(edits.settings());
        let name = showing.map_or("Custom".into(), |index| title(&self.presets[index].name));
        let help = "Whole looks: built in, and your own";
        if galleries::button(ui, navigation, Tab::Presets, "Preset", &name, help) {
            self.browser = None;
            self.read_library();
        }
        let count = self.presets.len();
        for (icon, label, step) in
            [(Icon::Previous, "Previous preset", count - 1), (Icon::Next, "Next preset", 1)]
        {
            if icon_button(ui, icon, true, label, "Undo brings your look back") {
                self.choose((self.last_shown + step) % count, edits);
            }
        }
    }

    fn choose(&mut self, index: usize, edits: &mut Edits) {
        edits.show_look(self.presets[index].settings.look());
        self.last_shown = index;
    }

    /// Shows only while the background is the user's own.
    pub fn background_release(&self, ui: &mut Ui, edits: &mut Edits) {
        if edits.has_own_background() {
            ui.small("You set this background, so presets leave it alone.");
            let help = "Brings the last preset's background, and lets presets choose it again";
            if ui.button("Follow the preset").on_hover_text(help).clicked() {
                let preset = self.presets.get(self.last_shown);
                edits.take_background_of(
                    &preset.map(|preset| preset.settings.clone()).unwrap_or_default(),
                );
            }
        }
    }

    pub fn gallery(
        &mut self,
        ui: &mut Ui,
        edits: &mut Edits,
        graphics: &Graphics,
        requests: &mut Requests,
    ) {
        heading(ui, "Presets");
        self.file_buttons(ui, edits.settings(), requests);
        if let Some(browser) = &mut self.browser {
            if let Some(file) = browser.show(ui, 260.0) {
                self.browser = None;
                load_file(&file, edits, requests);
            }
            return;
        }
        for fault in &self.faults {
            ui.colored_label(theme::ALERT, fault);
        }
        let showing = self.showing(edits.settings());
        galleries::grid(ui, |ui| {
            for index in 0..self.presets.len() {
                let Preset { name, settings } = &self.presets[index];
                if thumbnails::tile(
                    ui,
                    graphics,
                    &title(name),
                    settings.clone(),
                    showing == Some(index),
                ) {
                    self.choose(index, edits);
                }
            }
        });
    }

    fn file_buttons(&mut self, ui: &mut Ui, settings: &Settings, requests: &mut Requests) {
        if let Some(outcome) = ui.horizontal(|ui| self.save_row(ui, settings)).inner {
            requests.say(outcome.unwrap_or_else(|error| format!("{error:#}")));
        }
        ui.horizontal(|ui| {
            let load = Button::new("Load a file").selected(self.browser.is_some());
            if ui.add(load).on_hover_text("Loads a preset that someone sent you").clicked()
                && self.browser.take().is_none()
            {
                self.browser = Some(FileBrowser::new(None, preset::is_preset_file));
            }
            if ui.button("Show folder").on_hover_text("Opens the folder of your presets").clicked()
            {
                requests.give(Command::ShowFolder(self.library.folder.clone()));
            }
        });
    }
}

/// A damaged file changes nothing.
pub fn load_file(file: &Path, edits: &mut Edits, requests: &mut Requests) {
    match Preset::load(file) {
        Ok(preset) => edits.show_look(preset.settings.look()),
        Err(error) => requests.say(format!("{error:#}")),
    }
}

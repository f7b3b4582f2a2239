//! Presets: stepping through them, saving and loading.

use super::file_browser::FileBrowser;
use super::galleries::grid;
use super::icons::{Icon, icon_button};
use super::panel::Tab;
use super::widgets::{heading, show_folder, title};
use super::{Editor, theme, thumbnails};
use crate::lock;
use crate::settings::preset::{self, Library, Preset};
use crate::settings::{Param, Settings};
use egui::{Button, Key, TextEdit, Ui};
use std::path::Path;

pub struct Looks {
    library: Library,
    presets: Vec<Preset>,
    faults: Vec<String>,
    /// The preset that the arrows step from, also after it has been edited.
    last_shown: usize,
    name_to_save: String,
    would_replace: bool,
    browser: Option<FileBrowser>,
}

impl Looks {
    pub fn new(library: Library) -> Self {
        let mut looks = Self {
            library,
            presets: Vec::new(),
            faults: Vec::new(),
            last_shown: 0,
            name_to_save: String::new(),
            would_replace: false,
            browser: None,
        };
        looks.read_library();
        looks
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
}

impl Editor {
    /// A damaged file changes nothing.
    pub fn load_preset_file(&mut self, file: &Path) {
        match Preset::load(file) {
            Ok(preset) => self.show_look(preset::look_of(&preset.settings).collect()),
            Err(error) => self.say(format!("{error:#}")),
        }
    }

    pub(super) fn preset_buttons(&mut self, ui: &mut Ui) {
        let showing = self.looks.showing(self.edits.settings());
        let name = showing.map_or("Custom".into(), |index| title(&self.looks.presets[index].name));
        if self.gallery_button(
            ui,
            Tab::Presets,
            "Preset",
            &name,
            "Whole looks: built in, and your own",
        ) {
            self.looks.browser = None;
            self.looks.read_library();
        }
        let (last, count) = (self.looks.last_shown, self.looks.presets.len());
        for (icon, label, step) in
            [(Icon::Previous, "Previous preset", count - 1), (Icon::Next, "Next preset", 1)]
        {
            if icon_button(ui, icon, true, label, "Undo brings your look back") {
                self.show_preset((last + step) % count);
            }
        }
    }

    pub(super) fn show_look(&mut self, look: Vec<(Param, f32)>) {
        let backgrounds = &mut lock(&self.instance.hub.backgrounds);
        self.edits.set_all(backgrounds.spare_the_users(look, self.edits.settings()));
    }

    pub(super) fn background_release(&mut self, ui: &mut Ui) {
        let backgrounds = &mut lock(&self.instance.hub.backgrounds);
        if backgrounds.is_the_users(self.edits.settings()) {
            ui.small("You set this background, so presets leave it alone.");
            let help = "Brings the last preset's background, and lets presets choose it again";
            if ui.button("Follow the preset").on_hover_text(help).clicked() {
                let preset = self.looks.presets.get(self.looks.last_shown);
                let look = preset.map(|preset| preset.settings.clone()).unwrap_or_default();
                self.edits.set_all(backgrounds.release(&look));
            }
        }
    }

    fn show_preset(&mut self, index: usize) {
        self.show_look(preset::look_of(&self.looks.presets[index].settings).collect());
        self.looks.last_shown = index;
    }

    pub(super) fn preset_gallery(&mut self, ui: &mut Ui) {
        heading(ui, "Presets");
        self.preset_files(ui);
        if let Some(browser) = &mut self.looks.browser {
            if let Some(file) = browser.show(ui) {
                self.looks.browser = None;
                self.load_preset_file(&file);
            }
            return;
        }
        for fault in &self.looks.faults {
            ui.colored_label(theme::ALERT, fault);
        }
        let showing = self.looks.showing(self.edits.settings());
        grid(ui, |ui| {
            for index in 0..self.looks.presets.len() {
                let Preset { name, settings } = &self.looks.presets[index];
                if thumbnails::tile(
                    ui,
                    &self.graphics,
                    &title(name),
                    settings.clone(),
                    showing == Some(index),
                ) {
                    self.show_preset(index);
                }
            }
        });
    }

    fn preset_files(&mut self, ui: &mut Ui) {
        let mut outcome = ui.horizontal(|ui| self.looks.save_row(ui, self.edits.settings())).inner;
        ui.horizontal(|ui| {
            let load = Button::new("Load a file").selected(self.looks.browser.is_some());
            if ui.add(load).on_hover_text("Loads a preset that someone sent you").clicked()
                && self.looks.browser.take().is_none()
            {
                self.looks.browser = Some(FileBrowser::new(preset::is_preset_file));
            }
            if ui.button("Show folder").on_hover_text("Opens the folder of your presets").clicked()
            {
                outcome = Some(show_folder(&self.looks.library.folder));
            }
        });
        if let Some(outcome) = outcome {
            self.say(outcome.unwrap_or_else(|error| format!("{error:#}")));
        }
    }
}

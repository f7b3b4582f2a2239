//! The window's contents, the same in the plugin and the standalone.
//!
//! Each frame it reads its instance's state, lets the controls show it, and then gives the commands
//! that they asked for. No control starts anything itself.

mod bars;
mod browser_source;
mod color_picker;
mod edits;
mod file_browser;
mod galleries;
mod icons;
mod meters;
mod navigation;
mod no_voice;
mod painter;
mod panel;
mod picture;
mod presets;
mod requests;
mod slider;
mod theme;
mod thumbnails;
mod video;
pub mod widgets;

pub use edits::Host;
pub use navigation::Tab;
pub use painter::Graphics;

use crate::body::applies;
use crate::live::{Command, Instance, VideoCommand};
use crate::lock;
use crate::playhead::Viewer;
use crate::settings::Param;
use crate::store::preset::Library;
use edits::Edits;
use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui, Vec2, vec2};
use navigation::Navigation;
use no_voice::NoVoiceHint;
use presets::Presets;
use requests::Requests;
use std::path::Path;
use std::sync::Arc;

pub const DEFAULT_SIZE: Vec2 = vec2(1040.0, 680.0);
pub const MIN_SIZE: Vec2 = vec2(320.0, 240.0);
pub const MAX_SIZE: Vec2 = vec2(4096.0, 4096.0);
/// A smaller window shows only the picture.
const ROOM_FOR_CONTROLS: Vec2 = vec2(890.0, 400.0);
const MESSAGE_SECONDS: f64 = 8.0;
pub const DEVICE_RESET: &str =
    "The graphics device was reset. Your settings and sound are unaffected.";

pub type TabControls<'a> = &'a mut dyn FnMut(&mut Ui, Tab);

/// What the standalone adds.
#[derive(Default)]
pub struct StandaloneParts<'a> {
    pub notice: Option<String>,
    pub controls: Option<TabControls<'a>>,
}

pub struct Folders {
    pub presets: Library,
    pub videos: std::path::PathBuf,
}

impl Folders {
    pub fn of_user() -> Self {
        Self { presets: Library::of_user(), videos: crate::takes::user_folder() }
    }
}

pub struct Editor {
    instance: Arc<Instance>,
    viewer: Viewer,
    graphics: Graphics,
    edits: Edits,
    presets: Presets,
    navigation: Navigation,
    no_voice: NoVoiceHint,
    requests: Requests,
    export_outcome: Option<video::Outcome>,
    /// A message, and when it was first shown.
    message: Option<(String, f64)>,
}

impl Editor {
    pub fn new(
        context: &egui::Context,
        instance: Arc<Instance>,
        host: Box<dyn Host>,
        graphics: Graphics,
        folders: Folders,
    ) -> Self {
        theme::apply(context);
        lock(&instance.takes).folder = folders.videos;
        Self {
            viewer: instance.show.viewer(),
            edits: Edits::new(host, instance.hub.clone()),
            instance,
            graphics,
            presets: Presets::new(folders.presets),
            navigation: Navigation { tab: Some(Tab::Voice), controls_hidden: false },
            no_voice: NoVoiceHint::default(),
            requests: Requests::default(),
            export_outcome: None,
            message: None,
        }
    }

    /// Shows a line over the picture for a while.
    pub fn say(&mut self, text: String) {
        self.requests.say(text);
    }

    pub fn load_preset_file(&mut self, file: &Path) {
        presets::load_file(file, &mut self.edits, &mut self.requests);
    }

    /// Shows the Video tab with this audio file ready to export.
    pub fn offer_for_export(&mut self, file: &Path) {
        self.requests.give(Command::Video(VideoCommand::OfferFile(file.to_owned())));
        self.navigation.tab = Some(Tab::Video);
    }

    pub fn show(&mut self, ui: &mut Ui, mut parts: StandaloneParts) {
        ui.request_repaint();
        let moment = self.viewer.advance();
        self.edits.begin_frame(ui);
        self.no_voice.hear(&moment.reading, ui.input(|input| input.stable_dt));
        self.collect_export();

        let room = ui.available_size();
        let has_room = room.x >= ROOM_FOR_CONTROLS.x && room.y >= ROOM_FOR_CONTROLS.y;
        if has_room && !self.navigation.controls_hidden {
            let frame =
                |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));
            Panel::top("top").frame(frame(14, 9)).show(ui, |ui| {
                bars::top(ui, &mut self.edits, &mut self.presets, &mut self.navigation)
            });
            if let Some(tab) = self.navigation.tab {
                let side = Panel::right("side").exact_size(292.0).resizable(false);
                side.frame(frame(0, 0)).show(ui, |ui| {
                    ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| {
                        let padded = Frame::new().inner_margin(Margin::symmetric(14, 6));
                        padded.show(ui, |ui| self.show_tab(ui, tab, &mut parts))
                    })
                });
            }
            let bottom = Panel::bottom("bottom").frame(frame(14, 10));
            bottom.show(ui, |ui| bars::bottom(ui, &mut self.edits, &moment));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            picture::show(ui, moment.frame, &mut self.edits, &self.graphics, &mut self.requests);
            self.show_notices(ui, parts.notice.as_deref());
            if has_room && !self.navigation.controls_hidden {
                self.no_voice.show(ui, &mut self.edits);
            }
            if has_room && self.navigation.controls_hidden && picture::show_controls_button(ui) {
                self.navigation.controls_hidden = false;
            }
        });
        self.carry_out_requests(ui.input(|input| input.time));
    }

    fn show_tab(&mut self, ui: &mut Ui, tab: Tab, parts: &mut StandaloneParts) {
        let Self { instance, graphics, edits, presets, requests, .. } = self;
        let mut standalone =
            |ui: &mut Ui| parts.controls.iter_mut().for_each(|controls| controls(ui, tab));
        match tab {
            Tab::Voice => {
                widgets::heading(ui, "Input");
                standalone(ui);
                panel::voice(ui, edits);
            }
            Tab::Shape => {
                galleries::choices(ui, edits, graphics, "Body", Param::Body);
                panel::shape(ui, edits);
            }
            Tab::Motion => panel::motion(ui, edits),
            Tab::Look => panel::look(ui, edits),
            Tab::Framing => {
                panel::background(ui, edits);
                presets.background_release(ui, edits);
                panel::placement(ui, edits);
            }
            Tab::Video => {
                let status =
                    lock(&instance.videos).status(&mut lock(&instance.takes), edits.settings());
                video::tab(ui, &status, self.export_outcome.as_ref(), requests);
            }
            Tab::Live => {
                browser_source::controls(
                    ui,
                    instance.page.choice(),
                    instance.page.address(),
                    requests,
                );
                standalone(ui);
            }
            Tab::Presets => presets.gallery(ui, edits, graphics, requests),
            Tab::Skins => {
                galleries::choices(ui, edits, graphics, "Body", Param::Body);
                if applies(Param::Skin, edits.settings()) {
                    galleries::choices(ui, edits, graphics, "Skins", Param::Skin);
                }
            }
        }
    }

    fn show_notices(&self, ui: &mut Ui, of_the_standalone: Option<&str>) {
        let recording = lock(&self.instance.takes).recording();
        if let Some(label) =
            video::recording_label(&recording).filter(|_| !self.navigation.controls_hidden)
        {
            picture::badge(ui, &label);
        }
        let message = self.message.as_ref().map(|(text, _)| text.as_str());
        let notices =
            [self.graphics.failure(), message, recording.problem.as_deref(), of_the_standalone];
        if let Some(notice) = notices.into_iter().flatten().next() {
            picture::notice(ui, notice);
        }
    }

    /// Runs whichever tab is open, so that the end of a render is never missed.
    fn collect_export(&mut self) {
        let Some((file, result)) = lock(&self.instance.videos).finished_export() else { return };
        let outcome = self.export_outcome.insert(video::Outcome::of(&file, result));
        if !self.navigation.shows(Tab::Video) {
            self.requests.say(outcome.text.clone());
        }
    }

    fn carry_out_requests(&mut self, now: f64) {
        let Requests { commands, mut message } = std::mem::take(&mut self.requests);
        for command in commands {
            let answer = self.instance.obey(command, self.edits.settings());
            message = answer.unwrap_or_else(|error| Some(format!("{error:#}"))).or(message);
        }
        let lasting = self.message.take().filter(|(_, since)| now - since <= MESSAGE_SECONDS);
        self.message = message.map(|text| (text, now)).or(lasting);
    }
}

#[cfg(test)]
mod tests;

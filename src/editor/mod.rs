//! The window's contents, the same in the plugin and the standalone.

mod bars;
mod color_picker;
mod edits;
mod file_browser;
mod galleries;
mod icons;
mod live;
mod looks;
mod meters;
mod painter;
mod panel;
mod picture;
mod slider;
mod theme;
mod thumbnails;
mod video;
pub mod widgets;

pub use edits::Host;
pub use painter::Graphics;
pub use panel::Tab;

use crate::instance::{Instance, VideoCommand};
use crate::lock;
use crate::settings::preset::Library;
use edits::Edits;
use egui::{CentralPanel, Frame, Margin, Panel, Ui, Vec2, vec2};
use looks::Looks;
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
pub struct Extras<'a> {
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
    viewer: crate::scene::Viewer,
    graphics: Graphics,
    edits: Edits,
    looks: Looks,
    /// How the last export ended, as good news or bad.
    export_outcome: Option<Result<String, String>>,
    /// A message, and when it was first shown.
    message: Option<(String, Option<f64>)>,
    tab: Option<Tab>,
    controls_hidden: bool,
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
        let edits = Edits::new(host);
        lock(&instance.videos).folder = folders.videos;
        Self {
            viewer: instance.scene.viewer(),
            instance,
            graphics,
            edits,
            looks: Looks::new(folders.presets),
            export_outcome: None,
            message: None,
            tab: Some(Tab::Voice),
            controls_hidden: false,
        }
    }

    /// Shows a line over the picture for a while.
    pub fn say(&mut self, text: String) {
        self.message = Some((text, None));
    }

    /// Shows the Video tab with this audio file ready to export.
    pub fn offer_for_export(&mut self, file: &std::path::Path) {
        self.obey(VideoCommand::OfferFile(file.to_owned()));
        self.tab = Some(Tab::Video);
    }

    fn obey(&mut self, command: VideoCommand) {
        let is_export = matches!(command, VideoCommand::Export);
        let outcome = lock(&self.instance.videos).obey(command, self.edits.settings());
        if is_export {
            self.export_outcome = outcome.err().map(|error| Err(format!("{error:#}")));
        }
    }

    fn video_tab(&mut self, ui: &mut Ui) {
        let mut videos = lock(&self.instance.videos);
        let (recording, status) = (videos.recording(), videos.status(self.edits.settings()));
        let folder = videos.folder.clone();
        drop(videos);
        video::video_tab(ui, &recording, &status)
            .into_iter()
            .for_each(|command| self.obey(command));
        match &self.export_outcome {
            Some(Ok(text)) => _ = ui.label(text),
            Some(Err(text)) => _ = ui.colored_label(theme::ALERT, text),
            None => {}
        }
        if ui.button("Show folder").on_hover_text("Opens the folder of takes and videos").clicked()
        {
            self.export_outcome =
                Some(widgets::show_folder(&folder).map_err(|error| error.to_string()));
        }
    }

    /// Runs whichever tab is open, so that the end of a render is never missed.
    fn collect_export(&mut self) {
        let Some((file, outcome)) = lock(&self.instance.videos).finished_export() else { return };
        let outcome = outcome.map_err(|error| format!("No video: {error:#}")).and_then(|report| {
            let lines =
                [vec![format!("Wrote {}", file.display())], report.faults.clone(), report.notes];
            let text = lines.concat().join("\n");
            if report.faults.is_empty() { Ok(text) } else { Err(text) }
        });
        if self.tab != Some(Tab::Video) || self.controls_hidden {
            self.say(outcome.clone().unwrap_or_else(|text| text));
        }
        self.export_outcome = Some(outcome);
    }

    pub fn show(&mut self, ui: &mut Ui, mut extras: Extras) {
        ui.request_repaint();
        let now = ui.input(|input| input.time);
        drop(self.viewer.advance());
        self.message.take_if(|(_, since)| now - *since.get_or_insert(now) > MESSAGE_SECONDS);
        self.edits.begin_frame(ui);

        self.collect_export();
        let recording = lock(&self.instance.videos).recording();

        let room = ui.available_size();
        let has_room = room.x >= ROOM_FOR_CONTROLS.x && room.y >= ROOM_FOR_CONTROLS.y;
        if has_room && !self.controls_hidden {
            let frame =
                |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));
            Panel::top("top").frame(frame(14, 9)).show(ui, |ui| self.top_bar(ui));
            if let Some(tab) = self.tab {
                let side = Panel::right("side").exact_size(292.0).resizable(false);
                side.frame(frame(0, 0)).show(ui, |ui| self.side_panel(ui, tab, &mut extras));
            }
            Panel::bottom("bottom").frame(frame(14, 10)).show(ui, |ui| self.bottom_bar(ui));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            self.picture(ui);
            if let Some(label) =
                video::recording_label(&recording).filter(|_| !self.controls_hidden)
            {
                picture::badge(ui, &label);
            }
            let message = self
                .message
                .as_ref()
                .map(|(text, _)| text.as_str())
                .or(recording.problem.as_deref());
            if let Some(notice) = self.graphics.failure().or(message).or(extras.notice.as_deref()) {
                picture::notice(ui, notice);
            }
            if has_room && self.controls_hidden && picture::show_controls_button(ui) {
                self.controls_hidden = false;
            }
        });
    }
}

#[cfg(test)]
mod tests;

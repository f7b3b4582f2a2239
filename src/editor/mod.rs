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

use crate::instance::Instance;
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
    video: video::Video,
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
        Self {
            viewer: instance.scene.viewer(),
            instance,
            graphics,
            edits,
            looks: Looks::new(folders.presets),
            video: video::Video::new(folders.videos),
            message: None,
            tab: Some(Tab::Voice),
            controls_hidden: false,
        }
    }

    /// Shows a line over the picture for a while.
    pub fn say(&mut self, text: String) {
        self.message = Some((text, None));
    }

    pub fn show(&mut self, ui: &mut Ui, mut extras: Extras) {
        ui.request_repaint();
        let now = ui.input(|input| input.time);
        drop(self.viewer.advance());
        self.message.take_if(|(_, since)| now - *since.get_or_insert(now) > MESSAGE_SECONDS);
        self.edits.begin_frame(ui);

        self.collect_export();
        let recording = crate::lock(&self.instance.recorder).status();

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

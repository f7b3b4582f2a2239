//! The window's contents, the same in the plugin and the standalone.

mod bars;
mod color_picker;
mod edits;
mod meters;
mod painter;
mod panel;
mod picture;
mod slider;
mod theme;
pub mod widgets;

pub use edits::Host;
pub use painter::Graphics;

use crate::scene::Instance;
use edits::Edits;
use egui::{CentralPanel, Frame, Margin, Panel, Ui, Vec2, vec2};
use panel::Tab;
use std::sync::Arc;

pub const DEFAULT_SIZE: Vec2 = vec2(1040.0, 680.0);
pub const MIN_SIZE: Vec2 = vec2(320.0, 240.0);
pub const MAX_SIZE: Vec2 = vec2(4096.0, 4096.0);
/// A smaller window shows only the picture.
const ROOM_FOR_CONTROLS: Vec2 = vec2(700.0, 400.0);

/// What the standalone adds.
#[derive(Default)]
pub struct Extras<'a> {
    pub notice: Option<String>,
    pub input_picker: Option<&'a mut dyn FnMut(&mut Ui)>,
}

pub struct Editor {
    instance: Arc<Instance>,
    graphics: Graphics,
    edits: Edits,
    tab: Option<Tab>,
    controls_hidden: bool,
}

impl Editor {
    pub fn new(
        context: &egui::Context,
        instance: Arc<Instance>,
        host: Box<dyn Host>,
        graphics: Graphics,
    ) -> Self {
        theme::apply(context);
        let edits = Edits::new(host);
        Self { instance, graphics, edits, tab: Some(Tab::Voice), controls_hidden: false }
    }

    pub fn show(&mut self, ui: &mut Ui, mut extras: Extras) {
        ui.request_repaint();
        self.instance.live().advance(ui.input(|input| input.time));
        self.edits.begin_frame(ui, self.instance.hub.values.settings());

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
            if let Some(notice) = self.graphics.failure().or(extras.notice.as_deref()) {
                picture::notice(ui, notice);
            }
            if has_room && self.controls_hidden && picture::show_controls_button(ui) {
                self.controls_hidden = false;
            }
        });
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.instance.live().rest();
    }
}

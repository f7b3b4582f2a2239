//! Grids of thumbnails beside the picture, and the buttons in the top bar that open them.

use super::panel::Tab;
use super::widgets::{heading, title, value_button};
use super::{Editor, thumbnails};
use crate::body::applies;
use crate::settings::{Param, Settings};
use egui::Ui;

pub fn grid(ui: &mut Ui, tiles: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(9.0);
        tiles(ui);
    });
}

impl Editor {
    pub(super) fn skin_button(&mut self, ui: &mut Ui) {
        let param =
            if applies(Param::Skin, self.edits.settings()) { Param::Skin } else { Param::Body };
        let name = title(&param.spec().format(self.edits.get(param)));
        self.gallery_button(
            ui,
            Tab::Skins,
            param.spec().name,
            &name,
            "The body, and the sphere's skin",
        );
    }

    pub(super) fn gallery_button(
        &mut self,
        ui: &mut Ui,
        tab: Tab,
        label: &str,
        value: &str,
        help: &str,
    ) -> bool {
        let is_open = self.tab == Some(tab);
        let clicked = value_button(ui, label, value, is_open).on_hover_text(help).clicked();
        if clicked {
            self.tab = Some(if is_open { Tab::Look } else { tab });
        }
        clicked
    }

    pub(super) fn body_gallery(&mut self, ui: &mut Ui) {
        self.gallery(ui, "Body", Param::Body);
    }

    /// Each choice of a parameter, in the current colours.
    pub(super) fn gallery(&mut self, ui: &mut Ui, name: &str, param: Param) {
        heading(ui, name);
        let kept = Param::COLORS.iter().flat_map(|color| color.hsv).chain([Param::Skin]);
        let base = Settings::default().with(kept.map(|param| (param, self.edits.get(param))));
        grid(ui, |ui| {
            for choice in (0..=param.spec().lane.max as u8).map(f32::from) {
                let (name, settings) =
                    (title(&param.spec().format(choice)), base.clone().with([(param, choice)]));
                if thumbnails::tile(
                    ui,
                    &self.graphics,
                    &name,
                    settings,
                    choice == self.edits.get(param),
                ) {
                    self.edits.set(param, choice);
                }
            }
        });
    }
}

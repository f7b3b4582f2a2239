//! Grids of thumbnails beside the picture, and the buttons in the top bar that open them.

use super::edits::Edits;
use super::navigation::{Navigation, Tab};
use super::painter::Graphics;
use super::thumbnails;
use super::widgets::{heading, title, value_button};
use crate::body::applies;
use crate::settings::{Param, Settings};
use egui::Ui;

pub fn grid(ui: &mut Ui, tiles: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(9.0);
        tiles(ui);
    });
}

pub fn skin_button(ui: &mut Ui, edits: &Edits, navigation: &mut Navigation) {
    let param = if applies(Param::Skin, edits.settings()) { Param::Skin } else { Param::Body };
    let (label, value) = (param.spec().name, title(&param.spec().format(edits.get(param))));
    button(ui, navigation, Tab::Skins, label, &value, "The body, and the sphere's skin");
}

/// Opens or closes a gallery. Returns true when clicked.
pub fn button(
    ui: &mut Ui,
    navigation: &mut Navigation,
    tab: Tab,
    label: &str,
    value: &str,
    help: &str,
) -> bool {
    let is_open = navigation.shows(tab);
    let clicked = value_button(ui, label, value, is_open).on_hover_text(help).clicked();
    if clicked {
        navigation.tab = Some(if is_open { Tab::Look } else { tab });
    }
    clicked
}

/// Each choice of a parameter, in the current colours.
pub fn choices(ui: &mut Ui, edits: &mut Edits, graphics: &Graphics, name: &str, param: Param) {
    heading(ui, name);
    let kept = Param::COLORS.iter().flat_map(|color| color.hsv).chain([Param::Skin]);
    let base = Settings::default().with(kept.map(|param| (param, edits.get(param))));
    grid(ui, |ui| {
        for choice in (0..=param.spec().lane.max as u8).map(f32::from) {
            let (name, settings) =
                (title(&param.spec().format(choice)), base.clone().with([(param, choice)]));
            if thumbnails::tile(ui, graphics, &name, settings, choice == edits.get(param)) {
                edits.set(param, choice);
            }
        }
    });
}

//! The bars above and below the picture: what is always one gesture away.

use super::edits::Edits;
use super::icons::{Icon, icon_button};
use super::navigation::{Navigation, Tab};
use super::presets::Presets;
use super::slider::slider;
use super::{galleries, meters, theme, widgets};
use crate::playhead::Moment;
use crate::settings::Param;
use crate::store::random_look;
use egui::{Align, Layout, RichText, Ui, vec2};

const BOTTOM_HEIGHT: f32 = 65.0;
const METER_WIDTH: f32 = 100.0;

pub fn top(ui: &mut Ui, edits: &mut Edits, presets: &mut Presets, navigation: &mut Navigation) {
    ui.horizontal(|ui| {
        if ui.available_width() > 990.0 {
            let name = RichText::new("ORBVOX").size(15.0).extra_letter_spacing(3.0);
            ui.label(name.color(theme::TEXT));
            ui.add_space(10.0);
        }
        presets.buttons(ui, edits, navigation);
        galleries::skin_button(ui, edits, navigation);
        if icon_button(ui, Icon::Dice, true, "Randomise", "Makes up a new look") {
            edits.show_look(random_look(&mut fastrand::Rng::new()));
        }
        if icon_button(ui, Icon::Undo, edits.can_undo(), "Undo", "Takes back the last edit") {
            edits.undo();
        }
        if icon_button(ui, Icon::Redo, edits.can_redo(), "Redo", "Brings an undone edit back") {
            edits.redo();
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let labels = Tab::STRIP.map(|(_, label)| label.to_owned());
            let selected = Tab::STRIP.iter().position(|&(tab, _)| navigation.shows(tab));
            let help = "Opens these controls. Click again to close them";
            if let Some(index) = widgets::segments(ui, 350.0, &labels, selected, help) {
                navigation.tab = (selected != Some(index)).then_some(Tab::STRIP[index].0);
            }
            navigation.controls_hidden |=
                icon_button(ui, Icon::Expand, true, "Hide controls", "Shows only the picture");
        });
    });
}

pub fn bottom(ui: &mut Ui, edits: &mut Edits, Moment { reading, bins, .. }: &Moment) {
    ui.horizontal_top(|ui| {
        let gap = 16.0;
        ui.spacing_mut().item_spacing.x = gap;
        let controls_width = (ui.available_width() - 2.0 * (METER_WIDTH + gap)).clamp(0.0, 300.0);
        let column = Layout::top_down(Align::LEFT);
        ui.allocate_ui_with_layout(vec2(controls_width, BOTTOM_HEIGHT), column, |ui| {
            slider(ui, edits, Param::Sensitivity);
            widgets::choice(ui, edits, Param::State);
        });
        let spectrum_width = ui.available_width() - 2.0 * (METER_WIDTH + gap);
        if spectrum_width > 90.0 {
            meters::spectrum(ui, vec2(spectrum_width, BOTTOM_HEIGHT), bins, reading);
        }
        ui.allocate_ui_with_layout(vec2(METER_WIDTH, BOTTOM_HEIGHT), column, |ui| {
            meters::pitch(ui, reading);
            meters::mouth(ui, reading);
        });
        ui.vertical(|ui| {
            meters::level(ui, reading, edits.settings().threshold());
            meters::push(ui, reading);
        });
    });
}

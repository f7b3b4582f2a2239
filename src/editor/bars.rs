//! The bars above and below the picture: what is always one gesture away.

use super::icons::{Icon, icon_button};
use super::panel::Tab;
use super::slider::slider;
use super::{Editor, meters, theme, widgets};
use crate::settings::{Param, random_look};
use egui::{Align, Layout, RichText, Ui, vec2};

const BOTTOM_HEIGHT: f32 = 65.0;

impl Editor {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.available_width() > 990.0 {
                let name = RichText::new("ORBVOX").size(15.0).extra_letter_spacing(3.0);
                ui.label(name.color(theme::TEXT));
                ui.add_space(10.0);
            }
            self.preset_buttons(ui);
            self.skin_button(ui);
            if icon_button(ui, Icon::Dice, true, "Randomise", "Makes up a new look") {
                self.show_look(random_look(&mut fastrand::Rng::new()));
            }
            if icon_button(
                ui,
                Icon::Undo,
                self.edits.can_undo(),
                "Undo",
                "Takes back the last edit",
            ) {
                self.edits.undo();
            }
            if icon_button(
                ui,
                Icon::Redo,
                self.edits.can_redo(),
                "Redo",
                "Brings an undone edit back",
            ) {
                self.edits.redo();
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let labels = Tab::ALL.map(|tab| format!("{tab:?}"));
                let selected = Tab::ALL.iter().position(|&tab| self.tab == Some(tab));
                let help = "Opens these controls. Click again to close them";
                if let Some(index) = widgets::segments(ui, 350.0, &labels, selected, help) {
                    self.tab = (selected != Some(index)).then_some(Tab::ALL[index]);
                }
                self.controls_hidden |=
                    icon_button(ui, Icon::Expand, true, "Hide controls", "Shows only the picture");
            });
        });
    }

    pub(super) fn bottom_bar(&mut self, ui: &mut Ui) {
        let live = self.instance.scene.live();
        let (reading, bins) = (live.scene().reading(), *live.scene().bins());
        drop(live);
        ui.horizontal_top(|ui| {
            let gap = 16.0;
            ui.spacing_mut().item_spacing.x = gap;
            let controls_width = (ui.available_width() - 100.0).clamp(0.0, 300.0);
            let column = Layout::top_down(Align::LEFT);
            ui.allocate_ui_with_layout(vec2(controls_width, BOTTOM_HEIGHT), column, |ui| {
                slider(ui, &mut self.edits, Param::Sensitivity);
                widgets::choice(ui, &mut self.edits, Param::State);
            });
            let spectrum_width = ui.available_width() - 120.0 - gap;
            if spectrum_width > 90.0 {
                meters::spectrum(ui, vec2(spectrum_width, BOTTOM_HEIGHT), &bins, &reading);
            }
            ui.vertical(|ui| {
                meters::level(ui, &reading, self.edits.settings().threshold());
                meters::push(ui, &reading);
            });
        });
    }
}

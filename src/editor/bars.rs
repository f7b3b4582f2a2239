//! The bars above and below the picture: what is always one gesture away.

use super::panel::Tab;
use super::slider::slider;
use super::{Editor, meters, theme, widgets};
use crate::settings::{Param, SKINS};
use egui::{Align, ComboBox, Layout, RichText, Ui, vec2};

const BOTTOM_HEIGHT: f32 = 65.0;

impl Editor {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label(
                RichText::new("ORBVOX").size(15.0).extra_letter_spacing(3.0).color(theme::TEXT),
            );
            ui.add_space(12.0);
            let mut skin = self.edits.get(Param::Skin) as usize;
            ComboBox::from_id_salt("skin")
                .show_index(ui, &mut skin, SKINS.len(), |index| widgets::title(SKINS[index].id));
            self.edits.set(Param::Skin, skin as f32);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let labels = Tab::ALL.map(|tab| format!("{tab:?}"));
                let selected = self.tab.map(|tab| tab as usize);
                let help = "Opens these controls. Click again to close them";
                if let Some(index) = widgets::segments(ui, 264.0, &labels, selected, help) {
                    self.tab = (selected != Some(index)).then_some(Tab::ALL[index]);
                }
                let hide = ui.button("Hide").on_hover_text("Shows only the picture");
                self.controls_hidden |= hide.clicked();
            });
        });
    }

    pub(super) fn bottom_bar(&mut self, ui: &mut Ui) {
        let live = self.instance.live();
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

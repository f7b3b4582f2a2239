//! Says why the body is still when there is sound but no voice, and offers to hear anything.

use super::edits::Edits;
use super::theme;
use crate::hearing::Reading;
use crate::settings::{Hears, Param};
use egui::{Align2, Area, Frame, Id, Margin, Ui};

/// Longer than a cough or a few keys.
const SHOWN_AFTER_SECONDS: f32 = 2.0;
/// Quiet undoes that time at this rate, so that the hint outlasts a rest in the music.
const FORGETTING_RATE: f32 = 0.5;

#[derive(Default)]
pub struct NoVoiceHint {
    voiceless_seconds: f32,
    is_due: bool,
}

impl NoVoiceHint {
    pub fn hear(&mut self, reading: &Reading, seconds: f32) {
        let rate = if reading.has_sound { 1.0 } else { -FORGETTING_RATE };
        self.voiceless_seconds = match reading.voice > 0.5 {
            true => 0.0,
            false => (self.voiceless_seconds + rate * seconds).clamp(0.0, SHOWN_AFTER_SECONDS),
        };
        self.is_due = self.voiceless_seconds == SHOWN_AFTER_SECONDS
            || self.is_due && self.voiceless_seconds > 0.0;
    }

    pub fn show(&self, ui: &Ui, edits: &mut Edits) {
        if !self.is_due || edits.settings().hears() != Hears::Voice {
            return;
        }
        let place = ui.max_rect().shrink(14.0).right_top();
        Area::new(Id::unique("no voice")).pivot(Align2::RIGHT_TOP).fixed_pos(place).show(
            ui,
            |ui| {
                let pill = Frame::new().fill(theme::PANEL).corner_radius(10);
                pill.inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.label("There is sound, but no voice.");
                        let help = "Lets any sound move the body, such as music";
                        if ui.button("Move to anything").on_hover_text(help).clicked() {
                            edits.set(Param::Hears, Hears::Anything as u8 as f32);
                        }
                    })
                })
            },
        );
    }
}

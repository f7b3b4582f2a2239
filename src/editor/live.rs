//! The Live tab: the browser source.

use super::widgets::{heading, labelled_switch, typed_row};
use super::{Editor, theme};
use crate::remote::PageChoice;
use egui::{Align, Layout, Ui};

impl Editor {
    pub(super) fn browser_source(&mut self, ui: &mut Ui) {
        heading(ui, "OBS");
        let choice = self.instance.page.choice();
        let help = "Serves the picture, with its transparency, to programs on this computer only";
        if labelled_switch(ui, "Browser source", help, choice.is_on) {
            self.instance.page.switch(!choice.is_on);
        }
        if let Some(typed) = typed_row(ui, "Port", &choice.port.to_string()) {
            match typed.trim().parse() {
                Ok(port @ 1024..) => self.instance.page.insist_on(PageChoice { port, ..choice }),
                _ => self.say(format!("`{typed}` is no port: use 1024 to 65535")),
            }
        }
        match self.instance.page.address() {
            Some(Ok(address)) => {
                ui.horizontal(|ui| {
                    ui.colored_label(theme::VOICE, &address);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if ui.button("Copy").on_hover_text("Copies the address").clicked() {
                            ui.copy_text(address);
                        }
                    });
                });
                ui.small("Paste it into a Browser source. For an overlay, set Background to Transparent in the Stage tab.");
            }
            Some(Err(problem)) => {
                _ = ui.colored_label(theme::ALERT, super::widgets::title(&problem))
            }
            None => {}
        }
    }
}

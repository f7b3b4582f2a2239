//! The Live tab: the browser source.

use super::requests::Requests;
use super::theme;
use super::widgets::{heading, labelled_switch, typed_row};
use crate::live::Command;
use crate::remote::PageChoice;
use egui::{Align, Layout, Ui};

pub fn controls(
    ui: &mut Ui,
    choice: PageChoice,
    address: Option<Result<String, String>>,
    requests: &mut Requests,
) {
    heading(ui, "OBS");
    let help = "Serves the picture, with its transparency, to programs on this computer only";
    if labelled_switch(ui, "Browser source", help, choice.is_on) {
        requests.give(Command::SwitchPage { is_on: !choice.is_on });
    }
    if let Some(typed) = typed_row(ui, "Port", &choice.port.to_string()) {
        match typed.trim().parse() {
            Ok(port @ 1024..) => requests.give(Command::MovePage(PageChoice { port, ..choice })),
            _ => requests.say(format!("`{typed}` is no port: use 1024 to 65535")),
        }
    }
    match address {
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
        Some(Err(problem)) => _ = ui.colored_label(theme::ALERT, super::widgets::title(&problem)),
        None => {}
    }
}

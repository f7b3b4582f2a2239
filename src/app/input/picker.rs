//! The controls that choose speakers, devices and channels.

use super::choices::{Choice, Choices, GuestChoice};
use super::{Input, Shared, Substitute};
use crate::editor::widgets::{heading, labelled_switch, list, title};
use crate::lock;
use crate::settings::{LONGEST_NAME, MAX_SPEAKERS};
use crate::store::preset::Library;
use egui::{Align, Button, Layout, Margin, TextEdit, Ui};

impl Input {
    pub fn picker(&self, ui: &mut Ui) {
        let before = self.choices();
        let mut choices = before.clone();
        controls(ui, &mut lock(&self.shared), &mut choices);
        if choices != before {
            self.choose(choices);
        }
    }
}

fn controls(ui: &mut Ui, shared: &mut Shared, choices: &mut Choices) {
    first_input(ui, shared, &mut choices.own);
    let has_company = !choices.guests.is_empty();
    // A lone speaker needs no name, but one that is left over can still be changed.
    let name_id = ui.scope_id().with("first name");
    if has_company || !choices.name.is_empty() || ui.memory(|memory| memory.has_focus(name_id)) {
        ui.add(name_field(&mut choices.name).id(name_id));
    }
    let mut number = 1;
    choices.guests.retain_mut(|guest| {
        number += 1;
        ui.push_id(number, |ui| guest_controls(ui, shared, number, guest)).inner
    });
    if has_company {
        ui.add_space(7.0);
    }

    let has_substitute = shared.substitute.is_some();
    let add = Button::new("Add a speaker").min_size([ui.available_width(), 24.0].into());
    let add = ui.add_enabled(choices.guests.len() + 1 < MAX_SPEAKERS, add);
    let add = add.on_disabled_hover_text(format!("A show holds {MAX_SPEAKERS} speakers"));
    if add.on_hover_text("Gives another microphone or channel a body and a name").clicked() {
        let input = choices.make_room(has_substitute);
        choices.guests.push(GuestChoice { input, ..GuestChoice::default() });
    }
    let help = "Listens to a person who gets no body, so that the bodies follow the conversation";
    if labelled_switch(ui, "Other speaker", help, choices.other.is_some())
        && choices.other.take().is_none()
    {
        choices.other = Some(choices.make_room(has_substitute));
    }
    if let Some(other) = &mut choices.other {
        ui.push_id("other", |ui| input_lists(ui, shared, other, None));
    }
}

fn first_input(ui: &mut Ui, shared: &mut Shared, own: &mut Choice) {
    match (&shared.file, &shared.substitute) {
        (Some(Substitute::File(file, _)), _) => {
            let stop =
                Button::new(format!("Stop {}", file.file_name().unwrap_or_default().display()));
            if ui.add(stop.truncate()).on_hover_text("Stops playing this file").clicked() {
                shared.file = None;
            }
        }
        (_, Some(Substitute::Stdin { sample_rate })) => {
            _ = ui.label(format!("Piped sound at {sample_rate} Hz"))
        }
        _ => {
            let mut is_demo = shared.substitute.is_some();
            input_lists(ui, shared, own, Some(&mut is_demo));
            shared.substitute = is_demo.then_some(Substitute::Demo);
        }
    }
}

fn name_field(name: &mut String) -> TextEdit<'_> {
    let field = TextEdit::singleline(name).hint_text("Name").char_limit(LONGEST_NAME);
    field.desired_width(f32::INFINITY).margin(Margin::symmetric(8, 4))
}

/// Returns false once the guest is removed.
fn guest_controls(
    ui: &mut Ui,
    shared: &mut Shared,
    number: usize,
    guest: &mut GuestChoice,
) -> bool {
    heading(ui, &format!("Speaker {number}"));
    input_lists(ui, shared, &mut guest.input, None);
    let unlisted = guest.preset.clone().filter(|name| !shared.presets.contains(name));
    let presets = shared.presets.iter().cloned().chain(unlisted);
    let presets = presets.map(|name| (Some(name.clone()), title(&name)));
    let options = [(None, "Automatic look".to_owned())].into_iter().chain(presets).collect();
    if list(ui, "look", "This speaker's preset", &mut guest.preset, options).clicked() {
        shared.presets = Library::of_user().all().flatten().map(|preset| preset.name).collect();
    }
    let row = |ui: &mut Ui| {
        let is_removed = ui.button("Remove").clicked();
        ui.add(name_field(&mut guest.name));
        !is_removed
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

#[derive(PartialEq)]
enum Source {
    Device(Option<String>),
    Demo,
}

/// The demo is on offer if `is_demo` is given.
fn input_lists(ui: &mut Ui, shared: &mut Shared, choice: &mut Choice, is_demo: Option<&mut bool>) {
    let listed = shared.devices.iter().map(|device| (device.id.clone(), device.name.clone()));
    let absent =
        choice.device.iter().filter(|&id| shared.devices.iter().all(|known| known.id != *id));
    let devices = listed.chain(absent.map(|id| (id.clone(), id.clone())));
    let mut options = vec![(Source::Device(None), "Default microphone".to_owned())];
    options.extend(devices.map(|(id, name)| (Source::Device(Some(id)), name)));
    options.extend(is_demo.is_some().then(|| (Source::Demo, "Demo voice".to_owned())));
    let mut picked = match is_demo {
        Some(true) => Source::Demo,
        _ => Source::Device(choice.device.clone()),
    };
    shared.wants_devices |=
        list(ui, "device", "The device to listen to", &mut picked, options).clicked();
    is_demo.into_iter().for_each(|is_demo| *is_demo = picked == Source::Demo);
    if let Source::Device(device) = picked
        && device != choice.device
    {
        *choice = Choice { device, channel: None };
    }

    let stream = shared.streams.iter().find(|stream| stream.wanted.device == choice.device);
    let on_offer = stream.map_or(0, |stream| stream.channels_on_offer);
    let count = on_offer.max(choice.channel.map_or(0, |index| index + 1));
    let each = (0..count).map(|index| (Some(index), format!("Channel {}", index + 1)));
    let options = [(None, "All channels".to_owned())].into_iter().chain(each).collect();
    let help = "Which of the device's inputs carries the voice";
    list(ui, "channel", help, &mut choice.channel, options);
}

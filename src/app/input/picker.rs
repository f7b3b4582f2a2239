//! The controls that choose devices and channels.

use super::{Choice, Input, Shared, Substitute};
use crate::editor::widgets::{labelled_switch, list};
use crate::lock;
use egui::{Button, Ui};

impl Input {
    pub fn picker(&self, ui: &mut Ui) {
        let shared = &mut *lock(&self.shared);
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
            _ => own_microphone(ui, shared),
        }
        let help = "Listens to a second person, so that the body follows a conversation";
        if labelled_switch(ui, "Other speaker", help, shared.choices.other.is_some()) {
            let own = &mut shared.choices.own;
            if shared.choices.other.take().is_none() {
                // Two people on one device sit on two channels. With a pipe, the device is all theirs.
                let is_split = shared.substitute.is_none();
                let channel = is_split.then(|| u16::from(*own.channel.get_or_insert(0) == 0));
                shared.choices.other = Some(Choice { device: own.device.clone(), channel });
            }
        }
        if let Some(mut other) = shared.choices.other.clone() {
            let mut picked = (other.device.clone(), false);
            device_list(ui, shared, "other device", &mut picked, false);
            other.device = picked.0;
            let count = shared.conditions.iter().map(|condition| condition.channels_on_offer).max();
            channel_list(ui, "other channel", &mut other.channel, count.unwrap_or(0));
            shared.choices.other = Some(other);
        }
    }
}

fn own_microphone(ui: &mut Ui, shared: &mut Shared) {
    let mut picked = (shared.choices.own.device.clone(), shared.substitute.is_some());
    device_list(ui, shared, "device", &mut picked, true);
    if picked.0 != shared.choices.own.device {
        shared.choices.own = Choice { device: picked.0, channel: None };
    }
    shared.substitute = picked.1.then_some(Substitute::Demo);
    channel_list(
        ui,
        "channel",
        &mut shared.choices.own.channel,
        shared.conditions[0].channels_on_offer,
    );
}

/// `picked` is a device's id, and whether the demo plays in its place.
fn device_list(
    ui: &mut Ui,
    shared: &mut Shared,
    id: &str,
    picked: &mut (Option<String>, bool),
    with_demo: bool,
) {
    let mut options = vec![((None, false), "Default microphone".to_owned())];
    options.extend(
        shared.devices.iter().map(|device| ((Some(device.id.clone()), false), device.name.clone())),
    );
    if let Some(absent) =
        picked.0.clone().filter(|id| shared.devices.iter().all(|device| device.id != *id))
    {
        options.push(((Some(absent.clone()), false), absent));
    }
    options.extend(with_demo.then(|| ((picked.0.clone(), true), "Demo voice".to_owned())));
    shared.wants_devices |= list(ui, id, "The device to listen to", picked, options).clicked();
}

fn channel_list(ui: &mut Ui, id: &str, channel: &mut Option<u16>, count: u16) {
    let count = count.max(channel.map_or(0, |index| index + 1));
    let each = (0..count).map(|index| (Some(index), format!("Channel {}", index + 1)));
    let options = [(None, "All channels".to_owned())].into_iter().chain(each).collect();
    list(ui, id, "Which of the device's inputs carries the voice", channel, options);
}

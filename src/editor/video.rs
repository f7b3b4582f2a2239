//! The Video tab: recording takes, and exporting them.

use super::requests::Requests;
use super::theme;
use super::widgets::{heading, labelled_switch, list, segments, title, wide_button};
use crate::export::{Format, Report};
use crate::live::{
    Aspect, Command, ListedTake, Selection, VideoChoices, VideoCommand, VideoStatus,
};
use crate::store::timeline::format_time;
use crate::takes::Status;
use egui::{ProgressBar, Ui};
use std::path::Path;

/// What the picture's corner says about the recording.
pub fn recording_label(status: &Status) -> Option<String> {
    status.is_armed.then(|| match status.is_rolling {
        true => format!("Recording {}", format_time(status.seconds)),
        false => "Armed: play or bounce".into(),
    })
}

/// How the last export ended.
pub struct Outcome {
    pub text: String,
    pub is_trouble: bool,
}

impl Outcome {
    pub fn of(file: &Path, result: anyhow::Result<Report>) -> Self {
        match result {
            Ok(Report { faults, notes, .. }) => Self {
                is_trouble: !faults.is_empty(),
                text: [vec![format!("Wrote {}", file.display())], faults, notes]
                    .concat()
                    .join("\n"),
            },
            Err(error) => Self { text: format!("No video: {error:#}"), is_trouble: true },
        }
    }
}

pub fn tab(ui: &mut Ui, status: &VideoStatus, outcome: Option<&Outcome>, requests: &mut Requests) {
    heading(ui, "Take");
    let record = record_button(ui, &status.recording);
    heading(ui, "Export");
    let export =
        [take_list, sound_lists, choices, export_button].map(|control| control(ui, status));
    requests.commands.extend(export.into_iter().chain([record]).flatten().map(Command::Video));
    if let Some(Selection { is_transparent: true, format, .. }) = status.selection
        && !format.holds_alpha()
    {
        let warning = "This format cannot be transparent, so the background will be black. MOV, WEBM and PNG keep it.";
        ui.colored_label(theme::ALERT, warning);
    }
    if status.recording.was_empty {
        let warning = "Nothing was recorded: the track did not play while it was armed.";
        ui.colored_label(theme::ALERT, warning);
    }
    if let Some(Outcome { text, is_trouble }) = outcome.filter(|_| status.export.is_none()) {
        ui.colored_label(if *is_trouble { theme::ALERT } else { theme::DIM }, text);
    }
    if ui.button("Show folder").on_hover_text("Opens the folder of takes and videos").clicked() {
        requests.give(Command::ShowFolder(status.folder.clone()));
    }
}

fn record_button(ui: &mut Ui, recording: &Status) -> Option<VideoCommand> {
    let help =
        "Keeps the sound and every change while the track plays, also with this window closed";
    let (label, fill, command) = match recording.is_armed {
        true => ("Stop recording", Some(theme::RECORDING), VideoCommand::StopRecording),
        false => ("Record take", None, VideoCommand::Record),
    };
    wide_button(ui, label, fill).on_hover_text(help).clicked().then_some(command)
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn take_list(ui: &mut Ui, status: &VideoStatus) -> Option<VideoCommand> {
    let row = |ListedTake { take, is_own }: &ListedTake| {
        let (length, start) = (format_time(take.seconds), format_time(take.start_seconds));
        let owner = if *is_own { "" } else { "Other: " };
        (Some(take.id.clone()), format!("{owner}{}: {length}, from {start}", name_of(&take.folder)))
    };
    let selected = status.selection.as_ref().map(|selection| &selection.path);
    let current = status.takes.iter().find(|listed| Some(&listed.take.folder) == selected);
    let current = current.map(|listed| listed.take.id.clone());
    let no_take = selected.map_or("No take recorded here yet".into(), |file| name_of(file));
    let rows = current.is_none().then_some((None, no_take)).into_iter();
    let rows = rows.chain(status.takes.iter().map(row)).collect();

    let help =
        "The take, its length, and its place on the timeline. Those recorded here come first";
    let mut picked = current.clone();
    if list(ui, "take", help, &mut picked, rows).clicked() {
        return Some(VideoCommand::ListTakes);
    }
    picked.filter(|id| Some(id) != current.as_ref()).map(VideoCommand::PickTake)
}

/// Shows only the lists that offer a choice.
fn sound_lists(ui: &mut Ui, status: &VideoStatus) -> Option<VideoCommand> {
    let (tracks, mut pick) = (&status.tracks, status.pick);
    if tracks.len() > 1 {
        let each =
            tracks.iter().enumerate().map(|(index, track)| (Some(index), track.label.clone()));
        let rows = [(None, "Find the track".to_owned())].into_iter().chain(each).collect();
        list(ui, "track", "The track that carries the voice", &mut pick.track, rows);
    }
    let offered = tracks
        .iter()
        .enumerate()
        .filter(|(index, _)| pick.track.is_none_or(|picked| picked == *index));
    let channels = offered.map(|(_, track)| track.channels).max().unwrap_or(0);
    pick.channel.take_if(|channel| *channel >= channels);
    if channels > 1 {
        let each = (0..channels).map(|index| (Some(index), format!("Channel {}", index + 1)));
        let rows = [(None, "Find the channel".to_owned())].into_iter().chain(each).collect();
        list(ui, "file channel", "The channel that carries the voice", &mut pick.channel, rows);
    }
    (pick != status.pick).then_some(VideoCommand::PickSound(pick))
}

fn choices(ui: &mut Ui, status: &VideoStatus) -> Option<VideoCommand> {
    let (mut choices, width): (VideoChoices, _) = (status.choices.clone(), ui.available_width());
    let aspects = Aspect::ALL.map(|aspect| title(aspect.name()));
    let help = "1920 × 1080, 1080 × 1080 or 1080 × 1920, at 30 frames a second";
    if let Some(index) = segments(ui, width, &aspects, Some(choices.aspect as usize), help) {
        choices.aspect = Aspect::ALL[index];
    }
    let formats = Format::ALL.map(|format| format.ending().to_uppercase());
    let format = status.selection.as_ref().map(|selection| selection.format).or(choices.format);
    let help = "MP4 plays everywhere. MOV, WEBM and PNG keep a transparent background";
    let shown = format.unwrap_or(Format::Mp4) as usize;
    if let Some(index) = segments(ui, width, &formats, Some(shown), help) {
        choices.format = Some(Format::ALL[index]);
    }
    let help = "Uses the look on screen now, in place of the recorded one";
    choices.restyle ^= labelled_switch(ui, "Use the current look", help, choices.restyle);
    (choices != status.choices).then_some(VideoCommand::Choose(choices))
}

fn export_button(ui: &mut Ui, status: &VideoStatus) -> Option<VideoCommand> {
    if let Some(progress) = &status.export {
        let bar = ProgressBar::new(progress.fraction()).text(progress.summary());
        ui.add(bar.corner_radius(theme::RADIUS));
        let cancel = ui.button("Cancel").on_hover_text("Stops, and leaves no file");
        return cancel.clicked().then_some(VideoCommand::CancelExport);
    }
    let button = ui.add_enabled_ui(status.selection.is_some(), |ui| {
        wide_button(ui, "Export video", Some(theme::SELECTED))
    });
    let button = button.inner.on_hover_text("Renders in the background");
    button.clicked().then_some(VideoCommand::Export)
}

//! The Video tab: recording takes, making a show of them, and exporting it.

mod files;
mod show;
mod takes;

pub use files::is_show_file;
pub use show::rate_name;

use super::requests::Requests;
use super::theme;
use super::widgets::{beside, heading, labelled_switch, segments, title, wide_button};
use crate::export::{Format, Report};
use crate::live::{
    Aspect, Command, PreviewCommand, PreviewStatus, Selection, VideoChoices, VideoCommand,
    VideoStatus,
};
use crate::store::timeline::format_time;
use crate::takes::Status;
use egui::{Button, ProgressBar, Ui, vec2};
use files::{FileDialog, Purpose};
use std::path::Path;
use takes::TakeList;

/// What the picture's corner says about the recording.
pub fn recording_label(status: &Status) -> Option<String> {
    let tracks = match status.armed_peers {
        0 => String::new(),
        peers => format!(" on {} tracks", peers + 1),
    };
    status.is_armed.then(|| match status.is_rolling {
        true => format!("Recording {}{tracks}", format_time(status.seconds)),
        false => format!("Armed{tracks}: play or bounce"),
    })
}

/// How the last export or command ended.
pub struct Outcome {
    pub text: String,
    pub is_trouble: bool,
    /// Of a command, which the next one makes stale.
    pub is_answer: bool,
}

impl Outcome {
    pub fn of(file: &Path, result: anyhow::Result<Report>) -> Self {
        let (text, is_trouble) = match result {
            Ok(Report { faults, notes, .. }) => {
                let (wrote, is_trouble) = (format!("Wrote {}", file.display()), !faults.is_empty());
                ([vec![wrote], faults, notes].concat().join("\n"), is_trouble)
            }
            Err(error) => (format!("No video: {error:#}"), true),
        };
        Self { text, is_trouble, is_answer: false }
    }

    pub fn of_command(answer: anyhow::Result<Option<String>>) -> Option<Self> {
        let is_trouble = answer.is_err();
        let text = answer.unwrap_or_else(|error| Some(format!("{error:#}")))?;
        Some(Self { text, is_trouble, is_answer: true })
    }
}

#[derive(Default)]
pub struct VideoTab {
    pub outcome: Option<Outcome>,
    takes: TakeList,
    dialog: FileDialog,
}

impl VideoTab {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &VideoStatus,
        preview: Option<&PreviewStatus>,
        requests: &mut Requests,
    ) {
        if self.dialog.is_open() {
            return self.dialog.show(ui, requests);
        }
        heading(ui, "Take");
        let record = record_button(ui, &status.recording);
        heading(ui, "Export");
        let picked = self.takes.show(ui, status).or(takes::sound_lists(ui, status));
        let mut choices = status.choices.clone();
        shape_and_format(ui, status, &mut choices);
        export_buttons(ui, status, preview.is_some(), requests);
        self.messages(ui, status, preview);

        let mut wanted = None;
        if status.selection.is_some() || !choices.show.attachments.is_empty() {
            wanted = show::controls(ui, status.selection.as_ref(), &mut choices, requests);
            ui.add_space(7.0);
        }
        if let Some(purpose) = file_buttons(ui, status, requests).or(wanted.map(Purpose::Attach)) {
            self.dialog.open(purpose, status);
        }
        let chosen = (choices != status.choices).then(|| VideoCommand::Choose(Box::new(choices)));
        [chosen, picked, record].into_iter().flatten().for_each(|it| requests.give_videos(it));
    }

    fn messages(&self, ui: &mut Ui, status: &VideoStatus, preview: Option<&PreviewStatus>) {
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
        let of_preview = preview.and_then(|preview| preview.sight.problem.as_ref());
        if let Some(problem) = status.problem.as_ref().or(of_preview) {
            ui.colored_label(theme::ALERT, problem);
        }
        let is_current = |outcome: &&Outcome| outcome.is_answer || status.export.is_none();
        if let Some(Outcome { text, is_trouble, .. }) = self.outcome.as_ref().filter(is_current) {
            ui.colored_label(if *is_trouble { theme::ALERT } else { theme::DIM }, text);
        }
    }
}

fn record_button(ui: &mut Ui, recording: &Status) -> Option<VideoCommand> {
    let help = "Keeps the sound and every change while it plays, on each track that has Orbvox, also with this window closed";
    let (label, fill, command) = match recording.is_armed {
        true => ("Stop recording", Some(theme::RECORDING), VideoCommand::StopRecording),
        false => ("Record take", None, VideoCommand::Record),
    };
    wide_button(ui, label, fill).on_hover_text(help).clicked().then_some(command)
}

fn shape_and_format(ui: &mut Ui, status: &VideoStatus, choices: &mut VideoChoices) {
    let (aspects, width) = (Aspect::ALL.map(|aspect| title(aspect.name())), ui.available_width());
    let shown = Aspect::ALL.iter().position(|aspect| aspect.size() == choices.size());
    let help = "1920 × 1080, 1080 × 1080 or 1080 × 1920";
    if let Some(index) = segments(ui, width, &aspects, shown, help) {
        choices.set_size(Aspect::ALL[index].size());
    }
    let formats = Format::ALL.map(|format| format.ending().to_uppercase());
    let format = status.selection.as_ref().map(|selection| selection.format).or(choices.format);
    let help = "MP4 plays everywhere. MOV, WEBM and PNG keep a transparent background";
    let shown = format.unwrap_or(Format::Mp4) as usize;
    if let Some(index) = segments(ui, width, &formats, Some(shown), help) {
        choices.format = Some(Format::ALL[index]);
    }
    // A show file says how its speakers look.
    ui.add_enabled_ui(choices.show.file.is_none(), |ui| {
        let help = "Gives this take the look that is set now, in place of the recorded one";
        choices.restyle ^= labelled_switch(ui, "Use the current look", help, choices.restyle);
    });
}

fn export_buttons(ui: &mut Ui, status: &VideoStatus, is_previewing: bool, requests: &mut Requests) {
    ui.horizontal(|ui| {
        // An outline, since a fill would make it a twin of the Export button.
        let outline = if is_previewing { theme::ACCENT } else { theme::RAISED };
        let preview = Button::new("Preview").stroke((1.0, outline)).min_size(vec2(84.0, 32.0));
        let preview = ui.add_enabled(status.to_preview().is_some(), preview);
        let preview = preview.on_disabled_hover_text("It needs a take that is finished");
        if preview.on_hover_text("Shows the video in place of the live picture").clicked() {
            let command = if is_previewing { PreviewCommand::Close } else { PreviewCommand::Open };
            requests.for_preview.push(command);
        }
        let (label, fill, help, command) = match status.export {
            Some(_) => ("Cancel", None, "Stops, and leaves no file", VideoCommand::CancelExport),
            None => {
                let help = "Renders in the background";
                ("Export video", Some(theme::SELECTED), help, VideoCommand::Export)
            }
        };
        let is_enabled = status.selection.is_some() || status.export.is_some();
        let button = ui.add_enabled_ui(is_enabled, |ui| wide_button(ui, label, fill)).inner;
        // The second click of a double one would land on Cancel.
        let is_slip = status.export.is_some() && button.double_clicked();
        if button.on_hover_text(help).clicked() && !is_slip {
            requests.give_videos(command);
        }
    });
    if let Some(progress) = &status.export {
        let bar = ProgressBar::new(progress.fraction()).text(progress.summary());
        ui.add(bar.corner_radius(theme::RADIUS));
    }
    let episode = status.selection.as_ref().map(|selection| &selection.episode);
    if let Some(episode) = episode.filter(|episode| episode.from.or(episode.to).is_some()) {
        let [from, to] = [(episode.from, "the start"), (episode.to, "the end")]
            .map(|(point, otherwise)| point.map_or(otherwise.into(), format_time));
        let clear = |ui: &mut Ui| {
            if ui.button("Use all").on_hover_text("Clears the in and out points").clicked() {
                requests.give_videos(VideoCommand::Cut { from: None, to: None });
            }
        };
        beside(ui, clear, |ui| ui.label(format!("Only from {from} to {to}")));
    }
}

fn file_buttons(ui: &mut Ui, status: &VideoStatus, requests: &mut Requests) -> Option<Purpose> {
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        let open = ui.button("Open show").on_hover_text("Opens a show file").clicked();
        let save = ui.add_enabled(status.selection.is_some(), Button::new("Save show"));
        let save = save.on_hover_text("Writes all this as a file, also for `orbvox render`");
        if ui.button("Show folder").on_hover_text("Opens the folder of takes and videos").clicked()
        {
            requests.give(Command::ShowFolder(status.folder.clone()));
        }
        open.then_some(Purpose::Open).or(save.clicked().then_some(Purpose::Save))
    };
    ui.horizontal(buttons).inner
}

//! Picking, renaming and deleting takes, and finding the voice in a file.

use crate::editor::icons::{Icon, icon_button};
use crate::editor::theme;
use crate::editor::widgets::{beside, list, text_field};
use crate::live::{ListedTake, VideoCommand, VideoStatus, stem};
use crate::settings::LONGEST_NAME;
use crate::store::timeline::format_time;
use crate::takes::Take;
use egui::{Button, Key, Ui};

/// What the user has begun to do to a take.
enum Change {
    Rename { name: String, has_had_focus: bool },
    Delete,
}

#[derive(Default)]
pub struct TakeList {
    /// With the take's id.
    change: Option<(String, Change)>,
}

impl TakeList {
    pub fn show(&mut self, ui: &mut Ui, status: &VideoStatus) -> Option<VideoCommand> {
        let selected = status.selection.as_ref().map(|selection| &selection.path);
        let mut takes = status.takes.iter().map(|listed| &listed.take);
        let Some(take) = takes.find(|take| Some(&take.folder) == selected) else {
            return picker(ui, status, None);
        };
        let is_idle = status.export.is_none() && !take.is_being_written;
        self.change.take_if(|(id, _)| *id != take.id || !is_idle);
        if let Some((_, Change::Rename { .. })) = self.change {
            return self.name_field(ui, take);
        }
        let buttons = |ui: &mut Ui| {
            let delete = icon_button(ui, Icon::Bin, is_idle, "Delete take", "It asks first");
            let help = "The speaker goes by this name too";
            let rename = icon_button(ui, Icon::Pencil, is_idle, "Rename take", help)
                .then(|| Change::Rename { name: take.track.clone(), has_had_focus: false });
            if let Some(change) = rename.or(delete.then_some(Change::Delete)) {
                self.change = Some((take.id.clone(), change));
            }
        };
        let picked = beside(ui, buttons, |ui| picker(ui, status, Some(take)));
        match self.change {
            Some((_, Change::Delete)) => self.confirmation(ui, take).or(picked),
            _ => picked,
        }
    }

    fn name_field(&mut self, ui: &mut Ui, take: &Take) -> Option<VideoCommand> {
        let Some((_, Change::Rename { name, has_had_focus })) = &mut self.change else {
            return None;
        };
        let field = text_field(ui, "Take's name", "A new name, then Enter", name, LONGEST_NAME);
        if !std::mem::replace(has_had_focus, true) {
            field.request_focus();
        }
        if field.has_focus() {
            return None;
        }
        let name = name.trim().to_owned();
        self.change = None;
        let is_new = !name.is_empty() && name != take.track;
        (is_new && !ui.input(|input| input.key_pressed(Key::Escape)))
            .then(|| VideoCommand::RenameTake(take.clone(), name))
    }

    fn confirmation(&mut self, ui: &mut Ui, take: &Take) -> Option<VideoCommand> {
        let question = format!("Delete {}? Undo cannot bring it back.", stem(&take.folder));
        ui.colored_label(theme::ALERT, question);
        let buttons = ui.horizontal(|ui| {
            let keep = ui.button("Keep it").clicked();
            [keep, ui.add(Button::new("Delete for good").fill(theme::RECORDING)).clicked()]
        });
        let [keep, delete] = buttons.inner;
        self.change.take_if(|_| keep || delete);
        delete.then(|| VideoCommand::DeleteTake(take.clone()))
    }
}

fn picker(ui: &mut Ui, status: &VideoStatus, current: Option<&Take>) -> Option<VideoCommand> {
    let row = |ListedTake { take, is_own }: &ListedTake| {
        let (length, start) = (format_time(take.seconds), format_time(take.start_seconds));
        let owner = if *is_own { "" } else { "Other: " };
        (Some(take.id.clone()), format!("{owner}{}: {length}, from {start}", stem(&take.folder)))
    };
    let current = current.map(|take| take.id.clone());
    let file = status.selection.as_ref().map(|selection| &selection.path);
    let file = file.or(status.choices.show.file.as_ref()).and_then(|file| file.file_name());
    let no_take = file.map_or("No take recorded here yet".into(), |file| file.to_string_lossy());
    let rows = current.is_none().then(|| (None, no_take.into_owned())).into_iter();
    let rows = rows.chain(status.takes.iter().map(row)).collect();

    let help =
        "The take, its length, and its place on the timeline. Those recorded with it join it";
    let mut picked = current.clone();
    if list(ui, "take", help, &mut picked, rows).clicked() {
        return Some(VideoCommand::ListTakes);
    }
    picked.filter(|id| Some(id) != current.as_ref()).map(VideoCommand::PickTake)
}

/// Shows only the lists that offer a choice.
pub fn sound_lists(ui: &mut Ui, status: &VideoStatus) -> Option<VideoCommand> {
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

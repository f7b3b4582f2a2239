//! Choosing a file for the show, and opening and saving show files. It takes over the tab meanwhile.

use crate::editor::file_browser::FileBrowser;
use crate::editor::requests::Requests;
use crate::editor::theme;
use crate::editor::widgets::{heading, text_field, wide_button};
use crate::live::{Attachment, VideoCommand, VideoStatus, stem};
use crate::store::preset::{Preset, is_preset_file};
use crate::store::{document, files};
use egui::{Key, Ui};
use std::path::{Path, PathBuf};

const LONGEST_FILE_NAME: usize = 100;
/// For the rows above and below the list of files.
const ROOM_FOR_BUTTONS: f32 = 190.0;

/// Presets have the same ending. A damaged show counts, so that it gets a show's message.
pub fn is_show_file(file: &Path) -> bool {
    let text = || files::read_text(file, document::MAX_BYTES).unwrap_or_default();
    is_preset_file(file) && text().to_lowercase().contains("speaker") && Preset::load(file).is_err()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Attach(Attachment),
    Open,
    Save,
}

#[derive(Default)]
pub struct FileDialog {
    open: Option<(Purpose, FileBrowser)>,
    /// An episode's files tend to lie together.
    last_folder: Option<PathBuf>,
    name_to_save: String,
}

impl FileDialog {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn open(&mut self, purpose: Purpose, status: &VideoStatus) {
        let show = &status.choices.show;
        let folder_of = |file: Option<&PathBuf>| Some(file?.parent()?.to_owned());
        let browser = match purpose {
            Purpose::Attach(kind) => {
                let start = folder_of(show.attachments.get(&kind)).or(self.last_folder.clone());
                let start = start.or(folder_of(show.attachments.values().next()));
                FileBrowser::new(start, move |file| kind.fits(file))
            }
            Purpose::Open | Purpose::Save => {
                let start = folder_of(show.file.as_ref()).unwrap_or(status.folder.clone());
                FileBrowser::new(Some(start), is_preset_file)
            }
        };
        self.name_to_save = status.selection.iter().map(|selection| &*selection.name).collect();
        self.open = Some((purpose, browser));
    }

    pub fn show(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let Some((purpose, browser)) = &mut self.open else { return };
        heading(ui, purpose.title());
        let picked = browser.show(ui, (ui.clip_rect().height() - ROOM_FOR_BUTTONS).min(420.0));
        let name = &mut self.name_to_save;
        let is_done = match (*purpose, picked) {
            (Purpose::Save, picked) => {
                picked.iter().for_each(|file| *name = stem(file));
                save_row(ui, browser.folder(), name).map(|it| requests.give_videos(it)).is_some()
            }
            (Purpose::Attach(kind), Some(file)) => {
                self.last_folder = Some(browser.folder().to_owned());
                requests.give_and_preview(VideoCommand::Attach(kind, file));
                true
            }
            (Purpose::Open, Some(file)) => {
                requests.give_and_preview(VideoCommand::OpenShow(file));
                true
            }
            (_, None) => false,
        };
        if ui.button("Cancel").clicked() || is_done {
            self.open = None;
        }
    }
}

impl Purpose {
    fn title(self) -> &'static str {
        match self {
            Self::Attach(Attachment::Art) => "Choose the art",
            Self::Attach(Attachment::Captions) => "Choose the captions",
            Self::Attach(Attachment::Sound) => "Choose the finished mix",
            Self::Attach(Attachment::BackgroundImage) => "Choose the background",
            Self::Attach(Attachment::Font) => "Choose the font",
            Self::Open => "Open a show",
            Self::Save => "Save the show",
        }
    }
}

/// Replacing a file takes a click on a button that says so.
fn save_row(ui: &mut Ui, folder: &Path, name: &mut String) -> Option<VideoCommand> {
    let field = text_field(ui, "File name", "A name for the file", name, LONGEST_FILE_NAME);
    let name = name.trim();
    let ending = if is_preset_file(name.as_ref()) { "" } else { ".toml" };
    let file = folder.join(format!("{name}{ending}"));
    let may_replace = file.exists();
    let (label, fill) = match may_replace {
        true => ("Replace the file of this name", theme::RECORDING),
        false => ("Save", theme::SELECTED),
    };
    let button = ui.add_enabled_ui(!name.is_empty(), |ui| wide_button(ui, label, Some(fill))).inner;
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    (button.clicked() || is_entered && button.enabled() && !may_replace)
        .then_some(VideoCommand::SaveShow { file, may_replace })
}

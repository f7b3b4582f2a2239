//! Picks a file inside the editor. A system dialog needs a thread that could outlive the plugin.

use egui::{Button, Label, ScrollArea, Ui};
use std::path::{Path, PathBuf};

pub struct FileBrowser {
    folder: PathBuf,
    wanted: fn(&Path) -> bool,
    /// Folders first. True marks a file.
    entries: Vec<(bool, PathBuf)>,
}

impl FileBrowser {
    pub fn new(wanted: fn(&Path) -> bool) -> Self {
        let start = dirs::download_dir().filter(|folder| folder.is_dir()).or_else(dirs::home_dir);
        Self::at(start.unwrap_or_default(), wanted)
    }

    fn at(folder: PathBuf, wanted: fn(&Path) -> bool) -> Self {
        let listing = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let visible =
            listing.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut entries: Vec<_> =
            visible.map(|entry| (!entry.path().is_dir(), entry.path())).collect();
        entries.retain(|(is_file, path)| !is_file || wanted(path));
        if cfg!(windows) && folder.parent().is_none() {
            // Nothing encloses the drives, so each lists the others.
            let drives = ('C'..='Z').map(|letter| PathBuf::from(format!("{letter}:\\")));
            entries.extend(
                drives
                    .filter(|drive| *drive != folder && drive.is_dir())
                    .map(|drive| (false, drive)),
            );
        }
        entries.sort();
        Self { folder, wanted, entries }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut chosen = None;
        ui.horizontal(|ui| {
            if ui.button("Up").on_hover_text("Goes to the enclosing folder").clicked() {
                chosen = self.folder.parent().map(|parent| (false, parent.to_owned()));
            }
            ui.add(Label::new(self.folder.to_string_lossy()).truncate());
        });
        let (list, row_height) =
            (ScrollArea::vertical().auto_shrink(false), ui.spacing().interact_size.y);
        list.max_height(260.0).show_rows(ui, row_height, self.entries.len(), |ui, rows| {
            for (is_file, path) in &self.entries[rows] {
                let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
                let label = if *is_file { name.into_owned() } else { format!("{name}/") };
                if ui.add(Button::new(label).frame_when_inactive(*is_file)).clicked() {
                    chosen = Some((*is_file, path.clone()));
                }
            }
        });
        let (is_file, path) = chosen?;
        if !is_file {
            *self = Self::at(path.clone(), self.wanted);
        }
        is_file.then_some(path)
    }
}

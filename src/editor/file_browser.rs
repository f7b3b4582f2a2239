//! Picks a file inside the editor. A system dialog needs a thread that could outlive the plugin.

use egui::{Button, Label, ScrollArea, Ui};
use std::path::{Path, PathBuf};

pub struct FileBrowser {
    folder: PathBuf,
    wanted: Box<dyn Fn(&Path) -> bool + Send>,
    /// Folders first. True marks a file.
    entries: Vec<(bool, PathBuf)>,
}

impl FileBrowser {
    /// With no folder to start in, it starts among the user's downloads.
    pub fn new(start: Option<PathBuf>, wanted: impl Fn(&Path) -> bool + Send + 'static) -> Self {
        let mut starts = [start, dirs::download_dir(), dirs::home_dir()].into_iter().flatten();
        let mut browser =
            Self { folder: PathBuf::new(), wanted: Box::new(wanted), entries: Vec::new() };
        browser.go_to(starts.find(|folder| folder.is_dir()).unwrap_or_default());
        browser
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn go_to(&mut self, folder: PathBuf) {
        let listing = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let visible =
            listing.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut entries: Vec<_> =
            visible.map(|entry| (!entry.path().is_dir(), entry.path())).collect();
        let is_take = |folder: &Path| folder.extension().is_some_and(|ending| ending == "take");
        entries
            .retain(|(is_file, path)| if *is_file { (self.wanted)(path) } else { !is_take(path) });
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
        (self.folder, self.entries) = (folder, entries);
    }

    pub fn show(&mut self, ui: &mut Ui, height: f32) -> Option<PathBuf> {
        let mut chosen = None;
        ui.horizontal(|ui| {
            if ui.button("Up").on_hover_text("Goes to the enclosing folder").clicked() {
                chosen = self.folder.parent().map(|parent| (false, parent.to_owned()));
            }
            let name = self.folder.file_name().unwrap_or(self.folder.as_os_str());
            let label = Label::new(name.to_string_lossy()).truncate();
            ui.add(label.show_tooltip_when_elided(false))
                .on_hover_text(self.folder.to_string_lossy());
        });
        let (list, row_height) =
            (ScrollArea::vertical().auto_shrink(false), ui.spacing().interact_size.y);
        list.id_salt(&self.folder).max_height(height).show_rows(
            ui,
            row_height,
            self.entries.len(),
            |ui, rows| {
                for (is_file, path) in &self.entries[rows] {
                    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
                    let label = if *is_file { name.into_owned() } else { format!("{name}/") };
                    if ui.add(Button::new(label).truncate().frame_when_inactive(*is_file)).clicked()
                    {
                        chosen = Some((*is_file, path.clone()));
                    }
                }
            },
        );
        let (is_file, path) = chosen?;
        if !is_file {
            self.go_to(path.clone());
        }
        is_file.then_some(path)
    }
}

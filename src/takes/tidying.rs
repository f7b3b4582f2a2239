//! Renaming and deleting takes.

use super::label::{self, Label};
use super::{AUDIO, CHANGES, SHOW_FILE, Take, folders, in_use};
use crate::settings::check_name_length;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::ErrorKind;

impl Take {
    /// Names the speaker, and the folder after them. The number and the id stay.
    pub fn rename(&self, name: &str) -> Result<Self> {
        let name = name.trim();
        ensure!(!name.is_empty(), "a take needs a name");
        check_name_length(name)?;
        ensure!(!name.contains(char::is_control), "a name is one line of text");
        self.ensure_untouched()?;
        let number = folders::number_of(&self.folder).into();
        let folder = self.folder.with_file_name(folders::name(number, name));
        // Where names ignore letter case, the folder in the way may be this take's own.
        let is_free = folder.symlink_metadata().is_err()
            || Self::open(&folder).is_ok_and(|there| there.id == self.id);
        ensure!(is_free, "{} exists already", folder.display());

        // The label goes first: without one, a version 1 take's id would change with its folder.
        let before = Label::read(&self.folder)?;
        Label { track: name.to_owned(), ..before.clone() }.rewrite(&self.folder)?;
        if let Err(error) = fs::rename(&self.folder, &folder) {
            before.rewrite(&self.folder)?;
            return Err(error).with_context(|| format!("cannot rename {}", self.folder.display()));
        }
        Self::open(&folder)
    }

    /// Anything else that was put in the take's folder stays, and then so does the folder.
    pub fn delete(self) -> Result<()> {
        self.ensure_untouched()?;
        let own = [AUDIO, CHANGES, SHOW_FILE, label::FILE, in_use::FILE]
            .map(|name| self.folder.join(name));
        for file in own.into_iter().chain(Vec::from_iter(self.others())) {
            if let Some(error) = fs::remove_file(&file).err()
                && error.kind() != ErrorKind::NotFound
            {
                return Err(error).with_context(|| format!("cannot delete {}", file.display()));
            }
        }
        _ = fs::remove_dir(&self.folder);
        Ok(())
    }

    /// A listing can be old, so this asks the disk again.
    fn ensure_untouched(&self) -> Result<()> {
        let now = Self::open(&self.folder)?;
        ensure!(now.id == self.id, "{} is another take now", self.folder.display());
        ensure!(!now.is_being_written, "the take is still being recorded: stop recording first");
        Ok(())
    }
}

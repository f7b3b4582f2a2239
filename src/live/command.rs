//! What an editor may ask of its instance. Changes of parameters go through the host instead.

use super::{Instance, VideoCommand, VideoStatus};
use crate::lock;
use crate::media::locate::show_in_file_manager;
use crate::remote::PageChoice;
use crate::settings::Settings;
use anyhow::{Context, Result};
use glam::Vec3;
use std::path::PathBuf;

pub enum Command {
    Video(VideoCommand),
    SwitchPage {
        is_on: bool,
    },
    /// Gives the browser source a port that the user typed.
    MovePage(PageChoice),
    /// A direction as the viewer sees it.
    Dent(Vec3),
    ShowFolder(PathBuf),
}

impl Instance {
    /// It may read the disk, so ask only while the answer is on screen.
    pub fn video_status(&self, settings: &Settings) -> VideoStatus {
        lock(&self.videos).status(&mut lock(&self.takes), settings)
    }

    /// `settings` are those on the controls. It may return a line for the user.
    pub fn obey(&self, command: Command, settings: &Settings) -> Result<Option<String>> {
        match command {
            Command::Video(command) => {
                return lock(&self.videos).obey(command, &mut lock(&self.takes), settings);
            }
            Command::SwitchPage { is_on } => self.page.switch(is_on),
            Command::MovePage(choice) => self.page.insist_on(choice),
            Command::Dent(direction) => self.hub.values.dent(direction),
            Command::ShowFolder(folder) => {
                std::fs::create_dir_all(&folder)
                    .with_context(|| format!("cannot make {}", folder.display()))?;
                show_in_file_manager(&folder);
                // There may be no file manager.
                return Ok(Some(folder.display().to_string()));
            }
        }
        Ok(None)
    }
}

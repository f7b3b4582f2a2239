//! What the standalone remembers between runs.

use super::capture::Choice;
use crate::editor::{DEFAULT_SIZE, MAX_SIZE, MIN_SIZE};
use crate::settings::Settings;
use crate::settings::document::{self, Document};
use anyhow::{Context, Result};
use egui::Vec2;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    pub settings: Settings,
    pub input: Choice,
    pub window_size: Vec2,
}

impl Default for Saved {
    fn default() -> Self {
        Self { settings: Settings::default(), input: Choice::default(), window_size: DEFAULT_SIZE }
    }
}

pub fn path() -> PathBuf {
    document::config_folder().join("settings.toml")
}

impl Saved {
    /// A file that cannot be read is moved aside, so that the next save does not destroy it.
    pub fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = document::read_text(path, document::MAX_BYTES);
        text.and_then(|text| Self::parse(&text)).or_else(|fault| {
            let names = (1..).map(|number| path.with_extension(format!("unread-{number}.toml")));
            let aside = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
            std::fs::rename(path, &aside)?;
            Err(fault.context(format!(
                "The settings could not be read and are kept as {}",
                aside.display()
            )))
        })
    }

    fn parse(text: &str) -> Result<Self> {
        let mut document = Document::parse(text)?;
        let channel = document.take::<NonZeroU8>("channel")?;
        let size = document.take::<u16>("width")?.zip(document.take::<u16>("height")?);
        let size =
            size.map_or(DEFAULT_SIZE, |(width, height)| Vec2::new(width.into(), height.into()));
        Ok(Self {
            input: Choice {
                device: document.take("device")?,
                channel: channel.map(|number| u16::from(number.get() - 1)),
            },
            window_size: size.clamp(MIN_SIZE, MAX_SIZE),
            settings: Settings::default().with(document.values()?),
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let Vec2 { x, y } = self.window_size;
        let mut extra = vec![("width", (x as i64).into()), ("height", (y as i64).into())];
        extra.extend(self.input.device.as_deref().map(|id| ("device", id.into())));
        extra.extend(self.input.channel.map(|index| ("channel", (i64::from(index) + 1).into())));
        std::fs::create_dir_all(path.parent().context("no folder")?)?;
        document::write_atomically(path, document::compose(&extra, self.settings.iter()).as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Param;

    #[test]
    fn the_fixture_of_version_1_opens_whole_and_saves_the_same() {
        let saved = Saved::parse(include_str!("../../tests/fixtures/settings-1.toml")).unwrap();
        assert_eq!(saved.input, Choice { device: Some("alsa:pulse".into()), channel: Some(1) });
        assert_eq!(saved.window_size, Vec2::new(900.0, 600.0));
        assert_eq!((saved.settings[Param::Skin], saved.settings[Param::Gain]), (2.0, -4.5));
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        saved.save(&path).unwrap();
        assert_eq!(Saved::load(&path).unwrap(), saved);
    }

    #[test]
    fn a_damaged_file_is_reported_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::fs::write(&path, "version = 1\nglow = lots").unwrap();
        assert!(format!("{:#}", Saved::load(&path).unwrap_err()).contains("line 2"));
        let kept = std::fs::read_to_string(folder.path().join("settings.unread-1.toml"));
        assert_eq!(kept.unwrap(), "version = 1\nglow = lots");
    }
}

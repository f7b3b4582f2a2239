//! A show file: an episode's speakers, text and pictures, with paths relative to the file itself.

use super::document::{self, Document};
use super::preset::{Library, is_preset_file};
use super::timeline::parse_time;
use super::{FrameRate, files, parse_size};
use crate::settings::{MAX_SPEAKERS, Param, Theme};
use anyhow::{Context, Result, ensure};
use glam::UVec2;
use std::num::NonZeroUsize;
use std::path::{Component, Path, PathBuf};
use toml::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Episode {
    pub speakers: Vec<Role>,
    /// For every speaker. A speaker's own values hold over these.
    pub values: Vec<(Param, f32)>,
    pub title: Option<String>,
    pub art: Option<PathBuf>,
    pub captions: Option<PathBuf>,
    /// A finished mix, in place of the sum of the speakers.
    pub sound: Option<PathBuf>,
    pub theme: Option<Theme>,
    pub background_image: Option<PathBuf>,
    pub font: Option<PathBuf>,
    pub size: Option<UVec2>,
    pub rate: Option<FrameRate>,
    pub from: Option<f64>,
    pub to: Option<f64>,
}

/// One speaker of an episode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Role {
    /// A file, a take, or `-` for the standard input. `None` is the built-in voice.
    pub source: Option<PathBuf>,
    pub name: Option<String>,
    /// Both count from 1.
    pub track: Option<NonZeroUsize>,
    pub channel: Option<NonZeroUsize>,
    /// A preset's name or file.
    pub preset: Option<PathBuf>,
    /// These hold over the preset, and over all that a take recorded for them.
    pub values: Vec<(Param, f32)>,
    pub timeline: Option<PathBuf>,
    /// When its sound starts in the episode. Without it, takes line up as on the host's timeline.
    pub start: Option<f64>,
}

pub fn parse_theme(text: &str) -> Result<Theme> {
    let theme = Theme::ALL.iter().find(|theme| theme.id().eq_ignore_ascii_case(text.trim()));
    theme.copied().with_context(|| format!("`{text}` is no theme: use {}", Theme::IDS.join(", ")))
}

impl Episode {
    pub fn load(file: &Path, presets: &Library) -> Result<Self> {
        let read = || {
            let text = files::read_text(file, document::MAX_BYTES)?;
            Self::parse(&text, &std::path::absolute(file)?.with_file_name(""), presets)
        };
        read().with_context(|| format!("cannot load {}", file.display()))
    }

    fn parse(text: &str, folder: &Path, presets: &Library) -> Result<Self> {
        let mut file = Document::parse(text)?;
        let sections = file.take_sections("speaker");
        ensure!(!sections.is_empty(), "line 1: a show needs at least one [[speaker]] section");
        if let Some(extra) = sections.get(MAX_SPEAKERS) {
            anyhow::bail!("line {}: a show holds at most {MAX_SPEAKERS} speakers", extra.line);
        }
        let existing = |path: &str| existing_path(folder, path);
        Ok(Self {
            title: file.take("title")?,
            art: file.take_with("art", existing)?,
            captions: file.take_with("captions", existing)?,
            sound: file.take_with("sound", existing)?,
            theme: file.take_with("theme", parse_theme)?,
            background_image: file.take_with("background_image", existing)?,
            font: file.take_with("font", existing)?,
            size: file.take_with("size", parse_size)?,
            rate: file.take_with("fps", str::parse)?,
            from: file.take_with("from", parse_time)?,
            to: file.take_with("to", parse_time)?,
            values: file.values()?,
            speakers: (sections.into_iter())
                .map(|section| Role::parse(section, folder, presets))
                .collect::<Result<_>>()?,
        })
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        let text = self.compose(&std::path::absolute(file)?.with_file_name(""))?;
        files::write_atomically(file, text.as_bytes())
    }

    fn compose(&self, folder: &Path) -> Result<String> {
        let path = |path: &Option<PathBuf>| path_entry(path.as_deref(), folder);
        let entries = present([
            ("title", self.title.as_deref().map(Value::from)),
            ("art", path(&self.art)?),
            ("captions", path(&self.captions)?),
            ("sound", path(&self.sound)?),
            ("theme", self.theme.map(|theme| theme.id().into())),
            ("background_image", path(&self.background_image)?),
            ("font", path(&self.font)?),
            ("size", self.size.map(|size| format!("{}x{}", size.x, size.y).into())),
            ("fps", self.rate.map(|rate| rate.to_string().into())),
            ("from", self.from.map(Value::from)),
            ("to", self.to.map(Value::from)),
        ]);
        let mut text = document::compose(&entries, last_of_each(&self.values));
        for role in &self.speakers {
            text += &format!("\n[[speaker]]\n{}", role.compose(folder)?);
        }
        Ok(text)
    }

    /// The files that it is made of, but for those inside takes.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let own = [&self.art, &self.captions, &self.sound, &self.background_image, &self.font];
        let roles =
            self.speakers.iter().flat_map(|role| [&role.source, &role.preset, &role.timeline]);
        own.into_iter().chain(roles).flatten()
    }
}

impl Role {
    fn parse(mut section: Document, folder: &Path, presets: &Library) -> Result<Self> {
        let existing = |path: &str| existing_path(folder, path);
        let preset = |text: &str| {
            let preset = if is_preset_file(text.as_ref()) { existing(text)? } else { text.into() };
            presets.find(&preset).map(|_| preset)
        };
        let source = section.take_with("source", existing)?;
        ensure!(source.is_some(), "line {}: this speaker needs a source", section.line);
        Ok(Self {
            source,
            name: section.take("name")?,
            track: section.take("track")?,
            channel: section.take("channel")?,
            preset: section.take_with("preset", preset)?,
            timeline: section.take_with("timeline", existing)?,
            start: section.take_with("start", parse_time)?,
            values: section.values()?,
        })
    }

    fn compose(&self, folder: &Path) -> Result<String> {
        let source = self.source.as_deref().filter(|&source| source != "-");
        ensure!(source.is_some(), "a show file needs a file or a take for each speaker");
        let number = |number: NonZeroUsize| Value::from(number.get() as i64);
        let preset = match &self.preset {
            Some(name) if !is_preset_file(name) => Some(name.to_string_lossy().as_ref().into()),
            file => path_entry(file.as_deref(), folder)?,
        };
        let entries = present([
            ("source", path_entry(source, folder)?),
            ("name", self.name.as_deref().map(Value::from)),
            ("track", self.track.map(number)),
            ("channel", self.channel.map(number)),
            ("preset", preset),
            ("timeline", path_entry(self.timeline.as_deref(), folder)?),
            ("start", self.start.map(Value::from)),
        ]);
        Ok(document::compose_section(&entries, last_of_each(&self.values)))
    }
}

/// Either slash separates, so that a show file travels between systems.
fn existing_path(folder: &Path, text: &str) -> Result<PathBuf> {
    let path = folder.join(text.replace('\\', "/"));
    path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(path)
}

/// Relative to `folder`, unless it lies on another drive.
fn path_entry(path: Option<&Path>, folder: &Path) -> Result<Option<Value>> {
    let Some(path) = path else { return Ok(None) };
    // Through a link, `..` would lead elsewhere.
    let real = |path: &Path| {
        path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
    };
    let (path, folder) = (real(path)?, real(folder)?);
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir).filter(|_| shared > 0);
    let relative = PathBuf::from_iter(up.chain(path.components().skip(shared)));
    let text =
        relative.to_str().with_context(|| format!("{} is not named in Unicode", path.display()))?;
    Ok(Some(text.replace(std::path::MAIN_SEPARATOR, "/").into()))
}

fn present<const N: usize>(entries: [(&str, Option<Value>); N]) -> Vec<(&str, Value)> {
    entries.into_iter().filter_map(|(id, value)| Some((id, value?))).collect()
}

/// TOML allows a key only once.
fn last_of_each(values: &[(Param, f32)]) -> impl Iterator<Item = (Param, f32)> {
    Param::ALL
        .into_iter()
        .filter_map(|param| values.iter().rfind(|value| value.0 == param).copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixtures() -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
    }

    fn parse(text: &str) -> Result<Episode> {
        Episode::parse(text, &fixtures(), &Library { folder: "/nonexistent".into() })
    }

    const FIXTURE: &str = include_str!("../../tests/fixtures/show-1.toml");

    #[test]
    fn the_fixture_of_version_1_opens_whole_and_saves_the_same() {
        let episode = parse(FIXTURE).unwrap();
        let guest = &episode.speakers[1];
        assert_eq!(guest.source, Some(fixtures().join("chromium/sweep.flac")));
        assert_eq!(
            (guest.channel, &guest.values[..]),
            (NonZeroUsize::new(2), &[(Param::Skin, 15.0)][..])
        );
        assert_eq!(episode.compose(&fixtures()).unwrap(), FIXTURE);
    }

    #[test]
    fn paths_stay_right_when_it_is_saved_elsewhere() {
        let (episode, folder) = (parse(FIXTURE).unwrap(), tempfile::tempdir().unwrap());
        let file = folder.path().join("moved.toml");
        episode.save(&file).unwrap();
        let moved = Episode::load(&file, &Library::of_user()).unwrap();
        let real = |episode: &Episode| {
            Vec::from_iter(episode.files().map(|file| file.canonicalize().ok()))
        };
        assert_eq!(real(&moved), real(&episode));
    }

    #[test]
    fn it_reads_as_windows_saves_it_and_people_type_it() {
        let typed = FIXTURE.replace("[[speaker]]", "\n[[Speaker]]").replace("source", "SOURCE");
        let typed = typed
            .replace("\"chromium/voice.flac\"", "'chromium\\voice.flac'")
            .replace("night", "Night");
        assert_eq!(parse(&typed.replace('\n', "\r\n")).unwrap(), parse(FIXTURE).unwrap());
    }

    #[test]
    fn a_fault_is_reported_with_its_line() {
        let speaker = "[[speaker]]\nsource = \"take-1.take\"\n";
        for (text, line, cause) in [
            (format!("art = \"none.jpg\"\n{speaker}"), 2, "none.jpg"),
            (format!("tilte = \"x\"\n{speaker}"), 2, "`tilte`"),
            (format!("{speaker}preset = \"velvet\""), 4, "`velvet` is no preset"),
            (format!("{speaker}channel = 0"), 4, "`0` is no value for channel"),
            (format!("{speaker}[[speaker]]\nname = \"x\""), 4, "needs a source"),
            (speaker.repeat(7), 14, "at most 6 speakers"),
            (String::new(), 1, "at least one [[speaker]]"),
        ] {
            let message = format!("{:#}", parse(&format!("version = 1\n{text}")).unwrap_err());
            assert!(
                message.starts_with(&format!("line {line}: ")) && message.contains(cause),
                "{message}"
            );
        }
    }
}

//! Looks that can be saved, loaded and shared. A file's missing values are the defaults.

use super::document::{self, Document};
use super::files;
use crate::settings::{Param, Settings};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const ENDING: &str = "toml";
const LONGEST_NAME: usize = 48;

macro_rules! built_in {
    ($($name:ident)*) => {
        &[$((stringify!($name), include_str!(concat!("../../presets/", stringify!($name), ".toml")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = built_in!(
    aurora ember mercury soap opal jade candle urchin bullion carrara peppermint
    sunset terracotta peach transmission lattice cartoon newsprint sketch tartan
    singularity quasar oracle gilded hazel nebula arc meltdown
);

#[derive(Clone, Debug)]
pub struct Preset {
    pub name: String,
    pub settings: Settings,
}

impl Preset {
    fn parse(name: &str, text: &str) -> Result<Self> {
        let values = Document::parse(text)?.values_of(Param::is_part_of_look)?;
        Ok(Self { name: name.to_owned(), settings: Settings::default().with(values) })
    }

    pub fn load(file: &Path) -> Result<Self> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let text = files::read_text(file, document::MAX_BYTES);
        let preset = text.and_then(|text| Self::parse(&name, &text));
        preset.with_context(|| format!("cannot load {}", file.display()))
    }

    /// Any background may lie behind it. A trip through a host's lane rounds each value a little.
    pub fn is_showing(&self, settings: &Settings) -> bool {
        let mut body = self.settings.look().filter(|&(param, _)| !param.is_part_of_background());
        body.all(|(param, value)| (settings[param] - value).abs() < 1e-3)
    }
}

/// The built-in presets, and the user's own in one folder.
pub struct Library {
    pub folder: PathBuf,
}

impl Library {
    pub fn of_user() -> Self {
        Self { folder: files::config_folder().join("presets") }
    }

    fn files(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> =
            entries.map(|entry| entry.path()).filter(|file| is_preset_file(file)).collect();
        files.sort_by_key(|file| file.to_string_lossy().to_lowercase());
        files
    }

    fn file_named(&self, name: &str) -> Option<PathBuf> {
        let stem = |file: &PathBuf| Some(file.file_stem()?.to_str()?.to_lowercase());
        self.files().into_iter().find(|file| stem(file) == Some(name.trim().to_lowercase()))
    }

    /// A damaged file is an error in its place, and hides no other.
    pub fn all(&self) -> impl Iterator<Item = Result<Preset>> {
        let built_in = BUILT_IN.iter().map(|(name, text)| Preset::parse(name, text));
        built_in.chain(self.files().into_iter().map(|file| Preset::load(&file)))
    }

    /// Names only, so that this is safe for text from the network.
    pub fn named(&self, name: &str) -> Result<Preset> {
        if let Some((name, text)) = built_in_named(name) {
            return Preset::parse(name, text);
        }
        let Some(file) = self.file_named(name) else {
            let names: Vec<_> = self.all().flatten().map(|preset| preset.name).collect();
            bail!("`{name}` is no preset: use {}", names.join(", "));
        };
        Preset::load(&file)
    }

    pub fn find(&self, name_or_file: &Path) -> Result<Preset> {
        let is_name = name_or_file.components().count() == 1 && !is_preset_file(name_or_file);
        match name_or_file.to_str().filter(|_| is_name).map(|name| self.named(name)) {
            Some(Err(_)) if name_or_file.is_file() => Preset::load(name_or_file),
            Some(outcome) => outcome,
            None => Preset::load(name_or_file),
        }
    }

    pub fn would_replace(&self, name: &str) -> bool {
        self.file_named(name).is_some()
    }

    pub fn save(&self, name: &str, settings: &Settings) -> Result<PathBuf> {
        let name = name.trim();
        let is_plain = |letter: char| letter.is_alphanumeric() || " -_'()".contains(letter);
        ensure!(
            (1..=LONGEST_NAME).contains(&name.chars().count()) && name.chars().all(is_plain),
            "a name has up to {LONGEST_NAME} letters, digits, spaces and dashes"
        );
        ensure!(built_in_named(name).is_none(), "`{name}` is built in: choose another name");
        let file = self.file_named(name).unwrap_or(self.folder.join(name).with_extension(ENDING));
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot make {}", self.folder.display()))?;
        files::write_atomically(&file, document::compose(&[], settings.look()).as_bytes())?;
        Ok(file)
    }
}

pub(super) fn built_in() -> impl Iterator<Item = &'static Settings> {
    static LOOKS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
        BUILT_IN.iter().flat_map(|(name, text)| Preset::parse(name, text)).collect()
    });
    LOOKS.iter().map(|preset| &preset.settings)
}

fn built_in_named(name: &str) -> Option<(&'static str, &'static str)> {
    BUILT_IN.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
}

pub fn is_preset_file(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ENDING))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn library() -> (tempfile::TempDir, Library) {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("presets");
        (home, Library { folder })
    }

    #[test]
    fn the_built_in_presets_all_differ_and_the_first_is_the_default() {
        let presets: Vec<_> = library().1.all().map(Result::unwrap).collect();
        assert!(presets.len() >= 16 && presets[0].settings == Settings::default());
        for preset in &presets {
            assert_eq!(
                presets.iter().filter(|other| other.is_showing(&preset.settings)).count(),
                1
            );
        }
    }

    #[test]
    fn a_saved_look_loads_by_name_or_file_without_the_voice_settings() {
        let (_home, library) = library();
        let settings = Settings::arbitrary(&mut fastrand::Rng::with_seed(10));
        let file = library.save("My look", &settings).unwrap();
        assert!(!std::fs::read_to_string(&file).unwrap().contains("sensitivity"));
        for reference in [Path::new("MY LOOK"), &file] {
            let loaded = library.find(reference).unwrap().settings;
            assert_eq!(loaded, Settings::default().with(settings.look()));
        }
        assert!(library.would_replace("my look"));
        for name in ["../escape", "", "Ember"] {
            assert!(library.save(name, &settings).is_err(), "{name}");
        }
        assert_eq!(std::fs::read_dir(&library.folder).unwrap().count(), 1);
    }

    #[test]
    fn a_file_loads_however_it_was_saved() {
        let (home, _) = library();
        let text = "\u{feff}Version = 1\r\n\r\nSKIN = \"Jade\"  # green\r\nwireframe = true\r\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            std::fs::write(home.path().join("look.TOML"), bytes).unwrap();
            let settings = Preset::load(&home.path().join("look.TOML")).unwrap().settings;
            assert_eq!((settings[Param::Skin], settings[Param::Wireframe]), (15.0, 1.0));
        }
    }

    #[test]
    fn the_fixture_of_version_1_opens_whole() {
        let text = include_str!("../../tests/fixtures/preset-1.toml");
        let settings = Preset::parse("fixture", text).unwrap().settings;
        let written = document::compose(&[], settings.look());
        assert!(text.lines().all(|line| written.lines().any(|same| same == line)));
    }

    #[test]
    fn what_a_preset_cannot_hold_is_refused_with_its_line() {
        let message = Preset::parse("", "version = 1\ngain = 3").unwrap_err().to_string();
        assert_eq!(message, "line 2: this kind of file cannot set gain");
        let message = format!("{:#}", Preset::load(Path::new("/dev/zero")).unwrap_err());
        assert!(cfg!(windows) || message.contains("larger than 64 KiB"), "{message}");
    }
}

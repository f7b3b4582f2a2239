//! The standalone's settings file.

use super::input::{Choice, Choices, GuestChoice, parse_name};
use super::stage::StageChoices;
use crate::editor::{DEFAULT_SIZE, MAX_SIZE, MIN_SIZE};
use crate::remote::PageChoice;
use crate::remote::midi::Mappings;
use crate::settings::{MAX_SPEAKERS, Param, Settings};
use crate::store::document::{self, Document};
use crate::store::files;
use anyhow::{Result, bail};
use egui::Vec2;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use toml::Value;

/// Version 2 added `name` and the `[[speaker]]` sections.
const VERSION: i64 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    pub settings: Settings,
    pub inputs: Choices,
    pub window_size: Vec2,
    pub page: PageChoice,
    pub midi: bool,
    pub mappings: Mappings,
    pub stage: StageChoices,
}

impl Default for Saved {
    fn default() -> Self {
        let (settings, inputs, page, midi, mappings, stage) = Default::default();
        Self { settings, inputs, window_size: DEFAULT_SIZE, page, midi, mappings, stage }
    }
}

pub fn path() -> PathBuf {
    files::config_folder().join("settings.toml")
}

impl Saved {
    /// A file that cannot be read is moved aside, so that the next save does not destroy it.
    pub fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = files::read_text(path, document::MAX_BYTES);
        text.and_then(|text| Self::parse(&text)).or_else(|fault| {
            let path = files::behind_links(path)?;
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
        let (mut file, usual) = (Document::parse_up_to(VERSION, text)?, Self::default());
        let size = file.take::<u16>("width")?.zip(file.take::<u16>("height")?);
        let size = size
            .map_or(usual.window_size, |(width, height)| Vec2::new(width.into(), height.into()));
        Ok(Self {
            inputs: take_inputs(&mut file)?,
            window_size: size.clamp(MIN_SIZE, MAX_SIZE),
            page: PageChoice {
                is_on: file.take("serve")?.unwrap_or(usual.page.is_on),
                port: file.take("port")?.unwrap_or(usual.page.port),
            },
            midi: file.take("midi")?.unwrap_or(usual.midi),
            mappings: file.take("midi_map")?.unwrap_or(usual.mappings),
            stage: StageChoices {
                display: file.take("stage_display")?,
                full_screen: file.take("stage_full_screen")?.unwrap_or(usual.stage.full_screen),
                borderless: file.take("stage_borderless")?.unwrap_or(usual.stage.borderless),
                on_top: file.take("stage_on_top")?.unwrap_or(usual.stage.on_top),
            },
            settings: usual.settings.with(file.values()?),
        })
    }

    /// Takes over each choice that differs between `before` and `after`, but for the parameters.
    pub fn adopt_changes(&mut self, before: &Self, after: &Self) {
        macro_rules! adopt {
            ($($($field:ident).+),*) => {
                $(if before.$($field).+ != after.$($field).+ {
                    self.$($field).+.clone_from(&after.$($field).+);
                })*
            };
        }
        // A channel means nothing without its device, so each input is one choice.
        adopt!(inputs.name, inputs.own, inputs.other, window_size, page.is_on, page.port, midi);
        adopt!(stage.display, stage.full_screen, stage.borderless, stage.on_top);
        // Guests were given their channels around the first speaker's, who may come from a flag.
        if before.inputs.guests != after.inputs.guests {
            self.inputs = Choices { other: self.inputs.other.take(), ..after.inputs.clone() };
        }
        let (before, after) = (&before.mappings.0, &after.mappings.0);
        self.mappings.0.retain(|knob, _| after.contains_key(knob) || !before.contains_key(knob));
        self.mappings
            .0
            .extend(after.iter().filter(|&(knob, param)| before.get(knob) != Some(param)));
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let Self { inputs: Choices { name, own, guests, other }, window_size, page, stage, .. } =
            self;
        let text = |text: &Option<String>| text.as_deref().map(Value::from);
        let channel =
            |choice: &Choice| choice.channel.map(|index| Value::from(i64::from(index) + 1));
        let named = |name: &str| (!name.is_empty()).then(|| Value::from(name));
        let entries = [
            ("width", Some((window_size.x as i64).into())),
            ("height", Some((window_size.y as i64).into())),
            ("name", named(name)),
            ("device", text(&own.device)),
            ("channel", channel(own)),
            ("other", Some(other.is_some().into())),
            ("other_device", other.as_ref().and_then(|other| text(&other.device))),
            ("other_channel", other.as_ref().and_then(channel)),
            ("serve", Some(page.is_on.into())),
            ("port", Some(i64::from(page.port).into())),
            ("midi", Some(self.midi.into())),
            ("midi_map", Some(self.mappings.to_string().into())),
            ("stage_display", text(&stage.display)),
            ("stage_full_screen", Some(stage.full_screen.into())),
            ("stage_borderless", Some(stage.borderless.into())),
            ("stage_on_top", Some(stage.on_top.into())),
        ];
        let mut file = format!("version = {VERSION}\n{}", section(entries, self.settings.iter()));
        for GuestChoice { name, input, preset } in guests {
            let entries = [
                ("name", named(name)),
                ("device", text(&input.device)),
                ("channel", channel(input)),
                ("preset", text(preset)),
            ];
            file += &format!("\n[[speaker]]\n{}", section(entries, std::iter::empty()));
        }
        files::write_atomically(path, file.as_bytes())
    }
}

fn section<const N: usize>(
    entries: [(&str, Option<Value>); N],
    values: impl Iterator<Item = (Param, f32)>,
) -> String {
    let present = entries.into_iter().filter_map(|(id, value)| Some((id, value?)));
    document::compose_section(&Vec::from_iter(present), values)
}

fn take_inputs(file: &mut Document) -> Result<Choices> {
    let sections = file.take_sections("speaker");
    if let Some(extra) = sections.get(MAX_SPEAKERS - 1) {
        bail!("line {}: a show holds at most {MAX_SPEAKERS} speakers", extra.line);
    }
    let take_name = |file: &mut Document| file.take_with("name", parse_name);
    let guest = |mut section: Document| {
        let (name, preset) =
            (take_name(&mut section)?.unwrap_or_default(), section.take("preset")?);
        let input = take_choice(&mut section, "")?;
        section.values_of(|_| false).map(|_| GuestChoice { name, input, preset })
    };
    let other = take_choice(file, "other_")?;
    Ok(Choices {
        name: take_name(file)?.unwrap_or_default(),
        own: take_choice(file, "")?,
        guests: sections.into_iter().map(guest).collect::<Result<_>>()?,
        other: file.take("other")?.unwrap_or(false).then_some(other),
    })
}

/// The file counts channels from 1.
fn take_choice(file: &mut Document, prefix: &str) -> Result<Choice> {
    let channel = file.take::<NonZeroU8>(&format!("{prefix}channel"))?;
    let device = file.take(&format!("{prefix}device"))?;
    Ok(Choice { device, channel: channel.map(|number| u16::from(number.get() - 1)) })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXTURE: &str = include_str!("../../tests/fixtures/settings-1.toml");
    const FIXTURE_2: &str = include_str!("../../tests/fixtures/settings-2.toml");

    fn written(saved: &Saved) -> String {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        saved.save(&path).unwrap();
        std::fs::read_to_string(path).unwrap()
    }

    #[test]
    fn the_fixture_of_version_1_opens_whole_and_saves_the_same() {
        let saved = Saved::parse(FIXTURE).unwrap();
        assert_eq!(
            saved.inputs.own,
            Choice { device: Some("alsa:pulse".into()), channel: Some(1) }
        );
        assert_eq!(saved.window_size, Vec2::new(900.0, 600.0));
        assert_eq!((saved.settings[Param::Skin], saved.settings[Param::Gain]), (2.0, -4.5));
        let added = "expression = 1\nhears = \"voice\"\n";
        assert_eq!(written(&saved), FIXTURE.replacen("version = 1", "version = 2", 1) + added);
    }

    #[test]
    fn the_fixture_of_version_2_opens_whole_and_saves_the_same() {
        let mut saved = Saved::parse(FIXTURE_2).unwrap();
        let input = Choice { device: Some("alsa:pulse".into()), channel: Some(0) };
        let guest = GuestChoice { name: "Bo".into(), input, preset: Some("ember".into()) };
        assert_eq!(saved.inputs.name, "Ann");
        assert_eq!(saved.inputs.guests, [guest, GuestChoice::default()]);
        assert_eq!(written(&saved), FIXTURE_2);
        saved.inputs.guests[0].name = "\"Zoë\"\n[[speaker]] \\ 中".into();
        assert_eq!(Saved::parse(&written(&saved)).unwrap(), saved);
    }

    #[test]
    fn too_many_speakers_or_a_newer_version_are_refused() {
        for (text, fault) in [
            (
                format!("version = 2\n{}", "[[speaker]]\n".repeat(6)),
                "line 7: a show holds at most 6",
            ),
            ("version = 2\n[[speaker]]\nchanel = 1".into(), "line 3: `chanel`"),
            ("version = 3".into(), "needs a newer Orbvox"),
        ] {
            let message = format!("{:#}", Saved::parse(&text).unwrap_err());
            assert!(message.contains(fault), "{message}");
        }
    }

    #[test]
    fn every_changed_choice_is_adopted_and_no_other() {
        let usual = Saved::default();
        let all_changed =
            Saved { settings: usual.settings.clone(), ..Saved::parse(FIXTURE_2).unwrap() };
        for (before, after) in [(&usual, &all_changed), (&all_changed, &usual)] {
            let mut file = before.clone();
            file.adopt_changes(before, after);
            assert_eq!(file, *after);
            file.adopt_changes(before, before);
            assert_eq!(file, *after);
        }
        let knobs = |text: &str| Saved { mappings: text.parse().unwrap(), ..Saved::default() };
        let mut file = knobs("1:glow 2:scale 3:gain");
        file.adopt_changes(&knobs("1:glow 2:glow"), &knobs("2:glow 4:opacity"));
        assert_eq!(file, knobs("2:scale 3:gain 4:opacity"));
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

//! What the user has set for a show in the editor. It outlasts a pass, so a new bounce keeps it.

use crate::settings::Theme;
use crate::store::FrameRate;
use crate::store::episode::{Episode, parse_theme};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const REMEMBERED_SPEAKERS: usize = 24;

/// A file that a show uses besides its voices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attachment {
    Art,
    Captions,
    Sound,
    BackgroundImage,
    Font,
}

impl Attachment {
    const ALL: [Self; 5] =
        [Self::Art, Self::Captions, Self::Sound, Self::BackgroundImage, Self::Font];

    /// What a file is for, if its ending tells. A sound is more likely a voice.
    pub fn of(file: &Path) -> Option<Self> {
        [Self::Art, Self::Captions, Self::Font].into_iter().find(|kind| kind.fits(file))
    }

    pub fn fits(self, file: &Path) -> bool {
        let endings = match self {
            Self::Art | Self::BackgroundImage => "png jpg jpeg webp",
            Self::Captions => "srt vtt json",
            Self::Font => "ttf otf ttc",
            Self::Sound => "wav w64 flac aif aiff caf mp3 m4a aac ogg oga opus mp4 mov mkv webm",
        };
        let ending = file.extension().unwrap_or_default();
        endings.split(' ').any(|known| ending.eq_ignore_ascii_case(known))
    }

    fn place_in(self, episode: &mut Episode) -> &mut Option<PathBuf> {
        match self {
            Self::Art => &mut episode.art,
            Self::Captions => &mut episode.captions,
            Self::Sound => &mut episode.sound,
            Self::BackgroundImage => &mut episode.background_image,
            Self::Font => &mut episode.font,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpeakerChoice {
    /// Tells this speaker from the others.
    pub key: String,
    /// `None` keeps the name that the speaker came with.
    pub name: Option<String>,
    pub is_left_out: bool,
}

/// In and out points, in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cut {
    /// The pass or file that they were set in. They would cut any other at random.
    pub subject: String,
    pub from: Option<f64>,
    pub to: Option<f64>,
}

/// The theme, size and rate are text, as in a show file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShowChoices {
    /// A show file that was opened. Its speakers stand in for the takes.
    pub file: Option<PathBuf>,
    pub title: String,
    pub attachments: BTreeMap<Attachment, PathBuf>,
    pub theme: Option<String>,
    /// In place of the aspect's.
    pub size: Option<String>,
    pub fps: Option<String>,
    /// Oldest first.
    pub speakers: Vec<SpeakerChoice>,
    pub cut: Cut,
}

impl ShowChoices {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn theme(&self) -> Option<Theme> {
        parse_theme(self.theme.as_ref()?).ok()
    }

    pub fn rate(&self) -> Option<FrameRate> {
        self.fps.as_ref()?.parse().ok()
    }

    pub fn speaker(&self, key: &str) -> SpeakerChoice {
        let known = self.speakers.iter().find(|speaker| speaker.key == key).cloned();
        known.unwrap_or_else(|| SpeakerChoice { key: key.to_owned(), ..SpeakerChoice::default() })
    }

    pub fn set_speaker(&mut self, choice: SpeakerChoice) {
        self.speakers.retain(|speaker| speaker.key != choice.key);
        self.speakers.extend((choice.name.is_some() || choice.is_left_out).then_some(choice));
        self.speakers.drain(..self.speakers.len().saturating_sub(REMEMBERED_SPEAKERS));
    }

    /// Takes over all that the editor has controls for, but the speakers and the size.
    pub(super) fn adopt(&mut self, mut episode: Episode, subject: String) {
        let attached = |kind: Attachment| Some((kind, kind.place_in(&mut episode).take()?));
        self.attachments = Attachment::ALL.into_iter().filter_map(attached).collect();
        self.title = episode.title.unwrap_or_default();
        self.theme = episode.theme.map(|theme| theme.id().into());
        self.fps = episode.rate.map(|rate| rate.to_string());
        self.cut = Cut { subject, from: episode.from, to: episode.to };
    }

    /// The reverse of `adopt`.
    pub(super) fn dress(&self, episode: &mut Episode, subject: &str) {
        for kind in Attachment::ALL {
            *kind.place_in(episode) = self.attachments.get(&kind).cloned();
        }
        episode.title = Some(self.title.clone()).filter(|title| !title.is_empty());
        (episode.theme, episode.rate) = (self.theme(), self.rate());
        let cut = Some(&self.cut).filter(|cut| cut.subject == subject);
        (episode.from, episode.to) = cut.map_or((None, None), |cut| (cut.from, cut.to));
    }
}

//! What the Export button would make now.

use super::lineup::{Lineup, stem};
use super::video_choices::VideoChoices;
use crate::export::{Format, Performance};
use crate::media::Cancel;
use crate::settings::Param;
use crate::store::episode::{Episode, Role};
use crate::store::preset::Library;
use glam::UVec2;
use std::path::{Path, PathBuf};

pub struct Selection {
    /// The take, file or show file that is picked.
    pub path: PathBuf,
    pub lineup: Lineup,
    pub episode: Episode,
    /// For the video and the show file.
    pub name: String,
    pub size: UVec2,
    pub format: Format,
    pub is_transparent: bool,
}

impl Selection {
    pub(super) fn new(
        path: PathBuf,
        lineup: Lineup,
        choices: &VideoChoices,
        transparency: &mut Transparency,
    ) -> Self {
        let lineup = lineup.with(choices);
        let episode = lineup.episode(choices);
        let is_transparent = transparency.of(&episode);
        let fitting = if is_transparent { Format::Mov } else { Format::Mp4 };
        let first = episode.speakers[0].source.as_deref().map(stem).unwrap_or_default();
        let name = match episode.speakers.len() {
            _ if choices.show.file.is_some() => stem(&path),
            1 => first,
            // A take's name is its number and its track.
            _ => format!("{} show", first.split(' ').next().unwrap_or_default()),
        };
        let (size, format) = (choices.size(), choices.format.unwrap_or(fitting));
        Self { path, lineup, episode, name, size, format, is_transparent }
    }

    pub(super) fn free_output(&self, folder: &Path, size_name: &str) -> PathBuf {
        let (stem, format) = (format!("{} {size_name}", self.name), self.format);
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut outputs = [stem.clone()].into_iter().chain(numbered).map(|stem| match format {
            Format::Png => folder.join(stem),
            _ => folder.join(format!("{stem}.{}", format.ending())),
        });
        let output = outputs.find(|output| !output.exists()).unwrap_or_default();
        if format == Format::Png { output.join("%05d.png") } else { output }
    }
}

/// Whether an episode's background is ever transparent. That reads a take's changes, so the last
/// answer is kept.
#[derive(Default)]
pub(super) struct Transparency(Option<(Episode, bool)>);

impl Transparency {
    fn of(&mut self, episode: &Episode) -> bool {
        // The first speaker's background is the show's. The rest would only take time to open.
        let backgrounds = |values: &[(Param, f32)]| {
            values.iter().copied().filter(|value| value.0 == Param::Background).collect()
        };
        let lead = &episode.speakers[0];
        let bare = Episode {
            speakers: vec![Role { name: None, values: backgrounds(&lead.values), ..lead.clone() }],
            values: backgrounds(&episode.values),
            theme: episode.theme,
            ..Episode::default()
        };
        self.0.take_if(|(searched, _)| *searched != bare);
        let search = || {
            // Opening a pipe would wait for it.
            let is_transparent =
                bare.files().all(|file| file.is_file() || file.is_dir() || !file.exists())
                    && Performance::open(&bare, &Library::of_user(), &Cancel::default())
                        .and_then(|performance| performance.is_ever_transparent())
                        .unwrap_or(false);
            (bare, is_transparent)
        };
        self.0.get_or_insert_with(search).1
    }
}

//! What a take says about itself, in `take.toml`.

use super::CHANGES;
use crate::store::{files, timeline};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const FILE: &str = "take.toml";
const VERSION: u32 = 2;
const MAX_BYTES: u64 = 64 * 1024;

#[derive(Serialize, Deserialize)]
pub struct Label {
    pub version: u32,
    /// Projects name their takes by this, since a folder's name can change or be used again.
    pub id: String,
    /// The host's name for the track. It may be empty.
    pub track: String,
    /// Where the take starts on the host's timeline.
    pub start_seconds: f64,
}

impl Label {
    pub fn new(track: &str, start_seconds: f64) -> Self {
        // The standard library seeds this from the system, so that two hosts never agree.
        let id = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), track);
        Self { version: VERSION, id: format!("{id:016x}"), track: track.to_owned(), start_seconds }
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(FILE), toml::to_string(self).map_err(io::Error::other)?)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let changes =
            File::open(folder.join(CHANGES)).with_context(|| format!("it has no {CHANGES}"))?;
        if !folder.join(FILE).exists() {
            return Ok(Self::of_version_1(folder, changes));
        }
        let text = files::read_text(&folder.join(FILE), MAX_BYTES)?;
        let label: Self =
            toml::from_str(&text).with_context(|| format!("its {FILE} is damaged"))?;
        ensure!(label.version <= VERSION, "version {} needs a newer Orbvox", label.version);
        ensure!(label.start_seconds.is_finite(), "its start is no time");
        Ok(label)
    }

    /// Version 1 had no label. It gave its start in a comment, and its track in its name.
    fn of_version_1(folder: &Path, changes: File) -> Self {
        let start =
            BufReader::new(changes.take(200)).lines().map_while(Result::ok).find_map(|line| {
                let time = line.strip_prefix("# Starts on the host's timeline at ")?;
                timeline::parse_time(time.strip_suffix(" s")?).ok()
            });
        let id = folder.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let track = id.split_once(' ').map_or("", |(_, track)| track).to_owned();
        Self { version: 1, id, track, start_seconds: start.unwrap_or(0.0) }
    }
}

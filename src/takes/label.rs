//! What a take says about itself, in `take.toml`.

use super::CHANGES;
use super::seat::{Seat, moment, new_id};
use crate::lock;
use crate::store::{files, timeline};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::SystemTime;

pub const FILE: &str = "take.toml";
const VERSION: u32 = 2;
const MAX_BYTES: u64 = 64 * 1024;

#[derive(Clone, Serialize, Deserialize)]
pub struct Label {
    pub version: u32,
    /// Projects name their takes by this, since a folder's name can change or be used again.
    pub id: String,
    /// The speaker: the host's name for the track, until the take is renamed. It may be empty.
    pub track: String,
    /// Where the take starts on the host's timeline.
    pub start_seconds: f64,
    #[serde(flatten)]
    pub origin: Option<Origin>,
}

/// Who recorded a take and when, by which the takes of one pass find each other.
/// Moments are seconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub instance: String,
    pub instance_created_at: f64,
    pub track_number: Option<i64>,
    pub process: u32,
    /// There was another instance in that process when this one was armed.
    pub had_company: bool,
    /// How many takes the instance had made since it was armed.
    pub lap: u32,
    pub began_at: f64,
    /// This and the next are appended once they are known.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_sound: bool,
    pub ended_at: Option<f64>,
}

impl Label {
    pub fn new(seat: &Seat, had_company: bool, start_seconds: f64, lap: u32) -> Self {
        let track = lock(&seat.track).clone();
        let origin = Origin {
            instance: seat.id.clone(),
            instance_created_at: seat.created_at,
            track_number: track.number,
            process: std::process::id(),
            had_company,
            lap,
            began_at: moment(SystemTime::now()),
            has_sound: false,
            ended_at: None,
        };
        let origin = Some(origin);
        Self { version: VERSION, id: new_id(), track: track.name, start_seconds, origin }
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(FILE), toml::to_string(self).map_err(io::Error::other)?)
    }

    pub fn rewrite(&self, folder: &Path) -> Result<()> {
        files::write_atomically(&folder.join(FILE), toml::to_string(self)?.as_bytes())
    }

    pub fn note_sound(folder: &Path) -> io::Result<()> {
        append(folder, "has_sound = true\n")
    }

    pub fn note_end(folder: &Path, time: SystemTime) -> io::Result<()> {
        append(folder, &format!("ended_at = {:.3}\n", moment(time)))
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
        Self { version: 1, id, track, start_seconds: start.unwrap_or(0.0), origin: None }
    }
}

fn append(folder: &Path, line: &str) -> io::Result<()> {
    File::options().append(true).open(folder.join(FILE))?.write_all(line.as_bytes())
}

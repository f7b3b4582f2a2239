//! A take: a stretch of a track's sound, and all that shaped the picture during it.
//!
//! It is a folder whose files are only ever appended to, so that a crash leaves them readable.
//! `audio.au` is stereo 32-bit float with no stated length. `changes.txt` is a timeline. `other.au`
//! is another voice in mono, if there was one, and `other-2.au` a further one.
//! `take.toml` names the take, places it, and says who recorded it and when.

mod beacon;
mod folders;
mod follower;
mod in_use;
mod label;
mod open_take;
mod pass;
mod recorder;
mod seat;
mod tidying;
mod writer;

pub use beacon::{Playhead, Relation};
pub use open_take::au_header;
pub use recorder::{Recorder, Status};
pub use seat::{HostTrack, Seat};

use crate::settings::{Action, Param};
use crate::store::preset::Library;
use crate::store::timeline::{self, Cue, LONGEST_LINE};
use anyhow::{Context, Result, ensure};
use in_use::InUse;
use label::{Label, Origin};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

const AUDIO: &str = "audio.au";
const CHANGES: &str = "changes.txt";
/// Only in a standalone's take that has guests.
pub const SHOW_FILE: &str = "show.toml";
const FRAME_BYTES: u64 = 8;

/// Where takes and the editor's videos go.
pub fn user_folder() -> PathBuf {
    let videos = dirs::video_dir().or_else(|| Some(dirs::home_dir()?.join("Videos")));
    videos.unwrap_or_default().join("Orbvox")
}

#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    pub folder: PathBuf,
    version: u32,
    pub id: String,
    /// The speaker's name. It may be empty.
    pub track: String,
    pub seconds: f64,
    pub start_seconds: f64,
    pub is_being_written: bool,
    origin: Option<Origin>,
}

impl Take {
    pub fn open(folder: &Path) -> Result<Self> {
        let read = || {
            let audio = File::open(folder.join(AUDIO));
            let mut audio = audio.with_context(|| format!("it has no {AUDIO}"))?;
            let mut header = au_header(0, 2);
            audio.read_exact(&mut header).context("its sound is cut short")?;
            let rate = u32::from_be_bytes(header.as_chunks().0[4]);
            ensure!(rate > 0 && header == au_header(rate, 2), "{AUDIO} is not as it was recorded");
            let (is_being_written, written) = (InUse::is_marked(folder), audio.metadata()?);
            let frames = (written.len() - header.len() as u64) / FRAME_BYTES;
            let Label { version, id, track, start_seconds, mut origin } = Label::read(folder)?;
            // A take that is still open, or whose host crashed, does not say when it ended.
            if let Some(origin) = &mut origin {
                origin.ended_at = origin.ended_at.or(written.modified().ok().map(seat::moment));
            }
            let seconds = frames as f64 / f64::from(rate);
            let folder = folder.to_owned();
            Ok(Self {
                folder,
                version,
                id,
                track,
                seconds,
                start_seconds,
                is_being_written,
                origin,
            })
        };
        read().with_context(|| format!("{} is no take", folder.display()))
    }

    /// Newest first.
    pub fn list(folder: &Path) -> Vec<Self> {
        let mut folders = folders::takes_in(folder);
        folders.sort_by_cached_key(|take| (folders::number_of(take), take.clone()));
        folders.iter().rev().filter_map(|folder| Self::open(folder).ok()).collect()
    }

    pub fn audio(&self) -> PathBuf {
        self.folder.join(AUDIO)
    }

    /// The sound of the voices that took turns with this one.
    pub fn others(&self) -> impl Iterator<Item = PathBuf> {
        (0..).map(|index| self.folder.join(other_file(index))).take_while(|file| file.exists())
    }

    /// Reads as it goes, so that hours of automation take no memory.
    pub fn cues(&self) -> Result<impl Iterator<Item = Result<Cue>> + Send + use<>> {
        let (file, presets) = (self.folder.join(CHANGES), Library::of_user());
        let mut reader = BufReader::new(File::open(&file)?);
        let mut next_line = move |number| {
            let mut line = String::new();
            reader.by_ref().take(LONGEST_LINE as u64 + 1).read_line(&mut line)?;
            let length = line.trim_end_matches('\n').len();
            ensure!(
                length <= LONGEST_LINE,
                "line {number}: it is longer than {LONGEST_LINE} bytes"
            );
            // A crash may have cut the last line short.
            let whole = line.strip_suffix('\n').map(|line| line.trim_start_matches('\u{feff}'));
            whole.map(|line| timeline::parse_line(number, line, &presets, &|_| true)).transpose()
        };
        let lines = (1..).map_while(move |number| next_line(number).transpose());
        let implied = Param::AS_IN_VERSION_1.into_iter().filter(|_| self.version < 2);
        let implied =
            implied.map(|(param, value)| Cue { seconds: 0.0, action: Action::Set(param, value) });
        Ok(std::iter::once(Ok(implied.collect())).chain(lines).flat_map(move |cues| match cues {
            Ok(cues) => cues.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error.context(format!("cannot read {}", file.display())))],
        }))
    }
}

fn other_file(index: usize) -> String {
    if index == 0 { "other.au".into() } else { format!("other-{}.au", index + 1) }
}

#[cfg(test)]
mod tests;

//! Captions, from SRT, WebVTT and Whisper's JSON.

mod cue;
mod draft;
mod entities;
mod labels;
mod markup;
mod overlaps;
mod repeats;
pub mod script;
mod speakers;
mod subtitles;
mod whisper;

pub use cue::{Cue, Mark};

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, Default)]
pub struct Captions {
    pub file: PathBuf,
    /// The people whom it names, in the order in which they first speak.
    pub speakers: Vec<String>,
    /// In order, and none overlaps another.
    pub cues: Vec<Cue>,
}

impl Captions {
    pub fn load(file: &Path) -> Result<Self> {
        let read = || Self::parse(&super::files::read_text(file, MAX_BYTES)?);
        let captions = read().with_context(|| format!("cannot load {}", file.display()))?;
        Ok(Self { file: file.to_owned(), ..captions })
    }

    /// The text itself tells its format.
    pub fn parse(text: &str) -> Result<Self> {
        let mut drafts =
            if whisper::is_json(text) { whisper::read(text)? } else { subtitles::read(text)? };
        drafts.sort_by(|first, second| first.start_seconds.total_cmp(&second.start_seconds));
        let mut drafts = repeats::remove(drafts);
        labels::take_from_text(&mut drafts);
        let (speakers, cues) = speakers::assign(drafts);
        ensure!(
            !cues.is_empty(),
            "line 1: it holds no timed text: save the captions as SRT, WebVTT or Whisper's JSON"
        );
        Ok(Self { file: PathBuf::new(), speakers, cues: overlaps::resolve(cues) })
    }
}

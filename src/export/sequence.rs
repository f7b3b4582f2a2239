//! Numbered PNG files. A frame's number is its place in a render of the whole sound.

use super::Progress;
use super::output::{Sink, check_is_free};
use crate::render::Picture;
use anyhow::{Context, Result};
use std::ops::Range;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Sequence {
    names: Names,
    folder: PathBuf,
    staging: TempDir,
    written: Range<u64>,
    force: bool,
}

struct Names {
    before: String,
    digits: usize,
    after: String,
}

impl Names {
    /// `%04d` in the name marks the number's place. Without one, it goes before the ending.
    fn from_pattern(name: &str) -> Self {
        let marked = name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits =
                if width.is_empty() { 1 } else { width.parse().ok().filter(|&n| n < 20)? };
            Some(Self { before: name[..at].into(), digits, after: after.into() })
        });
        marked.unwrap_or_else(|| {
            let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "png"));
            Self { before: format!("{stem}-"), digits: 5, after: format!(".{ending}") }
        })
    }

    fn of(&self, frame: u64) -> String {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits)
    }

    fn frame_in(&self, name: &str) -> Option<u64> {
        name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()
    }
}

impl Sequence {
    pub fn start(pattern: &Path, frames: Range<u64>, force: bool) -> Result<Self> {
        let names = Names::from_pattern(&pattern.file_name().unwrap_or_default().to_string_lossy());
        let folder = std::path::absolute(pattern)?.parent().context("no file name")?.to_owned();
        for entry in std::fs::read_dir(&folder).into_iter().flatten().flatten() {
            let frame = names.frame_in(&entry.file_name().to_string_lossy());
            if let Some(frame) = frame.filter(|frame| frames.contains(frame)) {
                check_is_free(&folder.join(names.of(frame)), force)?;
            }
        }
        // The folder itself is made only when there is something to put in it.
        let nearest = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(&folder);
        let staging =
            tempfile::Builder::new().prefix(".orbvox-").suffix(".partial").tempdir_in(nearest);
        let staging = staging.with_context(|| format!("cannot write in {}", nearest.display()))?;
        Ok(Self { names, folder, staging, written: frames.start..frames.start, force })
    }
}

impl Sink for Sequence {
    fn write(&mut self, picture: &Picture) -> Result<()> {
        let name = self.names.of(self.written.end);
        self.written.end += 1;
        let outcome = std::fs::write(self.staging.path().join(&name), picture.to_png()?);
        outcome.with_context(|| format!("cannot write {name}"))
    }

    fn finish(self: Box<Self>, progress: &Progress) -> Result<()> {
        progress.check_is_wanted()?;
        let names = self.written.clone().map(|frame| self.names.of(frame));
        names.clone().try_for_each(|name| check_is_free(&self.folder.join(name), self.force))?;
        std::fs::create_dir_all(&self.folder)?;
        for name in names {
            std::fs::rename(self.staging.path().join(&name), self.folder.join(name))?;
        }
        Ok(())
    }
}

//! Where the sound of a render comes from.

use super::Format;
use crate::media::{Cancel, Pick, Recording, Track, spool};
use crate::takes::Take;
use anyhow::{Context, Result};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempPath;

#[derive(Clone)]
pub enum Source {
    Demo,
    File(PathBuf),
    Take(Take),
    /// A pipe's contents.
    Spooled(Arc<TempPath>),
    /// One track or channel of another source.
    Picked(Box<Source>, Pick),
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_until(path, &Cancel::default())
    }

    /// `-` is the standard input. A pipe is read to its end, or until the cancel.
    pub fn open_until(path: &Path, cancel: &Cancel) -> Result<Self> {
        if path == "-" {
            return spool(|| Ok(std::io::stdin()), cancel).map(Arc::new).map(Self::Spooled);
        }
        let metadata =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let path = path.to_owned();
        match metadata {
            folder if folder.is_dir() => Take::open(&path).map(Self::Take),
            file if file.is_file() => Ok(Self::File(path)),
            _ => spool(|| File::open(path), cancel).map(Arc::new).map(Self::Spooled),
        }
    }

    pub fn picking(self, pick: Pick) -> Self {
        if pick == Pick::default() { self } else { Self::Picked(Box::new(self), pick) }
    }

    /// It may start ffprobe, so call it off the GUI's thread.
    pub fn tracks(&self, cancel: &Cancel) -> Result<Vec<Track>> {
        Ok(self.recording(cancel)?.map_or(Vec::new(), |recording| recording.tracks))
    }

    pub fn take(&self) -> Option<&Take> {
        match self {
            Self::Take(take) => Some(take),
            Self::Picked(source, _) => source.take(),
            _ => None,
        }
    }

    pub(super) fn pick(&self) -> Pick {
        match self {
            Self::Picked(_, pick) => *pick,
            _ => Pick::default(),
        }
    }

    /// `None` for the demo.
    pub(super) fn recording(&self, cancel: &Cancel) -> Result<Option<Recording>> {
        Ok(Some(match self {
            Self::Demo => return Ok(None),
            Self::File(path) => Recording::open(path, cancel)?,
            Self::Take(take) => Recording::of_floats(&take.audio(), 2, take.seconds),
            Self::Spooled(path) => Recording::open_as(path, "the piped input", cancel)?,
            Self::Picked(source, _) => return source.recording(cancel),
        }))
    }

    /// The user's files that it is made of.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Demo | Self::Spooled(_) => Vec::new(),
            Self::File(path) => vec![path.clone()],
            Self::Take(take) => {
                let entries = std::fs::read_dir(&take.folder).into_iter().flatten().flatten();
                // A video that was rendered into the take's folder is no part of the take.
                entries.map(|entry| entry.path()).filter(|file| Format::of(file).is_err()).collect()
            }
            Self::Picked(source, _) => source.files(),
        }
    }
}

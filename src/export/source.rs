//! Where the sound of a render comes from.

use crate::analysis::{SAMPLE_RATE, demo_voice};
use crate::media::claimed_seconds;
use crate::takes::{Take, au_header};
use anyhow::{Context, Result};
use std::io::Read;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub enum Source {
    Demo,
    File(PathBuf),
    Take(Take),
    /// A pipe's contents. A video reads its sound twice.
    Spooled(NamedTempFile),
}

impl Source {
    /// `-` is the standard input.
    pub fn open(path: &Path) -> Result<Self> {
        if path == "-" {
            return Self::spool(std::io::stdin().lock());
        }
        let metadata =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        match metadata {
            folder if folder.is_dir() => Take::open(path).map(Self::Take),
            file if file.is_file() => Ok(Self::File(path.to_owned())),
            _ => Self::spool(std::fs::File::open(path)?),
        }
    }

    fn spool(mut contents: impl Read) -> Result<Self> {
        let mut file = NamedTempFile::new()?;
        std::io::copy(&mut contents, &mut file).context("cannot keep the piped sound")?;
        Ok(Self::Spooled(file))
    }

    /// Turns the demo into a file, for ffmpeg to read.
    pub(super) fn put_on_disk(&mut self) -> Result<()> {
        if let Self::Demo = self {
            let samples: Vec<u8> = demo_voice().into_iter().flat_map(f32::to_be_bytes).collect();
            *self = Self::spool(au_header(SAMPLE_RATE as u32, 1).chain(&samples[..]))?;
        }
        Ok(())
    }

    pub(super) fn audio_file(&self) -> Option<PathBuf> {
        match self {
            Self::Demo => None,
            Self::File(path) => Some(path.clone()),
            Self::Take(take) => Some(take.audio()),
            Self::Spooled(file) => Some(file.path().to_owned()),
        }
    }

    pub(super) fn claimed_seconds(&self) -> Option<f64> {
        match self {
            Self::Take(take) => Some(take.seconds),
            other => claimed_seconds(&other.audio_file()?),
        }
    }
}

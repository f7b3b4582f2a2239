//! What a render is asked to make.

use super::Format;
use super::sequence::Sequence;
use crate::store::FrameRate;
use crate::store::episode::Episode;
use anyhow::{Result, ensure};
use glam::UVec2;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub struct Plan {
    pub output: PathBuf,
    pub size: UVec2,
    pub rate: FrameRate,
    pub from: f64,
    pub to: Option<f64>,
    pub force: bool,
}

impl Plan {
    /// What the episode leaves unsaid is 1920 × 1080 at 30 frames a second, from start to end.
    pub fn of(episode: &Episode, output: PathBuf) -> Self {
        Self {
            output,
            size: episode.size.unwrap_or(UVec2::new(1920, 1080)),
            rate: episode.rate.unwrap_or_default(),
            from: episode.from.unwrap_or(0.0),
            to: episode.to,
            force: false,
        }
    }

    /// A range keeps to the frames of a whole render, so that it matches one.
    pub(super) fn frames(&self) -> Range<u64> {
        self.rate.frame_from(self.from)..self.to.map_or(u64::MAX, |to| self.rate.frame_from(to))
    }

    /// Refuses a plan that would write over one of these, by any of its names.
    pub fn check_spares(&self, inputs: &[PathBuf], is_still: bool) -> Result<()> {
        let mut outputs = vec![self.output.clone()];
        if !is_still && Format::of(&self.output)? == Format::Png {
            let folder = std::path::absolute(&self.output)?.with_file_name("");
            let files = folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
            outputs = files.filter(|file| Sequence::replaces(&self.output, file)).collect();
        }
        let inputs: Vec<_> = inputs.iter().filter_map(|input| identity(input)).collect();
        for output in outputs {
            let is_input = identity(&output).is_some_and(|output| inputs.contains(&output));
            ensure!(!is_input, "{} is the input: choose another name", output.display());
        }
        Ok(())
    }
}

#[cfg(unix)]
fn identity(file: &Path) -> Option<impl PartialEq + use<>> {
    use std::os::unix::fs::MetadataExt;
    file.metadata().ok().map(|file| (file.dev(), file.ino()))
}

/// This misses a hard link, which loses nothing: a render replaces the name, not the content.
#[cfg(not(unix))]
fn identity(file: &Path) -> Option<PathBuf> {
    file.canonicalize().ok()
}

//! The rule for every file that a render writes: it appears whole, or not at all.

use super::Progress;
use crate::render::Picture;
use crate::store::files::sibling_file;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Where frames go. Dropping one before it is finished leaves nothing behind.
pub trait Sink: Send {
    fn write(&mut self, picture: &Picture) -> Result<()>;
    fn finish(self: Box<Self>, progress: &Progress) -> Result<()>;
}

pub fn check_is_free(path: &Path, force: bool) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder", path.display());
    ensure!(force || !path.exists(), "{} exists; --force replaces it", path.display());
    Ok(())
}

/// A hidden file that takes its real name only when committed, and is deleted otherwise.
pub struct Pending {
    pub partial: TempPath,
    path: PathBuf,
    force: bool,
}

impl Pending {
    pub fn new(path: &Path, force: bool) -> Result<Self> {
        check_is_free(path, force)?;
        let partial =
            sibling_file(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { partial: partial.into_temp_path(), path: path.to_owned(), force })
    }

    pub fn commit(self) -> Result<()> {
        // Another program may have taken the name in the meantime.
        check_is_free(&self.path, self.force)?;
        let rename = || {
            std::fs::File::options().write(true).open(&self.partial)?.sync_all()?;
            self.partial.persist(&self.path).map_err(|refusal| refusal.error)
        };
        rename().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

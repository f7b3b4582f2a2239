//! Marks a take that is being written, for every process to see.
//!
//! The mark is a lock, which a crash releases. It has a file of its own, since on Windows a locked
//! file cannot be read.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub const FILE: &str = "recording.lock";

pub struct InUse {
    path: PathBuf,
    _locked: File,
}

impl InUse {
    pub fn mark(take: &Path) -> io::Result<Self> {
        let path = take.join(FILE);
        let file = File::create_new(&path)?;
        // A disk without locks still records. There the file alone is the mark.
        _ = file.lock();
        Ok(Self { path, _locked: file })
    }

    pub fn is_marked(take: &Path) -> bool {
        File::open(take.join(FILE)).is_ok_and(|file| file.try_lock_shared().is_err())
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

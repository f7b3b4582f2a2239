//! Where our files are, and how they are read and written.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

const MAX_LINKS: usize = 40;

pub fn config_folder() -> PathBuf {
    dirs::config_dir().unwrap_or_default().join("orbvox")
}

pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= max_bytes, "the file is larger than {} KiB", max_bytes / 1024);
    // Windows editors may write a byte order mark, and UTF-16.
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned())
}

/// The file that a link leads to, even if that does not exist yet. Any other path is itself.
pub fn behind_links(path: &Path) -> Result<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let mut steps = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS);
    steps.find(|step| !step.is_symlink()).context("its links lead in a circle")
}

/// A reader sees the old file or the new one, whole, whatever happens in between. A link stays a link.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let target = behind_links(path)?;
        let mut file = sibling_file(&target)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(target).map_err(|refusal| refusal.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A hidden file beside `path`, deleted when dropped, that a rename can turn into `path`.
pub fn sibling_file(path: &Path) -> Result<tempfile::NamedTempFile> {
    let folder = std::path::absolute(path)?.parent().context("no file name")?.to_owned();
    ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
    // Created like any other file, where a temporary one would be private to its owner.
    let create = |path: &Path| fs::OpenOptions::new().write(true).create_new(true).open(path);
    Ok(tempfile::Builder::new().prefix(".orbvox-").suffix(".partial").make_in(folder, create)?)
}

//! Copies the bundles to the current user's plugin folders.

use crate::plugin_folders;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

pub fn plugins(bundled: &Path) -> Result<()> {
    for format in plugin_folders::FORMATS {
        let name = format!("orbvox.{format}");
        let destination = plugin_folders::of(format)[0].join(&name);
        ensure!(destination.is_absolute(), "no home folder");
        copy_tree(&bundled.join(name), &destination)
            .with_context(|| format!("cannot write {}", destination.display()))?;
        println!("Installed {}", destination.display());
    }
    Ok(())
}

/// Each file is replaced by a rename: writing into a library that a DAW has loaded would crash it.
pub fn copy_tree(source: &Path, destination: &Path) -> Result<()> {
    if source.is_dir() {
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            copy_tree(&entry.path(), &destination.join(entry.file_name()))?;
        }
        return Ok(());
    }
    fs::create_dir_all(destination.parent().context("no parent folder")?)?;
    let partial = destination.with_added_extension("partial");
    fs::copy(source, &partial)?;
    Ok(fs::rename(partial, destination)?)
}

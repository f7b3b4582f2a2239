//! Copies framework crates out of cargo's registry and applies `patches/NAME-VERSION/*.patch`.

use crate::install::copy_tree;
use anyhow::{Context, Result};
use diffy::patch_set::{ParseOptions, PatchSet};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// Returns the folders of the patched crates. A crate is copied again only when its patches change.
pub fn apply(patches: &Path, metadata: &Value, destination: &Path) -> Result<Vec<PathBuf>> {
    let mut copies = Vec::new();
    for folder in sorted_entries(patches)? {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let texts: Vec<String> =
            sorted_entries(&folder)?.iter().map(fs::read_to_string).collect::<Result<_, _>>()?;
        let copy = destination.join(&*name);
        let stamp = copy.join("applied-patches");
        if fs::read_to_string(&stamp).ok() != Some(texts.concat()) {
            if copy.exists() {
                fs::remove_dir_all(&copy)?;
            }
            copy_tree(registry_source(metadata, &name)?, &copy)?;
            for text in &texts {
                patch_files(&copy, text).with_context(|| format!("cannot patch {name}"))?;
            }
            mark_as_patched(&copy, &name)?;
            fs::write(stamp, texts.concat())?;
        }
        copies.push(copy);
    }
    Ok(copies)
}

fn patch_files(crate_root: &Path, text: &str) -> Result<()> {
    for part in PatchSet::parse(text, ParseOptions::unidiff()) {
        let part = part?;
        let patch = part.patch().as_text().context("the patch is not text")?;
        let target = patch.modified().and_then(|path| path.strip_prefix("b/"));
        let file = crate_root.join(target.context("the patch names no file")?);
        fs::write(&file, diffy::apply(&fs::read_to_string(&file)?, patch)?)?;
    }
    Ok(())
}

/// Adds the constant that the plugin's entry points ask for, such as `BASEVIEW_IS_PATCHED`.
fn mark_as_patched(crate_root: &Path, name_and_version: &str) -> Result<()> {
    let (name, _) = name_and_version.rsplit_once('-').context("no version")?;
    let mark = format!("pub const {}_IS_PATCHED: () = ();", name.to_uppercase().replace('-', "_"));
    let root = crate_root.join("src/lib.rs");
    // Cargo hides a dependency's warnings only while it stays in the registry.
    Ok(fs::write(&root, format!("#![allow(warnings)]\n{}{mark}\n", fs::read_to_string(&root)?))?)
}

fn registry_source<'a>(metadata: &'a Value, name_and_version: &str) -> Result<&'a Path> {
    let packages = metadata["packages"].as_array().into_iter().flatten();
    packages
        .filter_map(|package| Path::new(package["manifest_path"].as_str()?).parent())
        .find(|source| source.ends_with(name_and_version))
        .with_context(|| format!("patches/{name_and_version} matches no package in Cargo.lock"))
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    // File managers leave hidden files behind.
    paths.retain(|path| path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] != b'.'));
    paths.sort();
    Ok(paths)
}

//! Gathers the licences of the crates and the fonts that end up in our binaries.

use crate::cargo::{Workspace, output};
use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const HEAD: &str = "\
Orbvox links Rust's standard library (MIT OR Apache-2.0) and the crates below. Their licence files
follow the list, each text once. A crate that ships no such file is under the standard text of the
licence that is named for it here.

";

pub fn of_linked_crates(workspace: &Workspace) -> Result<String> {
    let mut tree = workspace.cargo("tree");
    tree.args(["--package=orbvox", "--edges=normal,no-proc-macro", "--prefix=none"]);
    let tree = output(&mut tree)?;
    let (mut page, mut users_of_text) = (HEAD.to_owned(), BTreeMap::<_, Vec<_>>::new());
    for package in workspace.packages().filter(|package| !package["source"].is_null()) {
        let field = |name| {
            package[name].as_str().with_context(|| format!("{} has no {name}", package["id"]))
        };
        let name = format!("{} v{}", field("name")?, field("version")?);
        if !tree.lines().any(|line| line.starts_with(&name)) {
            continue;
        }
        let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let details: Vec<_> =
            [field("license")?].into_iter().chain(field("repository")).chain(authors).collect();
        page += &format!("{name}: {}\n", details.join(", "));
        for file in licence_files(&Path::new(field("manifest_path")?).with_file_name("")) {
            let text = String::from_utf8_lossy(&fs::read(file)?).trim().to_owned();
            users_of_text.entry(text).or_default().push(name.clone());
        }
    }
    for file in licence_files(&workspace.root.join("assets")) {
        let text = fs::read_to_string(file)?.trim().to_owned();
        users_of_text.entry(text).or_default().push("The font of a show's text".to_owned());
    }
    for (text, users) in users_of_text {
        page += &format!("\n{:=<80}\n{}\n\n{text}\n", "", users.join(", "));
    }
    Ok(page)
}

fn licence_files(root: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let is_licence = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        ["licen", "copying", "copyright", "notice"].iter().any(|sign| name.contains(sign))
    };
    let is_text = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "txt");
    let named = entries(root).filter(is_licence).flat_map(|path| entries(&path).chain([path]));
    named
        .chain(entries(&root.join("fonts")).filter(is_text))
        .filter(|path| path.is_file())
        .collect()
}

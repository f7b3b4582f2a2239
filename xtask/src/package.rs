//! Writes the archive that users download.

use crate::cargo::{Workspace, run};
use crate::install::copy_tree;
use crate::licences;
use anyhow::Result;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn write(workspace: &Workspace, bundled: &Path) -> Result<()> {
    let name = format!("orbvox-{}-{OS}-{ARCH}", workspace.version());
    let dist = workspace.target.join("dist");
    let folder = dist.join(&name);
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    copy_tree(bundled, &folder)?;
    let mut files = vec![("LICENSE", "LICENSE"), ("docs/install.md", "INSTALL.md")];
    if OS == "linux" {
        files.push(("packaging/orbvox.desktop", "orbvox.desktop"));
        files.push(("packaging/orbvox.png", "orbvox.png"));
    }
    for (source, name) in files {
        fs::copy(workspace.root.join(source), folder.join(name))?;
    }
    fs::write(folder.join("THIRD-PARTY-LICENSES.txt"), licences::of_linked_crates(workspace)?)?;

    let archive = format!("{name}.{}", if OS == "linux" { "tar.gz" } else { "zip" });
    run(Command::new("tar").args(["-caf", &archive, &name]).current_dir(&dist))?;
    fs::remove_dir_all(folder)?;
    println!("Wrote {}", dist.join(archive).display());
    Ok(())
}

//! Finds and starts other programs. A DAW has a short PATH, and may bring libraries of its own.

use anyhow::{Context, Result};
use std::env::{consts::EXE_EXTENSION, split_paths, var_os};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

const FOLDER_VARIABLE: &str = "ORBVOX_FFMPEG_DIR";

pub const HOW_TO_INSTALL: &str = if cfg!(windows) {
    "winget install ffmpeg"
} else if cfg!(target_os = "macos") {
    "brew install ffmpeg"
} else {
    "sudo apt install ffmpeg"
};

fn usual_folders() -> Vec<PathBuf> {
    let under = |base: Option<PathBuf>, rest| base.unwrap_or_default().join(rest);
    if cfg!(windows) {
        return vec![
            under(dirs::data_local_dir(), r"Microsoft\WinGet\Links"),
            under(dirs::home_dir(), r"scoop\shims"),
            under(var_os("ProgramData").map(PathBuf::from), r"chocolatey\bin"),
        ];
    }
    let shared = ["/opt/homebrew/bin", "/opt/local/bin", "/usr/local/bin", "/usr/bin", "/snap/bin"];
    shared.map(PathBuf::from).into_iter().chain([under(dirs::home_dir(), ".local/bin")]).collect()
}

pub fn program(name: &str) -> Result<Command> {
    let (folders, place) = match var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => (vec![std::path::absolute(folder)?], format!(" in {FOLDER_VARIABLE}")),
        None => {
            let path = var_os("PATH").unwrap_or_default();
            (split_paths(&path).chain(usual_folders()).collect(), String::new())
        }
    };
    // A relative folder would run whatever lies beside the user's project.
    let mut files = folders.iter().map(|folder| folder.join(name).with_extension(EXE_EXTENSION));
    let file = files.find(|file| file.is_absolute() && file.is_file()).with_context(|| {
        format!("{name} is needed and was not found{place}. Install it with `{HOW_TO_INSTALL}`")
    })?;
    let mut command = Command::new(file);
    with_system_libraries(&mut command).stdin(Stdio::null());
    Ok(command)
}

/// Hosts such as Ardour point these at their own copies of libraries, which break other programs.
pub fn with_system_libraries(command: &mut Command) -> &mut Command {
    const HOST_VARIABLES: [&str; 9] = [
        "LD_LIBRARY_PATH",
        "LD_PRELOAD",
        "DYLD_LIBRARY_PATH",
        "DYLD_FALLBACK_LIBRARY_PATH",
        "GIO_MODULE_DIR",
        "GTK_PATH",
        "GTK_MODULES",
        "FONTCONFIG_FILE",
        "FONTCONFIG_PATH",
    ];
    HOST_VARIABLES.into_iter().fold(command, Command::env_remove)
}

/// Does nothing where there is no file manager.
pub fn show_in_file_manager(folder: &Path) {
    /// Kept so that each can be collected once it has ended. Nothing waits for them.
    static STARTED: Mutex<Vec<Child>> = Mutex::new(Vec::new());
    let mut started = crate::lock(&STARTED);
    started.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
    started.extend(open::commands(folder).iter_mut().find_map(|command| {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        with_system_libraries(command).spawn().ok()
    }));
}

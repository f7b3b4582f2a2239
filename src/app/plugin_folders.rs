//! Where DAWs look for plugins. `cargo xtask install` compiles this file too.

use std::path::PathBuf;

pub const FORMATS: [&str; 2] = ["clap", "vst3"];

/// The user's own folder, then the one for all users.
pub fn of(format: &str) -> [PathBuf; 2] {
    let (home, upper_case) = (dirs::home_dir().unwrap_or_default(), format.to_uppercase());
    if cfg!(target_os = "macos") {
        [home, "/".into()].map(|base| base.join("Library/Audio/Plug-Ins").join(&upper_case))
    } else if cfg!(windows) {
        let own = dirs::data_local_dir().unwrap_or_default().join(r"Programs\Common");
        let shared = std::env::var_os("CommonProgramFiles").unwrap_or_default();
        [own, shared.into()].map(|base| base.join(&upper_case))
    } else {
        [home.join(format!(".{format}")), PathBuf::from("/usr/lib").join(format)]
    }
}

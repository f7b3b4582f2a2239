//! Runs ffmpeg as a child process that never outlives its owner.

use anyhow::{Result, anyhow, bail};
use std::ffi::OsString;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

const COMPLAINT_LINES: usize = 4;

const HOW_TO_INSTALL: &str = if cfg!(windows) {
    "winget install ffmpeg"
} else if cfg!(target_os = "macos") {
    "brew install ffmpeg"
} else {
    "sudo apt install ffmpeg"
};

pub struct Ffmpeg {
    pub child: Child,
    complaints: Option<JoinHandle<Vec<String>>>,
}

/// The prefix keeps ffmpeg from reading a file's name as an option or an address.
pub fn file_argument(path: &Path) -> OsString {
    [OsString::from("file:"), path.into()].into_iter().collect()
}

impl Ffmpeg {
    pub fn command() -> Command {
        let mut command = Command::new("ffmpeg");
        command.args(["-nostdin", "-hide_banner", "-loglevel", "error"]);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        command
    }

    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                anyhow!("ffmpeg is needed and was not found. Install it with `{HOW_TO_INSTALL}`")
            }
            _ => anyhow!("cannot start ffmpeg: {error}"),
        })?;
        // Read to the end, or a talkative ffmpeg would block on the pipe.
        let complaints = child.stderr.take().map(|stderr| {
            std::thread::spawn(move || {
                let mut lines = BufReader::new(stderr).split(b'\n').map_while(Result::ok);
                let first = lines.by_ref().take(COMPLAINT_LINES);
                let first =
                    first.map(|line| String::from_utf8_lossy(&line).trim().into()).collect();
                lines.for_each(drop);
                first
            })
        });
        Ok(Self { child, complaints })
    }

    /// Waits for the exit. A failure comes with ffmpeg's own words.
    pub fn finish(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        let complaints = self.complaints.take().and_then(|thread| thread.join().ok());
        match complaints.unwrap_or_default().join("; ") {
            _ if status.success() => Ok(()),
            words if words.is_empty() => bail!("ffmpeg stopped ({status})"),
            words if words.contains("matches no streams") => bail!("it holds no sound"),
            words => bail!("ffmpeg says: {words}"),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.finish();
    }
}

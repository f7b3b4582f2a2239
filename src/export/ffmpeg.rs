//! Runs ffmpeg as a child process that never outlives its owner.

use anyhow::{Result, anyhow, bail};
use std::ffi::OsString;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

const COMPLAINT_LINES: usize = 4;
const WRITE_FAILURES: [&str; 2] = ["Error writing", "Error closing"];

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
        // Ctrl-C is for us alone, since we decide what is kept.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
    }

    /// Writing to a dead child's pipe raises a signal that would kill a DAW. A socket raises none.
    #[cfg(unix)]
    pub fn start_with_input(mut command: Command) -> Result<(Self, Box<dyn Write + Send>)> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        Ok((Self::start(command.stdin(std::os::fd::OwnedFd::from(theirs)))?, Box::new(ours)))
    }

    #[cfg(not(unix))]
    pub fn start_with_input(mut command: Command) -> Result<(Self, Box<dyn Write + Send>)> {
        let (theirs, ours) = std::io::pipe()?;
        Ok((Self::start(command.stdin(theirs))?, Box::new(ours)))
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
                let mut last = Vec::new();
                for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                    last.drain(..last.len().saturating_sub(COMPLAINT_LINES - 1));
                    last.push(String::from_utf8_lossy(&line).trim().to_owned());
                }
                last
            })
        });
        Ok(Self { child, complaints })
    }

    /// Waits for the exit. A failure comes with ffmpeg's own words.
    pub fn finish(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        let complaints = self.complaints.take().and_then(|thread| thread.join().ok());
        match complaints.unwrap_or_default().join("; ") {
            // Some versions report a failure to end the file, and still exit with success.
            words
                if status.success() && !WRITE_FAILURES.iter().any(|sign| words.contains(sign)) =>
            {
                Ok(())
            }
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

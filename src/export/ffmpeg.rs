//! Runs ffmpeg as a child process that never outlives its owner.

use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

const COMPLAINT_LINES: usize = 4;
const WRITE_FAILURES: [&str; 2] = ["Error writing", "Error closing"];

pub struct Ffmpeg {
    pub child: Child,
    complaints: Option<JoinHandle<Vec<String>>>,
}

/// The prefix keeps ffmpeg from reading a file's name as an option or an address.
pub fn file_argument(path: &Path) -> OsString {
    [OsString::from("file:"), path.into()].into_iter().collect()
}

impl Ffmpeg {
    pub fn command() -> Result<Command> {
        let mut command = super::locate::program("ffmpeg")?;
        command.args(["-nostdin", "-hide_banner", "-loglevel", "error"]);
        command.stdout(Stdio::null()).stderr(Stdio::piped());
        Ok(command)
    }

    /// Writing to a dead child's pipe raises a signal that would kill a DAW. A socket raises none.
    #[cfg(unix)]
    pub fn start_with_input(mut command: Command) -> Result<(Self, Box<dyn Write + Send>)> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        #[cfg(target_os = "macos")]
        socket2::SockRef::from(&ours).set_nosigpipe(true)?;
        Ok((Self::start(command.stdin(std::os::fd::OwnedFd::from(theirs)))?, Box::new(ours)))
    }

    #[cfg(not(unix))]
    pub fn start_with_input(mut command: Command) -> Result<(Self, Box<dyn Write + Send>)> {
        let (theirs, ours) = std::io::pipe()?;
        Ok((Self::start(command.stdin(theirs))?, Box::new(ours)))
    }

    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.spawn().context("cannot start ffmpeg")?;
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

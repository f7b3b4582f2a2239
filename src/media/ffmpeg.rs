//! Runs ffmpeg as a child process that never outlives its owner.

use super::Cancel;
use super::process_tree::ProcessTree;
use crate::threads::finish_within;
use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const COMPLAINT_LINES: usize = 4;
/// A process that has been ended is gone at once, unless it is stuck on a dead disk.
const GONE_WITHIN: Duration = Duration::from_millis(500);
const WRITE_FAILURES: [&str; 2] = ["Error writing", "Error closing"];

pub struct Ffmpeg {
    tree: Arc<ProcessTree>,
    cancel: Cancel,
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
    pub fn start_with_input(
        mut command: Command,
        cancel: &Cancel,
    ) -> Result<(Self, Box<dyn Write + Send>)> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        #[cfg(target_os = "macos")]
        socket2::SockRef::from(&ours).set_nosigpipe(true)?;
        Ok((
            Self::start(command.stdin(std::os::fd::OwnedFd::from(theirs)), cancel)?,
            Box::new(ours),
        ))
    }

    #[cfg(not(unix))]
    pub fn start_with_input(
        mut command: Command,
        cancel: &Cancel,
    ) -> Result<(Self, Box<dyn Write + Send>)> {
        let (theirs, ours) = std::io::pipe()?;
        Ok((Self::start(command.stdin(theirs), cancel)?, Box::new(ours)))
    }

    pub fn start(command: &mut Command, cancel: &Cancel) -> Result<Self> {
        let tree = Arc::new(ProcessTree::start(command).context("cannot start ffmpeg")?);
        cancel.cover(&tree);
        // Read to the end, or a talkative ffmpeg would block on the pipe.
        let complaints = tree.take_stderr().map(|stderr| {
            thread::spawn(move || {
                let mut last = Vec::new();
                for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                    last.drain(..last.len().saturating_sub(COMPLAINT_LINES - 1));
                    last.push(String::from_utf8_lossy(&line).trim().to_owned());
                }
                last
            })
        });
        Ok(Self { tree, cancel: cancel.clone(), complaints })
    }

    pub fn take_stdout(&mut self) -> Result<ChildStdout> {
        self.tree.take_stdout().context("ffmpeg has no output")
    }

    /// Waits for the exit. A failure comes with ffmpeg's own words.
    pub fn finish(&mut self) -> Result<()> {
        let status = loop {
            let status = self.tree.exit_status()?;
            self.cancel.check()?;
            match status {
                Some(status) => break status,
                None => thread::sleep(Duration::from_millis(2)),
            }
        };
        let complaints = self.last_complaints();
        match complaints.join("; ") {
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

    fn last_complaints(&mut self) -> Vec<String> {
        let thread = self.complaints.take();
        thread.and_then(|thread| finish_within(thread, GONE_WITHIN)).unwrap_or_default()
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        self.tree.end();
        let start = Instant::now();
        while matches!(self.tree.exit_status(), Ok(None)) && start.elapsed() < GONE_WITHIN {
            thread::sleep(Duration::from_millis(1));
        }
        self.last_complaints();
    }
}

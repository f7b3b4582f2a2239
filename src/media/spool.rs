//! Keeps what comes down a pipe in a file, since sound is read more than once.

use super::Cancel;
use anyhow::{Context, Result, anyhow};
use std::io::Read;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use tempfile::{NamedTempFile, TempPath};

/// The file is deleted when the result is dropped, and at once on a cancel.
pub fn spool<R: Read>(
    open: impl FnOnce() -> std::io::Result<R> + Send + 'static,
    cancel: &Cancel,
) -> Result<TempPath> {
    let keep = || {
        let (mut file, path) = NamedTempFile::new()?.into_parts();
        until_cancelled(cancel, move || Ok(std::io::copy(&mut open()?, &mut file)?))?;
        anyhow::Ok(path)
    };
    keep().context("cannot keep the piped sound")
}

/// For work that may block on a pipe, where no cancel reaches it. Its thread is then left behind.
pub fn until_cancelled<T: Send + 'static>(
    cancel: &Cancel,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, outcome) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(work()))?;
    loop {
        let outcome = outcome.recv_timeout(Duration::from_millis(20));
        cancel.check()?;
        match outcome {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(anyhow!("the work failed")),
        }
    }
}

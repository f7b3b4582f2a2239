//! Asks ffprobe about a file.

use super::{Cancel, Ffmpeg, file_argument, locate};
use anyhow::{Result, anyhow};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{ChildStdout, Stdio};

/// What ffprobe said beside its answer.
#[derive(Default)]
pub struct Warnings {
    /// The file states no length, so ffprobe guessed one from its size.
    pub length_is_a_guess: bool,
    pub file_is_cut: bool,
    last_line: String,
}

/// `read` gets the answer as it comes, so that a long one takes no memory.
pub fn probe<T>(
    path: &Path,
    options: &[&str],
    cancel: &Cancel,
    read: impl FnOnce(BufReader<ChildStdout>) -> T,
) -> Result<(T, Warnings)> {
    let (said, stderr) = std::io::pipe()?;
    let mut command = locate::program("ffprobe")?;
    command.args(["-loglevel", "warning"]).args(options).arg(file_argument(path));
    let mut ffprobe = Ffmpeg::start(command.stdout(Stdio::piped()).stderr(stderr), cancel)?;
    // The command holds the pipe's other end open.
    drop(command);
    let listener = std::thread::Builder::new().spawn(move || {
        let mut warnings = Warnings::default();
        for line in BufReader::new(said).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            warnings.length_is_a_guess |= line.contains("Estimating duration from bitrate");
            warnings.file_is_cut |=
                line.contains("File ended prematurely") || line.contains("partial file");
            warnings.last_line = line.trim().to_owned();
        }
        warnings
    })?;
    let answer = read(BufReader::new(ffprobe.take_stdout()?));
    let outcome = ffprobe.finish();
    cancel.check()?;
    drop(ffprobe);
    let warnings = listener.join().unwrap_or_default();
    match outcome {
        Ok(()) => Ok((answer, warnings)),
        Err(error) if warnings.last_line.is_empty() => Err(error),
        Err(_) => Err(anyhow!("ffmpeg says: {}", warnings.last_line)),
    }
}

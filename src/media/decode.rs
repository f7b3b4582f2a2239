//! Any file that ffmpeg reads, as a stream of floats. Memory does not grow with its length.

use super::{Cancel, Ffmpeg, file_argument};
use anyhow::{Context, Result};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Stdio};

pub struct Decoder {
    samples: BufReader<ChildStdout>,
    ffmpeg: Ffmpeg,
    path: PathBuf,
}

impl Decoder {
    pub fn open(path: &Path, sample_rate: u32, channels: u16, cancel: &Cancel) -> Result<Self> {
        let mut command = Ffmpeg::command()?;
        command.arg("-i").arg(file_argument(path));
        // This limit makes a mono mix (L + R) / 2, where ffmpeg would keep the power.
        command.args(["-map", "0:a:0", "-ac", &channels.to_string(), "-rematrix_maxval", "1"]);
        command.args(["-ar", &sample_rate.to_string(), "-f", "f32le", "-flush_packets", "0", "-"]);
        let mut ffmpeg = Ffmpeg::start(command.stdout(Stdio::piped()), cancel)?;
        let output = ffmpeg.take_stdout()?;
        Ok(Self {
            samples: BufReader::with_capacity(1 << 16, output),
            ffmpeg,
            path: path.to_owned(),
        })
    }

    /// Returns how many samples it wrote. Fewer than fit means that the file has ended.
    pub fn read(&mut self, samples: &mut [f32]) -> Result<usize> {
        let mut unfilled: &mut [u8] = bytemuck::cast_slice_mut(samples);
        let wanted = unfilled.len() as u64;
        let bytes = std::io::copy(&mut self.samples.by_ref().take(wanted), &mut unfilled)?;
        if bytes < wanted {
            self.ffmpeg.finish().with_context(|| format!("cannot read {}", self.path.display()))?;
        }
        Ok(bytes as usize / 4)
    }
}

/// What the file's header claims, which is good enough for a progress bar and for nothing else.
pub fn claimed_seconds(path: &Path) -> Option<f64> {
    let mut command = super::locate::program("ffprobe").ok()?;
    command.args(["-v", "quiet", "-show_entries", "format=duration", "-of", "csv=p=0"]);
    let output = command.arg(file_argument(path)).output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}

//! A voice as a stream of ticks. Memory does not grow with its length.

use super::ffmpeg::{Ffmpeg, file_argument};
use crate::analysis::{Hop, SAMPLE_RATE, TICK_SAMPLES, demo_voice};
use anyhow::{Context, Result};
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;

pub struct Voice {
    /// 48 kHz mono, as native f32.
    samples: Box<dyn Read + Send>,
    decoder: Option<(Ffmpeg, PathBuf)>,
    samples_read: u64,
}

impl Voice {
    pub fn demo() -> Self {
        let bytes = bytemuck::cast_slice::<f32, u8>(&demo_voice()).to_vec();
        Self { samples: Box::new(Cursor::new(bytes)), decoder: None, samples_read: 0 }
    }

    pub fn open(path: &Path) -> Result<Self> {
        std::fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut command = Ffmpeg::command();
        command.arg("-i").arg(file_argument(path));
        // This limit makes the mix (L + R) / 2, where ffmpeg would keep the power.
        command.args(["-map", "0:a:0", "-ac", "1", "-rematrix_maxval", "1"]);
        command.args(["-ar", &SAMPLE_RATE.to_string(), "-f", "f32le", "-flush_packets", "0", "-"]);
        // The file may be /dev/stdin.
        let mut ffmpeg = Ffmpeg::start(command.stdin(Stdio::inherit()).stdout(Stdio::piped()))?;
        let output = ffmpeg.child.stdout.take().context("ffmpeg has no output")?;
        Ok(Self {
            samples: Box::new(BufReader::with_capacity(1 << 16, output)),
            decoder: Some((ffmpeg, path.to_owned())),
            samples_read: 0,
        })
    }

    /// `None` once less than a whole tick is left.
    pub fn next_hop(&mut self) -> Result<Option<Hop>> {
        let mut hop = [0.0; TICK_SAMPLES];
        let mut unfilled: &mut [u8] = bytemuck::cast_slice_mut(&mut hop);
        let wanted = unfilled.len() as u64;
        let bytes = std::io::copy(&mut self.samples.by_ref().take(wanted), &mut unfilled)?;
        self.samples_read += bytes / 4;
        if bytes == wanted {
            return Ok(Some(hop));
        }
        if let Some((mut ffmpeg, path)) = self.decoder.take() {
            ffmpeg.finish().with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(None)
    }

    pub fn seconds_read(&self) -> f64 {
        self.samples_read as f64 / SAMPLE_RATE as f64
    }
}

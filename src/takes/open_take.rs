//! The files of one take, while it is written.

use super::label::Label;
use super::{AUDIO, CHANGES, ENDING, OTHER, numbered_folders};
use crate::settings::timeline::{Action, Cue, VERSION};
use crate::tap::SoundFrame;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

/// The header of a Sun audio file of big-endian floats, which may end anywhere.
pub fn au_header(sample_rate: u32, channels: u32) -> [u8; 32] {
    let (offset, unknown_length, float) = (32, u32::MAX, 6);
    let words =
        [u32::from_be_bytes(*b".snd"), offset, unknown_length, float, sample_rate, channels, 0, 0];
    bytemuck::cast(words.map(u32::to_be_bytes))
}

pub struct OpenTake {
    pub id: String,
    pub sample_rate: u32,
    /// On the host's timeline. `None` while the host says that it is stopped.
    pub start: Option<i64>,
    pub frames: u64,
    folder: PathBuf,
    audio: BufWriter<File>,
    changes: BufWriter<File>,
    other: Option<BufWriter<File>>,
}

/// Making a folder fails if it exists, so two instances can never share one.
fn claim_folder(takes: &Path, track: &str) -> io::Result<PathBuf> {
    let plain = track.chars().map(|letter| if letter.is_alphanumeric() { letter } else { ' ' });
    let track = plain.take(32).collect::<String>();
    let last = numbered_folders(takes).into_iter().map(|(number, _)| number).max();
    for number in u64::from(last.unwrap_or(0)) + 1.. {
        let name = format!("{number:04} {}", track.trim());
        let folder = takes.join(name.trim_end()).with_extension(ENDING);
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            outcome => return outcome.map(|()| folder),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

impl OpenTake {
    pub fn begin(
        takes: &Path,
        track: &str,
        sample_rate: u32,
        start: Option<i64>,
    ) -> io::Result<Self> {
        let folder = claim_folder(takes, track)?;
        let label = Label::new(track, start.unwrap_or(0) as f64 / f64::from(sample_rate));
        label.write(&folder)?;
        let create = |name| {
            File::create_new(folder.join(name)).map(|file| BufWriter::with_capacity(1 << 16, file))
        };
        let (mut audio, mut changes) = (create(AUDIO)?, create(CHANGES)?);
        audio.write_all(&au_header(sample_rate, 2))?;
        writeln!(changes, "version {VERSION}")?;
        Ok(Self {
            id: label.id,
            sample_rate,
            start,
            frames: 0,
            folder,
            audio,
            changes,
            other: None,
        })
    }

    /// Hands all to the system, where it survives a crash of the host.
    pub fn flush(&mut self) -> io::Result<()> {
        let files = [&mut self.changes].into_iter().chain(&mut self.other);
        files.chain([&mut self.audio]).try_for_each(Write::flush)
    }

    pub fn delete(self) -> io::Result<()> {
        drop((self.audio, self.changes, self.other));
        fs::remove_dir_all(self.folder)
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.sample_rate)
    }

    pub fn note(&mut self, action: Action) -> io::Result<()> {
        let cue = Cue { seconds: self.seconds(), action };
        writeln!(self.changes, "{cue}")
    }

    pub fn append(&mut self, frames: &[SoundFrame]) -> io::Result<()> {
        if self.other.is_none() && frames.iter().any(|frame| frame[2] != 0.0) {
            let mut file = File::create_new(self.folder.join(OTHER))?;
            file.write_all(&au_header(self.sample_rate, 1))?;
            // What is skipped reads as silence.
            file.seek_relative(4 * self.frames as i64)?;
            self.other = Some(BufWriter::new(file));
        }
        self.frames += frames.len() as u64;
        for [left, right, other] in frames.iter().map(|frame| frame.map(f32::to_be_bytes)) {
            self.audio.write_all([left, right].as_flattened())?;
            self.other.as_mut().map_or(Ok(()), |file| file.write_all(&other))?;
        }
        Ok(())
    }
}

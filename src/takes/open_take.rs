//! The files of one take, while it is written.

use super::in_use::InUse;
use super::label::Label;
use super::{AUDIO, CHANGES, folders, other_file};
use crate::hearing::Fold;
use crate::settings::Action;
use crate::store::timeline::{Cue, VERSION};
use crate::tap::StereoFrame;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

/// −80 dBFS. Dither stays below it, and the quietest voice does not.
const FAINTEST_SOUND: f32 = 1e-4;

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
    pub began: Instant,
    last_appended: SystemTime,
    has_sound: bool,
    folder: PathBuf,
    audio: BufWriter<File>,
    changes: BufWriter<File>,
    others: Vec<OtherVoice>,
    /// Last, so that the files are closed first.
    in_use: InUse,
}

struct OtherVoice {
    file: BufWriter<File>,
    fold: Fold,
}

impl OpenTake {
    pub fn begin(
        takes: &Path,
        label: Label,
        sample_rate: u32,
        start: Option<i64>,
    ) -> io::Result<Self> {
        let folder = folders::claim(takes, &label.track)?;
        let in_use = InUse::mark(&folder)?;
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
            began: Instant::now(),
            last_appended: SystemTime::now(),
            has_sound: false,
            folder,
            audio,
            changes,
            others: Vec::new(),
            in_use,
        })
    }

    /// Hands all to the system, where it survives a crash of the host.
    pub fn flush(&mut self) -> io::Result<()> {
        let files = [&mut self.changes]
            .into_iter()
            .chain(self.others.iter_mut().map(|other| &mut other.file));
        files.chain([&mut self.audio]).try_for_each(Write::flush)
    }

    pub fn close(mut self) -> io::Result<()> {
        self.flush()?;
        Label::note_end(&self.folder, self.last_appended)
    }

    pub fn delete(self) -> io::Result<()> {
        drop((self.audio, self.changes, self.others, self.in_use));
        fs::remove_dir_all(self.folder)
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.sample_rate)
    }

    pub fn note(&mut self, action: Action) -> io::Result<()> {
        let cue = Cue { seconds: self.seconds(), action };
        writeln!(self.changes, "{cue}")
    }

    /// Silence stands in for another voice that is no longer given.
    pub fn append<'a>(
        &mut self,
        own: &[StereoFrame],
        others: impl IntoIterator<Item = &'a [StereoFrame], IntoIter: Clone>,
    ) -> io::Result<()> {
        let mut others = others.into_iter();
        let has_sound =
            |(_, frames): &(_, &[StereoFrame])| frames.iter().any(|&frame| frame != [0.0; 2]);
        let heard =
            (1..).zip(others.clone()).filter(has_sound).last().map_or(0, |(count, _)| count);
        while self.others.len() < heard {
            self.add_other_voice()?;
        }
        if !self.has_sound && own.as_flattened().iter().any(|sample| sample.abs() > FAINTEST_SOUND)
        {
            self.has_sound = true;
            Label::note_sound(&self.folder)?;
        }
        self.frames += own.len() as u64;
        self.last_appended = SystemTime::now();
        for sample in own.as_flattened() {
            self.audio.write_all(&sample.to_be_bytes())?;
        }
        for OtherVoice { file, fold } in &mut self.others {
            let mut mono = vec![0.0; own.len()];
            others.next().into_iter().for_each(|frames| fold.mono(frames, &mut mono));
            mono.iter().try_for_each(|sample| file.write_all(&sample.to_be_bytes()))?;
        }
        Ok(())
    }

    fn add_other_voice(&mut self) -> io::Result<()> {
        let mut file = File::create_new(self.folder.join(other_file(self.others.len())))?;
        file.write_all(&au_header(self.sample_rate, 1))?;
        // What is skipped reads as silence.
        file.seek_relative(4 * self.frames as i64)?;
        let fold = Fold::new(self.sample_rate as f32);
        self.others.push(OtherVoice { file: BufWriter::new(file), fold });
        Ok(())
    }
}

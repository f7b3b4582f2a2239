//! Turns a tap's stream into takes: one for each unbroken run along the host's timeline.

use super::{AUDIO, CHANGES, ENDING, START_NOTE, numbered_folders};
use crate::settings::Settings;
use crate::settings::timeline::{Action, Cue, VERSION};
use crate::tap::{Event, Item, POSITION_TOLERANCE, StereoFrame};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Hosts run a block or two at a stale position around a jump. Such a run is no take.
const SHORTEST_SECONDS: f64 = 0.1;

/// The header of a Sun audio file of big-endian floats, which may end anywhere.
pub fn au_header(sample_rate: u32, channels: u32) -> [u8; 32] {
    let (offset, unknown_length, float) = (32, u32::MAX, 6);
    let words =
        [u32::from_be_bytes(*b".snd"), offset, unknown_length, float, sample_rate, channels, 0, 0];
    bytemuck::cast(words.map(u32::to_be_bytes))
}

pub struct Writer {
    folder: PathBuf,
    track: String,
    settings: Settings,
    sample_rate: u32,
    /// Of the next frame, while the transport runs.
    position: Option<i64>,
    /// Dropped just before the frames that come next.
    lost_frames: u64,
    open: Option<OpenTake>,
}

struct OpenTake {
    folder: PathBuf,
    audio: BufWriter<File>,
    changes: BufWriter<File>,
    sample_rate: u32,
    start: i64,
    frames: u64,
}

impl Writer {
    pub fn new(folder: PathBuf, track: &str) -> Self {
        let plain = track.chars().map(|letter| if letter.is_alphanumeric() { letter } else { ' ' });
        let track = plain.take(32).collect::<String>().trim().to_owned();
        let settings = Settings::default();
        Self { folder, track, settings, sample_rate: 0, position: None, lost_frames: 0, open: None }
    }

    /// The open take and its length in seconds.
    pub fn progress(&self) -> Option<(&Path, f64)> {
        self.open.as_ref().map(|take| (&*take.folder, take.seconds()))
    }

    pub fn is_rolling(&self) -> bool {
        self.position.is_some()
    }

    pub fn receive(&mut self, item: Item) -> io::Result<()> {
        match item {
            Item::Frames(frames) => return self.append(frames),
            Item::Event(Event::Start { sample_rate, lost_frames }) => {
                (self.sample_rate, self.lost_frames) = (sample_rate.round() as u32, lost_frames);
            }
            Item::Event(Event::Transport { position }) => self.position = position,
            Item::Event(Event::Set(param, value)) if self.settings[param] != value => {
                self.settings.set(param, value);
                self.note(Action::Set(param, value))?;
            }
            Item::Event(Event::Set(..)) => {}
            Item::Event(Event::Dent(direction)) if self.is_rolling() => {
                self.note(Action::Dent(direction))?
            }
            Item::Event(Event::Dent(_)) => {}
        }
        Ok(())
    }

    /// A change while the transport is stopped lands where the take would resume.
    fn note(&mut self, action: Action) -> io::Result<()> {
        self.close_unless_continued()?;
        self.open.as_mut().map_or(Ok(()), |take| take.note(action))
    }

    fn close_unless_continued(&mut self) -> io::Result<()> {
        let (Some(take), Some(position)) = (&mut self.open, self.position) else { return Ok(()) };
        let gap = position.saturating_sub(take.start).saturating_sub(take.frames as i64);
        let lost = std::mem::take(&mut self.lost_frames);
        if take.sample_rate != self.sample_rate || gap.abs_diff(lost as i64) > POSITION_TOLERANCE {
            return self.close();
        }
        if lost > 0 {
            // Silence keeps all that follows in time with the host.
            take.note(Action::Lost(lost as f32 / take.sample_rate as f32))?;
            (0..lost).try_for_each(|_| take.append(&[[0.0; 2]]))?;
        }
        Ok(())
    }

    fn append(&mut self, frames: &[StereoFrame]) -> io::Result<()> {
        let Some(position) = self.position else { return Ok(()) };
        self.close_unless_continued()?;
        let take = match &mut self.open {
            Some(take) => take,
            None => self.open.insert(self.begin(position)?),
        };
        (self.position, self.lost_frames) = (Some(position.wrapping_add(frames.len() as i64)), 0);
        take.append(frames)
    }

    fn begin(&self, start: i64) -> io::Result<OpenTake> {
        let folder = self.claim_folder()?;
        let create = |name| {
            File::create_new(folder.join(name)).map(|file| BufWriter::with_capacity(1 << 16, file))
        };
        let (audio, changes, sample_rate) = (create(AUDIO)?, create(CHANGES)?, self.sample_rate);
        let mut take = OpenTake { folder, audio, changes, sample_rate, start, frames: 0 };
        take.audio.write_all(&au_header(sample_rate, 2))?;
        let start_seconds = start as f64 / f64::from(sample_rate);
        writeln!(take.changes, "version {VERSION}\n{START_NOTE}{start_seconds:.6} s")?;
        self.settings.iter().try_for_each(|(param, value)| take.note(Action::Set(param, value)))?;
        Ok(take)
    }

    /// Making a folder fails if it exists, so two instances can never share one.
    fn claim_folder(&self) -> io::Result<PathBuf> {
        let last = numbered_folders(&self.folder).into_iter().map(|(number, _)| number).max();
        for number in u64::from(last.unwrap_or(0)) + 1.. {
            let name = format!("{number:04} {}", self.track);
            let folder = self.folder.join(name.trim_end()).with_extension(ENDING);
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                outcome => return outcome.map(|()| folder),
            }
        }
        Err(ErrorKind::AlreadyExists.into())
    }

    /// Hands all to the system, where it survives a crash of the host.
    pub fn flush(&mut self) -> io::Result<()> {
        self.open.as_mut().map_or(Ok(()), |take| take.changes.flush().and(take.audio.flush()))
    }

    /// Notes frames that were dropped at the very end, where no later frame reveals them.
    pub fn note_loss_at_end(&mut self, frames: u64) -> io::Result<()> {
        let Some(take) = self.open.as_mut().filter(|_| frames > 0) else { return Ok(()) };
        take.note(Action::Lost(frames as f32 / take.sample_rate as f32))
    }

    pub fn close(&mut self) -> io::Result<()> {
        self.flush()?;
        let Some(take) = self.open.take() else { return Ok(()) };
        if take.seconds() < SHORTEST_SECONDS {
            drop((take.audio, take.changes));
            return fs::remove_dir_all(take.folder);
        }
        Ok(())
    }
}

impl OpenTake {
    fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.sample_rate)
    }

    fn note(&mut self, action: Action) -> io::Result<()> {
        let cue = Cue { seconds: self.seconds(), action };
        writeln!(self.changes, "{cue}")
    }

    fn append(&mut self, frames: &[StereoFrame]) -> io::Result<()> {
        self.frames += frames.len() as u64;
        frames
            .as_flattened()
            .iter()
            .try_for_each(|sample| self.audio.write_all(&sample.to_be_bytes()))
    }
}

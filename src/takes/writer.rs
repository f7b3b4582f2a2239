//! Turns a tap's stream into takes: one for each unbroken run along the host's timeline.

use super::{AUDIO, CHANGES, ENDING, OTHER, START_NOTE, numbered_folders};
use crate::settings::timeline::{Action, Cue, VERSION};
use crate::settings::{Settings, State};
use crate::tap::{Event, Item, POSITION_TOLERANCE, SoundFrame};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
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
    held: State,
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
    other: Option<BufWriter<File>>,
    sample_rate: u32,
    start: i64,
    frames: u64,
}

impl Writer {
    pub fn new(folder: PathBuf, track: &str) -> Self {
        let plain = track.chars().map(|letter| if letter.is_alphanumeric() { letter } else { ' ' });
        let track = plain.take(32).collect::<String>().trim().to_owned();
        let settings = Settings::default();
        Self {
            folder,
            track,
            settings,
            held: State::Auto,
            sample_rate: 0,
            position: None,
            lost_frames: 0,
            open: None,
        }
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
            Item::Event(Event::Change(action)) => {
                let is_news = match action {
                    Action::Set(param, value) => {
                        let before = self.settings[param];
                        self.settings.set(param, value);
                        before != value
                    }
                    Action::Hold(state) => std::mem::replace(&mut self.held, state) != state,
                    _ => self.is_rolling(),
                };
                if is_news {
                    self.note(action)?;
                }
            }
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
            (0..lost).try_for_each(|_| take.append(&[[0.0; 3]]))?;
        }
        Ok(())
    }

    fn append(&mut self, frames: &[SoundFrame]) -> io::Result<()> {
        let Some(position) = self.position else { return Ok(()) };
        // A host's pre-roll lies before zero. Without it, the video lines up with the project.
        let early = position.min(0).unsigned_abs().min(frames.len() as u64) as usize;
        if early > 0 {
            self.position = Some(position + early as i64);
            return if early < frames.len() { self.append(&frames[early..]) } else { Ok(()) };
        }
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
        let mut take =
            OpenTake { folder, audio, changes, other: None, sample_rate, start, frames: 0 };
        take.audio.write_all(&au_header(sample_rate, 2))?;
        let start_seconds = start as f64 / f64::from(sample_rate);
        writeln!(take.changes, "version {VERSION}\n{START_NOTE}{start_seconds:.6} s")?;
        self.settings.iter().try_for_each(|(param, value)| take.note(Action::Set(param, value)))?;
        if self.held != State::Auto {
            take.note(Action::Hold(self.held))?;
        }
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
        let Some(take) = &mut self.open else { return Ok(()) };
        [&mut take.changes]
            .into_iter()
            .chain(&mut take.other)
            .chain([&mut take.audio])
            .try_for_each(Write::flush)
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
            drop((take.audio, take.changes, take.other));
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

    fn append(&mut self, frames: &[SoundFrame]) -> io::Result<()> {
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

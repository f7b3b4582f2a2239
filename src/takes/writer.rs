//! Turns a tap's stream into takes: one for each unbroken run along the host's timeline.

use super::label::Label;
use super::open_take::OpenTake;
use super::seat::Seat;
use crate::settings::Action;
use crate::settings::{Settings, State};
use crate::tap::{Event, Item, POSITION_TOLERANCE, StereoFrame};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// Hosts run a block or two at a stale position around a jump. Such a run is no take.
const SHORTEST_SECONDS: f64 = 0.1;
/// A host's pre-roll lies this close before zero. Without it, the video lines up with the project.
const PRE_ROLL_SECONDS: i64 = 1;

pub struct Writer {
    folder: PathBuf,
    seat: Arc<Seat>,
    /// When it was armed. By the time that a take is written, the host may have removed the others.
    had_company: bool,
    settings: Settings,
    held: State,
    sample_rate: u32,
    /// Of the next frame, while the transport runs.
    position: Option<i64>,
    /// Some hosts never say that they play. So until one does, sound is recorded all the same.
    has_played: bool,
    /// Dropped just before the frames that come next.
    lost_frames: u64,
    /// The silence that was left out since recording was armed.
    skipped_frames: u64,
    open: Option<OpenTake>,
    /// The ids of the takes that have ended, oldest first.
    finished: Vec<String>,
}

impl Writer {
    pub fn new(folder: PathBuf, seat: Arc<Seat>) -> Self {
        Self {
            folder,
            had_company: seat.has_company.load(Ordering::Relaxed),
            seat,
            settings: Settings::default(),
            held: State::Auto,
            sample_rate: 0,
            position: None,
            has_played: false,
            lost_frames: 0,
            skipped_frames: 0,
            open: None,
            finished: Vec::new(),
        }
    }

    /// The length of the open take.
    pub fn seconds(&self) -> f64 {
        self.open.as_ref().map_or(0.0, OpenTake::seconds)
    }

    /// The ids of the takes that are sure to stay, oldest first.
    pub fn takes(&self) -> impl Iterator<Item = &String> {
        let is_sure = |take: &&OpenTake| take.start.is_some() && take.seconds() >= SHORTEST_SECONDS;
        self.finished.iter().chain(self.open.iter().filter(is_sure).map(|take| &take.id))
    }

    pub fn is_rolling(&self) -> bool {
        self.position.is_some()
    }

    pub fn receive(&mut self, item: Item) -> io::Result<()> {
        match item {
            Item::Sound(voices) => return self.append(voices),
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
                    _ => self.is_rolling() || !self.has_played,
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
        let Some(take) = &mut self.open else { return Ok(()) };
        let lost = self.lost_frames;
        let continues = match (take.start, self.position) {
            (Some(start), Some(position)) => {
                let gap = position.saturating_sub(start).saturating_sub(take.frames as i64);
                gap.abs_diff(lost as i64) <= POSITION_TOLERANCE
            }
            (Some(_), None) => return Ok(()),
            (None, None) => true,
            // The host does say when it plays, so that was only monitoring.
            (None, Some(_)) => return self.discard_if(|_| true),
        };
        self.lost_frames = 0;
        if !continues || take.sample_rate != self.sample_rate {
            return self.close();
        }
        if lost > 0 {
            // Silence keeps all that follows in time with the host.
            take.note(Action::Lost(lost as f32 / take.sample_rate as f32))?;
            (0..lost).try_for_each(|_| take.append(&[[0.0; 2]], []))?;
        }
        Ok(())
    }

    fn append(&mut self, voices: &[Vec<StereoFrame>]) -> io::Result<()> {
        let frames = &voices[0];
        self.has_played |= self.is_rolling();
        if self.has_played && !self.is_rolling() {
            return Ok(());
        }
        self.close_unless_continued()?;
        let (position, skipped) = (self.position, self.frames_to_skip(frames));
        self.position = position.map(|position| position.wrapping_add(frames.len() as i64));
        self.lost_frames = 0;
        self.skipped_frames += skipped as u64;
        if skipped == frames.len() {
            return Ok(());
        }
        let take = match &mut self.open {
            Some(take) => take,
            None => self.open.insert(self.begin(position.map(|at| at + skipped as i64))?),
        };
        take.append(&frames[skipped..], voices[1..].iter().map(|other| &other[skipped..]))
    }

    /// Before zero, or off the timeline, a take starts only with the first sound.
    fn frames_to_skip(&self, frames: &[StereoFrame]) -> usize {
        let silent = frames.iter().take_while(|&&frame| frame == [0.0; 2]).count();
        let before_zero = |position: i64| position.min(0).unsigned_abs().min(frames.len() as u64);
        match self.position {
            _ if self.open.is_some() => 0,
            None => silent,
            Some(position) if position >= -PRE_ROLL_SECONDS * i64::from(self.sample_rate) => {
                before_zero(position) as usize
            }
            Some(position) => silent.min(before_zero(position) as usize),
        }
    }

    fn begin(&self, start: Option<i64>) -> io::Result<OpenTake> {
        // Off the timeline, tracks that were armed together line up by the time since then.
        let place = start.unwrap_or(if self.had_company { self.skipped_frames as i64 } else { 0 });
        let start_seconds = place as f64 / f64::from(self.sample_rate);
        let label =
            Label::new(&self.seat, self.had_company, start_seconds, self.finished.len() as u32);
        let mut take = OpenTake::begin(&self.folder, label, self.sample_rate, start)?;
        self.settings.iter().try_for_each(|(param, value)| take.note(Action::Set(param, value)))?;
        if self.held != State::Auto {
            take.note(Action::Hold(self.held))?;
        }
        Ok(take)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.open.as_mut().map_or(Ok(()), OpenTake::flush)
    }

    /// Notes frames that were dropped at the very end, where no later frame reveals them.
    pub fn note_loss_at_end(&mut self, frames: u64) -> io::Result<()> {
        let Some(take) = self.open.as_mut().filter(|_| frames > 0) else { return Ok(()) };
        take.note(Action::Lost(frames as f32 / take.sample_rate as f32))
    }

    /// Deletes the open take, if it is such a one.
    pub fn discard_if(&mut self, is_unwanted: impl FnOnce(&OpenTake) -> bool) -> io::Result<()> {
        self.open.take_if(|take| is_unwanted(take)).map_or(Ok(()), OpenTake::delete)
    }

    pub fn close(&mut self) -> io::Result<()> {
        self.discard_if(|take| take.seconds() < SHORTEST_SECONDS)?;
        let Some(take) = self.open.take() else { return Ok(()) };
        self.finished.push(take.id.clone());
        take.close()
    }
}

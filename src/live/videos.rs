//! An instance's takes and exports. They carry on while its editor is closed.

use super::offered_file::OfferedFile;
use super::video_choices::{VideoChoices, VideoMemory};
use crate::export::{Format, Job, Progress, Report};
use crate::media::{Pick, Track};
use crate::settings::Action;
use crate::settings::{Background, Param, Settings};
use crate::store::episode::{Episode, Role};
use crate::takes::{Recorder, Status, Take};
use crate::tap::Hub;
use anyhow::{Context, Result};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const REMEMBERED_TAKES: usize = 200;

pub enum VideoCommand {
    Record,
    StopRecording,
    /// Reads the takes folder again.
    ListTakes,
    /// Makes a file, or a take from elsewhere, the thing to export.
    OfferFile(PathBuf),
    /// Chooses the track and channel of that file.
    PickSound(Pick),
    PickTake(String),
    Choose(VideoChoices),
    Export,
    CancelExport,
}

/// What the Export button would do now.
#[derive(Clone, PartialEq)]
pub struct Selection {
    pub path: PathBuf,
    pub format: Format,
    pub is_transparent: bool,
}

#[derive(Clone)]
pub struct ListedTake {
    pub take: Take,
    pub is_own: bool,
}

/// All that the Video tab shows.
pub struct VideoStatus {
    pub folder: PathBuf,
    pub recording: Status,
    /// The instance's own takes come first, and the newest first among each.
    pub takes: Arc<[ListedTake]>,
    /// Of a file that was offered.
    pub tracks: Vec<Track>,
    pub pick: Pick,
    pub choices: VideoChoices,
    pub selection: Option<Selection>,
    pub export: Option<Arc<Progress>>,
}

pub struct Videos {
    pub folder: PathBuf,
    /// The host's name for the track, which takes are named after.
    pub track: String,
    recorder: Recorder,
    /// Own takes from before the project was opened.
    restored_takes: Vec<String>,
    choices: VideoChoices,
    file: Option<OfferedFile>,
    listing: Option<Listing>,
    /// The last take that was searched for a transparent background, and the answer.
    searched: Option<(PathBuf, bool)>,
    job: Option<Job>,
}

struct Listing {
    takes: Arc<[ListedTake]>,
    /// The recorder's count of takes at the time, and whether it was rolling.
    read_at: (usize, bool),
}

impl Videos {
    pub fn new(hub: Arc<Hub>, folder: PathBuf) -> Self {
        Self {
            folder,
            track: String::new(),
            recorder: Recorder::new(hub),
            restored_takes: Vec::new(),
            choices: VideoChoices::default(),
            file: None,
            listing: None,
            searched: None,
            job: None,
        }
    }

    pub fn memory(&self) -> VideoMemory {
        let (recorded, mut own_takes) = (self.recorder.status().takes, self.restored_takes.clone());
        own_takes.retain(|id| !recorded.contains(id));
        own_takes.extend(recorded);
        own_takes.drain(..own_takes.len().saturating_sub(REMEMBERED_TAKES));
        VideoMemory { own_takes, choices: self.choices.clone() }
    }

    pub fn restore(&mut self, memory: VideoMemory) {
        (self.restored_takes, self.choices, self.listing) =
            (memory.own_takes, memory.choices, None);
    }

    pub fn recording(&self) -> Status {
        self.recorder.status()
    }

    /// It may read the disk, so ask only while the answer is on screen.
    pub fn status(&mut self, settings: &Settings) -> VideoStatus {
        VideoStatus {
            folder: self.folder.clone(),
            recording: self.recording(),
            takes: self.takes(),
            tracks: self.file.as_ref().map_or(Vec::new(), |file| file.tracks().to_vec()),
            pick: self.pick(),
            choices: self.choices.clone(),
            selection: self.selection(settings),
            export: self.job.as_ref().map(|job| job.progress.clone()),
        }
    }

    pub fn obey(&mut self, command: VideoCommand, settings: &Settings) -> Result<()> {
        match command {
            VideoCommand::Record => {
                (self.file, self.choices.take) = (None, None);
                self.recorder.arm(&self.folder, &self.track);
            }
            VideoCommand::StopRecording => self.recorder.disarm(),
            VideoCommand::ListTakes => (self.listing, self.searched) = (None, None),
            VideoCommand::OfferFile(file) => self.file = Some(OfferedFile::new(file)),
            VideoCommand::PickSound(pick) => self.file.iter_mut().for_each(|file| file.pick = pick),
            VideoCommand::PickTake(id) => (self.file, self.choices.take) = (None, Some(id)),
            VideoCommand::Choose(choices) => self.choices = choices,
            VideoCommand::Export if self.job.is_none() => self.job = Some(self.export(settings)?),
            VideoCommand::Export => {}
            VideoCommand::CancelExport => self.job.iter().for_each(|job| job.progress.cancel()),
        }
        Ok(())
    }

    /// Gives the file and the outcome once, when an export has ended.
    pub fn finished_export(&mut self) -> Option<(PathBuf, Result<Report>)> {
        let outcome = self.job.as_mut()?.outcome()?;
        Some((self.job.take()?.output.clone(), outcome))
    }

    /// Cancels the export, and waits until the take is written.
    pub fn finish(&mut self) {
        self.job = None;
        self.recorder.finish();
    }

    pub fn pick(&self) -> Pick {
        self.file.as_ref().map(|file| file.pick).unwrap_or_default()
    }

    fn takes(&mut self) -> Arc<[ListedTake]> {
        let recording = self.recorder.status();
        let now = (recording.takes.len(), recording.is_rolling);
        if let Some(listing) = self.listing.as_ref().filter(|listing| listing.read_at == now) {
            return listing.takes.clone();
        }
        let own = self.memory().own_takes;
        let listed = |take: Take| ListedTake { is_own: own.contains(&take.id), take };
        let mut takes = Vec::from_iter(Take::list(&self.folder).into_iter().map(listed));
        takes.sort_by_key(|listed| {
            std::cmp::Reverse(own.iter().position(|id| *id == listed.take.id))
        });
        self.searched = None;
        self.listing.insert(Listing { takes: takes.into(), read_at: now }).takes.clone()
    }

    /// Another instance's take is exported only when it is picked by hand.
    fn selection(&mut self, settings: &Settings) -> Option<Selection> {
        let takes = self.takes();
        let picked =
            takes.iter().find(|listed| Some(&listed.take.id) == self.choices.take.as_ref());
        let take = picked.or(takes.iter().find(|listed| listed.is_own));
        let file = self.file.as_ref().map(|file| file.path.clone());
        let path = file.or(take.map(|listed| listed.take.folder.clone()))?;
        let is_transparent = match path.is_dir() && !self.choices.restyle {
            true => self.is_ever_transparent(&path),
            false => settings.background() == Background::Transparent,
        };
        let fitting = if is_transparent { Format::Mov } else { Format::Mp4 };
        Some(Selection { path, format: self.choices.format.unwrap_or(fitting), is_transparent })
    }

    fn is_ever_transparent(&mut self, take: &Path) -> bool {
        const TRANSPARENT: Action =
            Action::Set(Param::Background, Background::Transparent as u8 as f32);
        self.searched.take_if(|(searched, _)| searched != take);
        let search = || {
            let cues = Take::open(take).and_then(|take| take.cues());
            let mut cues = cues.into_iter().flatten().map_while(Result::ok);
            (take.to_owned(), cues.any(|cue| cue.action == TRANSPARENT))
        };
        self.searched.get_or_insert_with(search).1
    }

    fn export(&mut self, settings: &Settings) -> Result<Job> {
        self.listing = None;
        let Selection { path, format, .. } =
            self.selection(settings).context("there is no take")?;
        let values = match path.is_dir() {
            true if self.choices.restyle => settings.look().collect(),
            true => Vec::new(),
            false => settings.iter().collect(),
        };
        let Pick { track, channel } = self.pick();
        let [track, channel] = [track, channel].map(|index| NonZeroUsize::new(index? + 1));
        std::fs::create_dir_all(&self.folder)?;
        let output = self.free_name(&path, format);
        let role = Role { source: Some(path), track, channel, values, ..Role::default() };
        let size = Some(self.choices.aspect.size());
        Job::start(Episode { speakers: vec![role], size, ..Episode::default() }, output)
    }

    fn free_name(&self, source: &Path, format: Format) -> PathBuf {
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        let stem = format!("{name} {}", self.choices.aspect.name());
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut outputs = [stem.clone()].into_iter().chain(numbered).map(|stem| match format {
            Format::Png => self.folder.join(stem),
            _ => self.folder.join(format!("{stem}.{}", format.ending())),
        });
        let output = outputs.find(|output| !output.exists()).unwrap_or_default();
        if format == Format::Png { output.join("%05d.png") } else { output }
    }
}

//! An instance's exports. They carry on while its editor is closed.

use super::offered_file::OfferedFile;
use super::takes::{ListedTake, Takes};
use super::video_choices::{VideoChoices, VideoMemory};
use crate::export::{Format, Job, Progress, Report};
use crate::media::{Pick, Track};
use crate::settings::Action;
use crate::settings::{Background, Param, Settings};
use crate::store::episode::{Episode, Role};
use crate::takes::{Status, Take};
use anyhow::{Context, Result};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

#[derive(Default)]
pub struct Videos {
    choices: VideoChoices,
    file: Option<OfferedFile>,
    /// The last take that was searched for a transparent background, and the answer.
    searched: Option<(Take, bool)>,
    job: Option<Job>,
}

impl Videos {
    pub fn memory(&self, takes: &Takes) -> VideoMemory {
        VideoMemory { own_takes: takes.own_ids(), choices: self.choices.clone() }
    }

    pub fn restore(&mut self, memory: VideoMemory, takes: &mut Takes) {
        takes.restore(memory.own_takes);
        self.choices = memory.choices;
    }

    /// It may read the disk, so ask only while the answer is on screen.
    pub fn status(&mut self, takes: &mut Takes, settings: &Settings) -> VideoStatus {
        VideoStatus {
            folder: takes.folder.clone(),
            recording: takes.recording(),
            takes: takes.list(),
            tracks: self.file.as_ref().map_or(Vec::new(), |file| file.tracks().to_vec()),
            pick: self.pick(),
            choices: self.choices.clone(),
            selection: self.selection(takes, settings),
            export: self.job.as_ref().map(|job| job.progress.clone()),
        }
    }

    pub fn obey(
        &mut self,
        command: VideoCommand,
        takes: &mut Takes,
        settings: &Settings,
    ) -> Result<()> {
        match command {
            VideoCommand::Record => {
                (self.file, self.choices.take) = (None, None);
                takes.record();
            }
            VideoCommand::StopRecording => takes.stop_recording(),
            VideoCommand::ListTakes => takes.list_again(),
            VideoCommand::OfferFile(file) => self.file = Some(OfferedFile::new(file)),
            VideoCommand::PickSound(pick) => self.file.iter_mut().for_each(|file| file.pick = pick),
            VideoCommand::PickTake(id) => (self.file, self.choices.take) = (None, Some(id)),
            VideoCommand::Choose(choices) => self.choices = choices,
            VideoCommand::Export if self.job.is_none() => {
                self.job = Some(self.export(takes, settings)?)
            }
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

    /// Cancels the export.
    pub fn finish(&mut self) {
        self.job = None;
    }

    pub fn pick(&self) -> Pick {
        self.file.as_ref().map(|file| file.pick).unwrap_or_default()
    }

    /// Another instance's take is exported only when it is picked by hand.
    fn selection(&mut self, takes: &mut Takes, settings: &Settings) -> Option<Selection> {
        let takes = takes.list();
        let picked =
            takes.iter().find(|listed| Some(&listed.take.id) == self.choices.take.as_ref());
        let take = picked.or(takes.iter().find(|listed| listed.is_own));
        let file = self.file.as_ref().map(|file| file.path.clone());
        let take = take.map(|listed| listed.take.clone());
        let path = file.clone().or(take.as_ref().map(|take| take.folder.clone()))?;
        let take = file.map_or(take, |file| Take::open(&file).ok());
        let is_transparent = match take.filter(|_| !self.choices.restyle) {
            Some(take) => self.is_ever_transparent(take),
            None => settings.background() == Background::Transparent,
        };
        let fitting = if is_transparent { Format::Mov } else { Format::Mp4 };
        Some(Selection { path, format: self.choices.format.unwrap_or(fitting), is_transparent })
    }

    fn is_ever_transparent(&mut self, take: Take) -> bool {
        const TRANSPARENT: Action =
            Action::Set(Param::Background, Background::Transparent as u8 as f32);
        self.searched.take_if(|(searched, _)| *searched != take);
        let search = || {
            let cues = take.cues();
            let mut cues = cues.into_iter().flatten().map_while(Result::ok);
            (take, cues.any(|cue| cue.action == TRANSPARENT))
        };
        self.searched.get_or_insert_with(search).1
    }

    fn export(&mut self, takes: &mut Takes, settings: &Settings) -> Result<Job> {
        takes.list_again();
        let Selection { path, format, .. } =
            self.selection(takes, settings).context("there is no take")?;
        let values = match path.is_dir() {
            true if self.choices.restyle => settings.look().collect(),
            true => Vec::new(),
            false => settings.iter().collect(),
        };
        let Pick { track, channel } = self.pick();
        let [track, channel] = [track, channel].map(|index| NonZeroUsize::new(index? + 1));
        std::fs::create_dir_all(&takes.folder)?;
        let output = self.free_name(&takes.folder, &path, format);
        let role = Role { source: Some(path), track, channel, values, ..Role::default() };
        let size = Some(self.choices.aspect.size());
        Job::start(Episode { speakers: vec![role], size, ..Episode::default() }, output)
    }

    fn free_name(&self, folder: &Path, source: &Path, format: Format) -> PathBuf {
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        let stem = format!("{name} {}", self.choices.aspect.name());
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut outputs = [stem.clone()].into_iter().chain(numbered).map(|stem| match format {
            Format::Png => folder.join(stem),
            _ => folder.join(format!("{stem}.{}", format.ending())),
        });
        let output = outputs.find(|output| !output.exists()).unwrap_or_default();
        if format == Format::Png { output.join("%05d.png") } else { output }
    }
}

//! What an instance would export, and its exports. They carry on while its editor is closed.

use super::lineup::{IN_SHOW_FILE, Lineup};
use super::offered_file::OfferedFile;
use super::selection::{Selection, Transparency};
use super::show_choices::{Attachment, Cut};
use super::takes::{ListedTake, Takes};
use super::video_choices::{VideoChoices, VideoMemory};
use crate::export::{Job, Plan, Progress, Report};
use crate::media::{Pick, Track};
use crate::settings::{Param, Settings};
use crate::store::episode::Episode;
use crate::store::preset::Library;
use crate::takes::{Status, Take};
use anyhow::{Context, Result, ensure};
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
    RenameTake(Take, String),
    DeleteTake(Take),
    Choose(Box<VideoChoices>),
    Attach(Attachment, PathBuf),
    /// Sets the in and out points of what is selected.
    Cut {
        from: Option<f64>,
        to: Option<f64>,
    },
    OpenShow(PathBuf),
    SaveShow {
        file: PathBuf,
        may_replace: bool,
    },
    Export,
    CancelExport,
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
    /// Why the project's show file gives no selection.
    pub problem: Option<String>,
    pub export: Option<Arc<Progress>>,
}

impl VideoStatus {
    /// A take that is being recorded has no end yet.
    pub fn to_preview(&self) -> Option<&Selection> {
        self.selection.as_ref().filter(|_| !self.recording.is_rolling)
    }
}

#[derive(Default)]
pub struct Videos {
    choices: VideoChoices,
    file: Option<OfferedFile>,
    /// The speakers of the chosen show file, or what is wrong with it, once it has been read.
    opened: Option<Result<Lineup, String>>,
    /// The last take that was selected, and its speakers if it had guests.
    guests: Option<(Take, Option<Lineup>)>,
    /// How many takes the instance had recorded at the last look.
    recorded: usize,
    /// The listing that `transparency` holds for.
    listed: Arc<[ListedTake]>,
    transparency: Transparency,
    job: Option<Job>,
}

impl Videos {
    pub fn memory(&mut self, takes: &Takes) -> VideoMemory {
        self.follow_recording(takes);
        VideoMemory { own_takes: takes.own_ids(), choices: self.choices.clone() }
    }

    pub fn restore(&mut self, memory: VideoMemory, takes: &mut Takes) {
        self.follow_recording(takes);
        takes.restore(memory.own_takes);
        (self.choices, self.opened) = (memory.choices, None);
    }

    /// A new take replaces what was picked by hand, in whichever editor Record was pressed.
    fn follow_recording(&mut self, takes: &Takes) {
        let recorded = takes.recording().takes.len();
        if std::mem::replace(&mut self.recorded, recorded) < recorded {
            self.unpick();
        }
    }

    fn unpick(&mut self) {
        (self.file, self.opened) = (None, None);
        (self.choices.take, self.choices.show.file) = (None, None);
    }

    pub(super) fn status(&mut self, takes: &mut Takes, settings: &Settings) -> VideoStatus {
        self.follow_recording(takes);
        let selection = self.selection(takes, settings);
        VideoStatus {
            folder: takes.folder.clone(),
            recording: takes.recording(),
            takes: self.listed.clone(),
            tracks: self.file.as_ref().map_or(Vec::new(), |file| file.tracks().to_vec()),
            pick: self.pick(),
            choices: self.choices.clone(),
            selection,
            problem: self.opened.as_ref().and_then(|opened| opened.as_ref().err().cloned()),
            export: self.job.as_ref().map(|job| job.progress.clone()),
        }
    }

    /// It may return a line for the user.
    pub(super) fn obey(
        &mut self,
        command: VideoCommand,
        takes: &mut Takes,
        settings: &Settings,
    ) -> Result<Option<String>> {
        self.follow_recording(takes);
        let mut selected = || self.selection(takes, settings).context("there is no take");
        match command {
            VideoCommand::Record => {
                self.unpick();
                takes.record();
            }
            VideoCommand::StopRecording => takes.stop_recording(),
            VideoCommand::ListTakes => takes.list_again(),
            VideoCommand::OfferFile(file) => {
                self.unpick();
                self.file = Some(OfferedFile::new(file));
            }
            VideoCommand::PickSound(pick) => self.file.iter_mut().for_each(|file| file.pick = pick),
            VideoCommand::PickTake(id) => {
                self.unpick();
                self.choices.take = Some(id);
            }
            VideoCommand::RenameTake(take, name) => _ = takes.rename(&take, &name)?,
            VideoCommand::DeleteTake(take) => takes.delete(take)?,
            VideoCommand::Choose(choices) => self.choices = *choices,
            VideoCommand::Attach(kind, file) => {
                self.choices.show.attachments.insert(kind, storable(&file)?);
            }
            VideoCommand::Cut { from, to } => {
                let subject = selected()?.lineup.subject;
                self.choices.show.cut = Cut { subject, from, to };
            }
            VideoCommand::OpenShow(file) => self.open_show(&file)?,
            VideoCommand::SaveShow { file, may_replace } => {
                let episode = selected()?.episode;
                self.save_show(&episode, &file, may_replace)?;
                return Ok(Some(format!("Saved {}", file.display())));
            }
            VideoCommand::Export if self.job.is_none() => {
                self.job = Some(self.export(takes, settings)?)
            }
            VideoCommand::Export => {}
            VideoCommand::CancelExport => self.job.iter().for_each(|job| job.progress.cancel()),
        }
        Ok(None)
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

    fn pick(&self) -> Pick {
        self.file.as_ref().map(|file| file.pick).unwrap_or_default()
    }

    fn selection(&mut self, takes: &mut Takes, settings: &Settings) -> Option<Selection> {
        let listed = takes.list();
        if !Arc::ptr_eq(&listed, &self.listed) {
            (self.listed, self.transparency) = (listed, Transparency::default());
        }
        let (path, lineup) = self.lineup(takes, settings)?;
        Some(Selection::new(path, lineup, &self.choices, &mut self.transparency))
    }

    /// Another pass than the instance's own newest is exported only when it is picked by hand.
    fn lineup(&mut self, takes: &mut Takes, settings: &Settings) -> Option<(PathBuf, Lineup)> {
        if let Some(file) = &self.choices.show.file {
            let load = || match Episode::load(file, &Library::of_user()) {
                Ok(episode) => Ok(Lineup::of_show(file, &episode)),
                Err(error) => Err(format!("{error:#}")),
            };
            return Some((file.clone(), self.opened.get_or_insert_with(load).clone().ok()?));
        }
        let has_theme = self.choices.show.theme().is_some();
        let is_free = |value: &(Param, f32)| !(has_theme && value.0.is_part_of_background());
        let take = match &self.file {
            Some(OfferedFile { path, pick, .. }) => match path.is_dir().then(|| Take::open(path)) {
                Some(Ok(take)) => take,
                _ => {
                    let values = settings.iter().filter(is_free).collect();
                    return Some((path.clone(), Lineup::of_file(path, *pick, values)));
                }
            },
            None => {
                let is_picked = |id| Some(id) == self.choices.take.as_ref();
                let picked = self.listed.iter().find(|listed| is_picked(&listed.take.id));
                picked.or(self.listed.iter().find(|listed| listed.is_own))?.take.clone()
            }
        };
        let look = self.choices.restyle.then(|| settings.look().filter(is_free).collect());
        self.guests.take_if(|(read, _)| *read != take);
        let read = || (take.clone(), Lineup::of_take_with_guests(&take));
        let lineup = match &self.guests.get_or_insert_with(read).1 {
            Some(lineup) => lineup.clone().restyle_lead(look),
            None => Lineup::of_pass(&takes.pass_of(&take), look.map(|look| (&*take.id, look))),
        };
        Some((take.folder, lineup))
    }

    /// A damaged file changes nothing.
    fn open_show(&mut self, file: &Path) -> Result<()> {
        let file = storable(file)?;
        let episode = Episode::load(&file, &Library::of_user())?;
        self.unpick();
        self.choices.set_size(Plan::of(&episode, PathBuf::new()).size);
        let show = &mut self.choices.show;
        show.speakers.retain(|speaker| !speaker.key.starts_with(IN_SHOW_FILE));
        let lineup = Lineup::of_show(&file, &episode);
        show.adopt(episode, lineup.subject.clone());
        (show.file, self.opened) = (Some(file), Some(Ok(lineup)));
        Ok(())
    }

    fn save_show(&mut self, episode: &Episode, file: &Path, may_replace: bool) -> Result<()> {
        let name = file.display();
        ensure!(may_replace || file.symlink_metadata().is_err(), "{name} exists already");
        ensure!(episode.files().all(|input| input != file), "{name} is a part of this show");
        episode.save(file)?;
        // The file that was open may be this one, and now hold other speakers.
        if self.choices.show.file.is_some() { self.open_show(file) } else { Ok(()) }
    }

    fn export(&mut self, takes: &mut Takes, settings: &Settings) -> Result<Job> {
        takes.list_again();
        let selection = self.selection(takes, settings).context("there is no take")?;
        std::fs::create_dir_all(&takes.folder)?;
        let output = selection.free_output(&takes.folder, &self.choices.size_name());
        Job::start(selection.episode, output)
    }
}

/// A project stores it as text, and may be opened from any folder.
fn storable(file: &Path) -> Result<PathBuf> {
    let file = std::path::absolute(file)?;
    ensure!(file.to_str().is_some(), "{} is not named in Unicode", file.display());
    Ok(file)
}

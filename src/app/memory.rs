//! Keeps what the user changes by hand, and nothing that a flag or a remote sets.
//!
//! Only changes are written, into the file as it is then, since another copy of the program or the
//! user may have written to it. A thread does that, so it needs no window.

use super::saved::Saved;
use crate::lock;
use crate::settings::Param;
use crate::threads::finish_within;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const SAVE_EVERY: Duration = Duration::from_secs(1);
const WAIT_FOR_THE_LAST_SAVE: Duration = Duration::from_secs(10);

/// Where the window notes what the user does.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Notes>>);

#[derive(Default)]
struct Notes {
    choices: Saved,
    unsaved_params: Vec<(Param, f32)>,
    problem: Option<String>,
}

impl Memory {
    /// `choices` are those that this run starts with, flags included.
    pub fn new(choices: Saved) -> Self {
        Self(Arc::new(Mutex::new(Notes { choices, ..Notes::default() })))
    }

    pub fn choices(&self) -> Saved {
        lock(&self.0).choices.clone()
    }

    pub fn note_choices(&self, change: impl FnOnce(&mut Saved)) {
        change(&mut lock(&self.0).choices);
    }

    pub fn note_param(&self, param: Param, value: f32) {
        let unsaved = &mut lock(&self.0).unsaved_params;
        unsaved.retain(|&(other, _)| other != param);
        unsaved.push((param, value));
    }

    pub fn take_problem(&self) -> Option<String> {
        lock(&self.0).problem.take()
    }

    pub fn report(&self, error: &anyhow::Error) {
        eprintln!("{error:#}");
        lock(&self.0).problem = Some(format!("{error:#}"));
    }
}

/// Dropping it saves once more.
pub struct Saver {
    stop: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Saver {
    /// `file` is what `path` held at the start. `refresh` runs before each save, for what can change
    /// while no window draws.
    pub fn start(
        memory: Memory,
        path: PathBuf,
        file: Saved,
        mut refresh: impl FnMut(&Memory) + Send + 'static,
    ) -> Result<Self> {
        let (stop, stopped) = mpsc::channel();
        let mut writer = Writer { saved_choices: memory.choices(), memory, path, file };
        let thread = thread::Builder::new().name("settings".into()).spawn(move || {
            let (mut is_last, mut was_failing) = (false, false);
            while !is_last {
                is_last = stopped.recv_timeout(SAVE_EVERY) != Err(RecvTimeoutError::Timeout);
                refresh(&writer.memory);
                let failure = writer.save_changes().err();
                failure
                    .iter()
                    .filter(|_| !was_failing)
                    .for_each(|error| writer.memory.report(error));
                was_failing = failure.is_some();
            }
        })?;
        Ok(Self { stop, thread: Some(thread) })
    }

    pub fn finish(&mut self) {
        _ = self.stop.send(());
        self.thread.take().and_then(|thread| finish_within(thread, WAIT_FOR_THE_LAST_SAVE));
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.finish();
    }
}

struct Writer {
    memory: Memory,
    path: PathBuf,
    /// The file as it last was whole.
    file: Saved,
    /// This run's choices, as they were at the last save.
    saved_choices: Saved,
}

impl Writer {
    /// After a failure the changes wait for the next call.
    fn save_changes(&mut self) -> Result<()> {
        let (choices, params) = {
            let notes = lock(&self.memory.0);
            (notes.choices.clone(), notes.unsaved_params.clone())
        };
        if choices == self.saved_choices && params.is_empty() {
            return Ok(());
        }
        let _turn = take_turn(&self.path)
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        match Saved::load(&self.path) {
            Ok(file) => self.file = file,
            // It could not be moved aside, and must not be overwritten.
            Err(error) if self.path.exists() => return Err(error),
            Err(error) => self.memory.report(&error),
        }
        self.file.adopt_changes(&self.saved_choices, &choices);
        params.iter().for_each(|&(param, value)| self.file.settings.set(param, value));
        self.file.save(&self.path)?;
        self.saved_choices = choices;
        lock(&self.memory.0).unsaved_params.retain(|change| !params.contains(change));
        Ok(())
    }
}

/// Keeps other copies of the program out until it is dropped. The lock has a file of its own, since
/// each save replaces the settings file.
fn take_turn(settings: &Path) -> Result<std::fs::File> {
    std::fs::create_dir_all(settings.parent().context("no folder")?)?;
    let file = std::fs::File::create(settings.with_file_name(".settings.lock"))?;
    file.lock()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn writer(path: &Path) -> Writer {
        let file = Saved::load(path).unwrap();
        let memory = Memory::new(file.clone());
        Writer { saved_choices: file.clone(), memory, path: path.into(), file }
    }

    #[test]
    fn copies_that_save_at_the_same_moment_keep_all_their_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        let params = [Param::Glow, Param::Opacity, Param::Gain, Param::Reactivity];
        let copies = params.map(|param| (param, writer(&path)));
        thread::scope(|scope| {
            for (param, mut copy) in copies {
                scope.spawn(move || {
                    copy.memory.note_param(param, 0.25);
                    copy.memory.note_choices(|choices| choices.midi |= param == Param::Glow);
                    copy.save_changes().unwrap();
                });
            }
        });
        let file = Saved::load(&path).unwrap();
        assert_eq!((params.map(|param| file.settings[param]), file.midi), ([0.25; 4], true));
    }

    #[test]
    fn a_change_outlasts_a_failed_save_and_is_written_only_once() {
        let folder = tempfile::tempdir().unwrap();
        let (blocked, path) = (folder.path().join("a"), folder.path().join("a/settings.toml"));
        let mut copy = writer(&path);
        std::fs::write(&blocked, "").unwrap();
        copy.memory.note_param(Param::Glow, 0.25);
        assert!(copy.save_changes().unwrap_err().to_string().contains("cannot write"));
        std::fs::remove_file(blocked).unwrap();
        copy.save_changes().unwrap();
        assert_eq!(Saved::load(&path).unwrap().settings[Param::Glow], 0.25);

        std::fs::write(&path, "version = 1\nglow = 2").unwrap();
        copy.memory.note_param(Param::Gain, 3.0);
        copy.save_changes().unwrap();
        assert_eq!(Saved::load(&path).unwrap().settings[Param::Glow], 2.0);
    }

    #[cfg(unix)]
    #[test]
    fn a_linked_file_that_is_damaged_during_a_run_loses_neither_its_link_nor_a_value() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::os::unix::fs::symlink("mine.toml", &path).unwrap();
        std::fs::write(&path, "version = 1\nglow = 2").unwrap();
        let mut copy = writer(&path);
        std::fs::write(&path, "version = 1\nglow = lots").unwrap();
        copy.memory.note_param(Param::Gain, 3.0);
        copy.save_changes().unwrap();
        assert!(path.is_symlink() && copy.memory.take_problem().unwrap().contains("mine.unread-1"));
        let settings = Saved::load(&path).unwrap().settings;
        assert_eq!((settings[Param::Glow], settings[Param::Gain]), (2.0, 3.0));
    }
}

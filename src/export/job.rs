//! A render in the background. Dropping it cancels it.

use super::{Performance, Plan, Progress, Report, video};
use crate::store::episode::Episode;
use crate::store::preset::Library;
use crate::threads::finish_within;
use anyhow::{Result, anyhow};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

const STOPS_WITHIN: Duration = Duration::from_millis(1500);

pub struct Job {
    pub output: PathBuf,
    pub progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<Report>>>,
}

impl Job {
    pub fn start(episode: Episode, output: PathBuf) -> Result<Self> {
        let (plan, progress) = (Plan::of(&episode, output.clone()), Arc::<Progress>::default());
        let shared = progress.clone();
        let thread = thread::Builder::new().name("export".into());
        let thread = thread.spawn(move || {
            video(Performance::open(&episode, &Library::of_user(), &shared.cancel)?, &plan, &shared)
        })?;
        Ok(Self { output, progress, thread: Some(thread) })
    }

    /// Gives the outcome once, when there is one.
    pub fn outcome(&mut self) -> Option<Result<Report>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(anyhow!("the render failed"))))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
        _ = self.thread.take().map(|thread| finish_within(thread, STOPS_WITHIN));
    }
}

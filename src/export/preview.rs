//! Single frames of an episode, as its export would draw them, from a thread of their own.

use super::{Performance, Replay, Report};
use crate::hearing::SAMPLE_RATE;
use crate::lock;
use crate::media::Cancel;
use crate::show::Frame;
use crate::store::episode::{Episode, Role};
use crate::store::preset::Library;
use crate::threads::finish_within;
use anyhow::{Context, Result};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const STOPS_WITHIN: Duration = Duration::from_secs(1);
/// This close to its goal a seek goes through with it, so that playing always gives frames.
const LAST_STRETCH_SECONDS: f64 = 1.0;
/// Timing words reads the sound, so it is done for this much at a time.
const CAPTIONED_SECONDS: f64 = 180.0;

/// Only dropping it waits for the thread, and not for long.
pub struct Preview {
    shared: Arc<Mutex<Shared>>,
    thread: Option<JoinHandle<()>>,
}

/// What a preview has to show so far.
#[derive(Clone, Default)]
pub struct Sight {
    /// The last one that was made. It stays while the next is sought.
    pub frame: Option<Frame>,
    pub frame_seconds: f64,
    /// Nothing newer has been asked for.
    pub is_settled: bool,
    /// How far the replay has come.
    pub reached_seconds: f64,
    pub length_seconds: Option<f64>,
    pub problem: Option<String>,
}

#[derive(Clone, PartialEq)]
struct Request {
    episode: Arc<Episode>,
    seconds: f64,
}

#[derive(Default)]
struct Shared {
    request: Option<Request>,
    /// Covers one replay. An episode that needs another replaces it.
    cancel: Cancel,
    is_stopped: bool,
    sight: Sight,
}

impl Preview {
    pub fn start() -> Result<Self> {
        let shared = Arc::<Mutex<Shared>>::default();
        let served = shared.clone();
        let thread = thread::Builder::new().name("preview".into()).spawn(move || serve(&served))?;
        Ok(Self { shared, thread: Some(thread) })
    }

    /// The newest request wins. Asking for the same again costs nothing.
    pub fn ask(&self, episode: &Episode, seconds: f64) {
        let episode = Episode { size: None, rate: None, from: None, to: None, ..episode.clone() };
        let request = Request { episode: Arc::new(episode), seconds };
        let mut shared = lock(&self.shared);
        if shared.request.as_ref() == Some(&request) {
            return;
        }
        if shared.request.as_ref().is_some_and(|old| !move_alike(&old.episode, &request.episode)) {
            std::mem::take(&mut shared.cancel).cancel();
            (shared.sight.reached_seconds, shared.sight.length_seconds) = (0.0, None);
        }
        (shared.request, shared.sight.is_settled) = (Some(request), false);
        self.wake();
    }

    /// For a bad file that may have been mended.
    pub fn try_again(&self) {
        let sight = &mut lock(&self.shared).sight;
        sight.is_settled &= sight.problem.is_none();
        self.wake();
    }

    pub fn sight(&self) -> Sight {
        match self.has_stopped() {
            true => Sight { problem: Some("the preview failed".into()), ..Sight::default() },
            false => lock(&self.shared).sight.clone(),
        }
    }

    pub fn stop(&self) {
        let mut shared = lock(&self.shared);
        shared.is_stopped = true;
        shared.cancel.cancel();
        self.wake();
    }

    pub fn has_stopped(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    fn wake(&self) {
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.stop();
        _ = self.thread.take().map(|thread| finish_within(thread, STOPS_WITHIN));
    }
}

/// Text and pictures do not move the bodies, so one replay serves episodes that differ only in them.
fn move_alike(first: &Episode, second: &Episode) -> bool {
    let undressed = |episode: &Episode| Episode {
        speakers: Vec::from_iter(
            episode.speakers.iter().map(|role| Role { name: None, ..role.clone() }),
        ),
        title: None,
        art: None,
        background_image: None,
        font: None,
        ..episode.clone()
    };
    undressed(first) == undressed(second)
}

fn serve(shared: &Mutex<Shared>) {
    let mut seeker = Seeker::default();
    loop {
        let mut state = lock(shared);
        if state.is_stopped {
            return;
        }
        let Some(request) = state.request.clone().filter(|_| !state.sight.is_settled) else {
            drop(state);
            thread::park();
            continue;
        };
        let cancel = state.cancel.clone();
        drop(state);
        if seeker.cancel.check().is_err() || seeker.opened.is_none() {
            seeker = Seeker { cancel, ..Seeker::default() };
        }
        let outcome = seeker.seek(&request, shared);

        state = lock(shared);
        // A sound that is cancelled seems to end or to fail.
        if seeker.cancel.check().is_err() {
            continue;
        }
        let is_newest = state.request.as_ref() == Some(&request);
        let sight = &mut state.sight;
        match outcome {
            Ok(Found::Frame(frame)) => {
                (sight.frame, sight.frame_seconds) = (Some(frame), request.seconds);
                sight.problem = None;
            }
            Ok(Found::End(seconds)) => sight.length_seconds = Some(seconds),
            Ok(Found::NewerRequest) => continue,
            Err(error) => (sight.frame, sight.problem) = (None, Some(format!("{error:#}"))),
        }
        sight.is_settled = is_newest;
    }
}

enum Found {
    Frame(Frame),
    /// The sound ended earlier, at this time.
    End(f64),
    NewerRequest,
}

/// The thread's side. It keeps all that the next request can use again.
#[derive(Default)]
struct Seeker {
    cancel: Cancel,
    opened: Option<Opened>,
    run: Option<Run>,
    length_seconds: Option<f64>,
}

struct Opened {
    episode: Arc<Episode>,
    performance: Performance,
}

/// A replay, which can only go forward.
struct Run {
    replay: Replay,
    /// No frame can be had before this time.
    seconds: f64,
    captioned: Range<f64>,
}

impl Seeker {
    fn seek(&mut self, request: &Request, shared: &Mutex<Shared>) -> Result<Found> {
        self.open(&request.episode)?;
        let Opened { performance, .. } = self.opened.as_ref().context("no episode")?;
        let (seconds, cancel) = (request.seconds, &self.cancel);
        // After an error there is none to keep.
        let mut run = match self.run.take().filter(|run| run.seconds <= seconds) {
            Some(run) => run,
            None => {
                lock(shared).sight.reached_seconds = 0.0;
                let replay = Replay::new(performance, cancel, &mut Report::default())?;
                Run { replay, seconds: 0.0, captioned: 0.0..0.0 }
            }
        };
        if self.length_seconds.is_none() {
            self.length_seconds = Some(length_of(&run.replay, cancel)?);
            lock(shared).sight.length_seconds = self.length_seconds;
        }

        while run.seconds < seconds - LAST_STRETCH_SECONDS && run.replay.tick()? {
            cancel.check()?;
            run.seconds = run.replay.seconds_read();
            let mut state = lock(shared);
            state.sight.reached_seconds = run.seconds;
            if state.request.as_ref().is_some_and(|newest| {
                newest.seconds < seconds || newest.seconds > seconds + LAST_STRETCH_SECONDS
            }) {
                self.run = Some(run);
                return Ok(Found::NewerRequest);
            }
        }
        if !run.captioned.contains(&seconds) {
            run.captioned = seconds..seconds + CAPTIONED_SECONDS;
            run.replay.add_captions(performance, run.captioned.clone(), cancel)?;
        }
        let found = match run.replay.frame_at(seconds)? {
            Some(frame) => Found::Frame(frame.clone()),
            None => Found::End(run.replay.seconds_read()),
        };
        lock(shared).sight.reached_seconds = seconds;
        self.run = Some(Run { seconds, ..run });
        Ok(found)
    }

    fn open(&mut self, episode: &Arc<Episode>) -> Result<()> {
        let old = self.opened.as_ref();
        if old.is_some_and(|old| old.episode == *episode) {
            return Ok(());
        }
        let performance = Performance::open(episode, &Library::of_user(), &self.cancel)?;
        if let (Some(run), Some(old)) = (&mut self.run, old) {
            run.replay.dress(performance.dressing.clone());
            // The captions know the speakers by their names.
            if old.performance.dressing.names != performance.dressing.names {
                run.captioned = 0.0..0.0;
            }
        }
        self.opened = Some(Opened { episode: episode.clone(), performance });
        Ok(())
    }
}

/// A file that does not state its length is read through.
fn length_of(replay: &Replay, cancel: &Cancel) -> Result<f64> {
    if let Some(seconds) = replay.sound().claimed_seconds() {
        return Ok(seconds);
    }
    let (mut samples, mut second) = (replay.sound().samples(cancel)?, vec![[0.0; 2]; SAMPLE_RATE]);
    let mut length = 0.0;
    loop {
        let count = samples.read(&mut second)?;
        length += count as f64 / SAMPLE_RATE as f64;
        if count < SAMPLE_RATE {
            return Ok(length);
        }
    }
}

//! The thread that writes takes. It exists only while recording is armed.

use super::follower::Follower;
use super::seat::Seat;
use super::writer::Writer;
use crate::lock;
use crate::tap::{Hub, Purpose, Reader, Watch};
use crate::threads::finish_within;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Eleven seconds at 48 kHz: that long may a disk stall before anything is lost.
const RING_FRAMES: usize = 1 << 19;
const WRITE_EVERY: Duration = Duration::from_millis(10);
/// How long a host waits, when it removes us, for the disk to take the end of a take.
const WRITTEN_WITHIN: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default)]
pub struct Status {
    pub is_armed: bool,
    pub is_rolling: bool,
    /// How many of the project's other instances are armed too.
    pub armed_peers: usize,
    /// The length of the take that is being written.
    pub seconds: f64,
    /// The ids of all the takes that this recorder has made, oldest first.
    pub takes: Vec<String>,
    /// The last recording that was started here ended without a take.
    pub was_empty: bool,
    /// It stays until recording is armed again.
    pub problem: Option<String>,
}

impl Status {
    /// `earlier` of the takes are from before this writer.
    fn note_takes(&mut self, writer: &Writer, earlier: usize) {
        self.seconds = writer.seconds();
        self.takes.truncate(earlier + writer.takes().count());
        self.takes.extend(writer.takes().skip(self.takes.len() - earlier).cloned());
    }
}

pub struct Recorder {
    hub: Arc<Hub>,
    seat: Arc<Seat>,
    /// Here between recordings, and with the thread during one.
    reader: Option<Reader>,
    recording: Option<Recording>,
    status: Arc<Mutex<Status>>,
}

struct Recording {
    stop: Arc<AtomicBool>,
    watch: Watch,
    thread: JoinHandle<Reader>,
}

impl Recorder {
    pub fn new(hub: Arc<Hub>, seat: Arc<Seat>) -> Self {
        Self { hub, seat, reader: None, recording: None, status: Arc::default() }
    }

    /// Every block from the next one on is recorded. `lead` is the instance where Record was pressed.
    pub fn arm(&mut self, folder: &Path, lead: &Arc<Seat>) {
        self.disarm();
        if self.recording.as_ref().is_some_and(|recording| {
            recording.watch.has_timed_out() && !recording.thread.is_finished()
        }) {
            return;
        }
        self.finish();
        let takes = self.status().takes;
        *lock(&self.status) = Status { takes, ..Status::default() };
        if let Err(error) = self.start(folder, lead) {
            lock(&self.status).problem =
                Some(format!("Cannot record to {}: {error}", folder.display()));
        }
    }

    fn start(&mut self, folder: &Path, lead: &Arc<Seat>) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let mut reader = self
            .reader
            .take()
            .unwrap_or_else(|| Reader::new(self.hub.clone(), Purpose::Take, RING_FRAMES));
        reader.listen();
        let (stop, watch) = (Arc::<AtomicBool>::default(), reader.watch());
        let (is_stopped, status) = (stop.clone(), self.status.clone());
        let mut writer = Writer::new(folder.to_owned(), self.seat.clone());
        let is_lead = Arc::ptr_eq(lead, &self.seat);
        let follower = (!is_lead).then(|| Follower::new(self.seat.clone(), lead.clone()));
        let earlier = lock(&status).takes.len();
        lock(&status).is_armed = true;
        let thread = thread::Builder::new().name("take writer".into()).spawn(move || {
            let outcome = record(&mut reader, &mut writer, follower, &is_stopped, &status);
            // This also releases a bounce that is waiting for room.
            reader.pause();
            let mut status = lock(&status);
            (status.is_armed, status.is_rolling) = (false, false);
            status.note_takes(&writer, earlier);
            status.was_empty = is_lead && writer.takes().next().is_none();
            if let Err(error) = outcome {
                report(&mut status, format!("The take ended early: {error}"));
            }
            reader
        });
        self.recording = Some(Recording { stop, watch, thread: thread? });
        Ok(())
    }

    /// Returns at once. What the ring still holds is written first.
    pub fn disarm(&mut self) {
        if let Some(recording) = &self.recording {
            recording.stop.store(true, Ordering::Relaxed);
        }
    }

    /// Unlike the status, this changes as soon as it is disarmed.
    pub fn is_armed(&self) -> bool {
        let is_told_to_stop = |recording: &Recording| recording.stop.load(Ordering::Relaxed);
        self.status().is_armed && !self.recording.as_ref().is_none_or(is_told_to_stop)
    }

    pub fn status(&self) -> Status {
        let mut status = lock(&self.status).clone();
        // A thread that is stuck on the disk cannot say so itself.
        if self.recording.as_ref().is_some_and(|recording| recording.watch.has_timed_out()) {
            (status.is_armed, status.is_rolling) = (false, false);
            status.problem = Some(format!("The take ended early: {}", timeout()));
        }
        status
    }

    /// Disarms, and waits until all is written.
    pub fn finish(&mut self) {
        self.disarm();
        if let Some(recording) = self.recording.take() {
            self.reader = finish_within(recording.thread, WRITTEN_WITHIN);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.finish();
    }
}

fn timeout() -> io::Error {
    io::Error::other("the disk did not keep up with the bounce")
}

fn report(status: &mut Status, problem: String) {
    tracing::error!("Orbvox: {problem}");
    status.problem = Some(problem);
}

fn record(
    reader: &mut Reader,
    writer: &mut Writer,
    mut follower: Option<Follower>,
    stop: &AtomicBool,
    status: &Mutex<Status>,
) -> io::Result<()> {
    let (watch, earlier) = (reader.watch(), lock(status).takes.len());
    loop {
        let (is_last, timed_out) = (stop.load(Ordering::Relaxed), watch.has_timed_out());
        let mut outcome = Ok(());
        reader.drain(|item| {
            if outcome.is_ok() {
                outcome = writer.receive(item);
            }
        });
        outcome.and(writer.flush())?;

        let mut status = lock(status);
        status.is_rolling = writer.is_rolling();
        status.note_takes(writer, earlier);
        if watch.take_overrun() {
            report(&mut status, "The disk fell behind, and part of the take is silent".into());
        }
        drop(status);
        let is_stranger = follower
            .as_mut()
            .is_some_and(|follower| follower.proves_a_stranger(writer.is_rolling()));
        if is_last || timed_out || is_stranger {
            writer.discard_if(|take| follower.is_some_and(|follower| follower.is_stray(take)))?;
            writer.note_loss_at_end(watch.unreported_frames())?;
            writer.close()?;
            return if timed_out { Err(timeout()) } else { Ok(()) };
        }
        thread::sleep(WRITE_EVERY);
    }
}

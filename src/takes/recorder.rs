//! The thread that writes takes. It exists only while recording is armed.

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
    /// The length of the take that is being written.
    pub seconds: f64,
    /// The ids of all the takes that this recorder has made, oldest first.
    pub takes: Vec<String>,
    /// The last recording ended without a take.
    pub was_empty: bool,
    /// It stays until recording is armed again.
    pub problem: Option<String>,
}

impl Status {
    fn note_takes(&mut self, writer: &Writer) {
        self.seconds = writer.seconds();
        let known = self.takes.last();
        let mut new =
            Vec::from_iter(writer.takes().rev().take_while(|&id| Some(id) != known).cloned());
        new.reverse();
        self.takes.extend(new);
    }
}

pub struct Recorder {
    hub: Arc<Hub>,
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
    pub fn new(hub: Arc<Hub>) -> Self {
        Self { hub, reader: None, recording: None, status: Arc::default() }
    }

    /// Every block from the next one on is recorded.
    pub fn arm(&mut self, folder: &Path, track: &str) {
        self.disarm();
        if self.recording.as_ref().is_some_and(|recording| {
            recording.watch.has_timed_out() && !recording.thread.is_finished()
        }) {
            return;
        }
        self.finish();
        let takes = self.status().takes;
        *lock(&self.status) = Status { takes, ..Status::default() };
        if let Err(error) = self.start(folder, track) {
            lock(&self.status).problem =
                Some(format!("Cannot record to {}: {error}", folder.display()));
        }
    }

    fn start(&mut self, folder: &Path, track: &str) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let mut reader = self
            .reader
            .take()
            .unwrap_or_else(|| Reader::new(self.hub.clone(), Purpose::Take, RING_FRAMES));
        reader.listen();
        let (stop, watch) = (Arc::<AtomicBool>::default(), reader.watch());
        let (is_stopped, status) = (stop.clone(), self.status.clone());
        let mut writer = Writer::new(folder.to_owned(), track);
        lock(&status).is_armed = true;
        let thread = thread::Builder::new().name("take writer".into()).spawn(move || {
            let outcome = record(&mut reader, &mut writer, &is_stopped, &status);
            // This also releases a bounce that is waiting for room.
            reader.pause();
            let mut status = lock(&status);
            (status.is_armed, status.is_rolling) = (false, false);
            status.note_takes(&writer);
            status.was_empty = writer.takes().next().is_none();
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
    stop: &AtomicBool,
    status: &Mutex<Status>,
) -> io::Result<()> {
    let watch = reader.watch();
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
        status.note_takes(writer);
        if watch.take_overrun() {
            report(&mut status, "The disk fell behind, and part of the take is silent".into());
        }
        drop(status);
        if is_last || timed_out {
            writer.note_loss_at_end(watch.unreported_frames())?;
            writer.close()?;
            return if timed_out { Err(timeout()) } else { Ok(()) };
        }
        thread::sleep(WRITE_EVERY);
    }
}

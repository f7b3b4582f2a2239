//! Sources other than a microphone: the demo and a pipe, both silent, and a file on the speakers.

use super::inlet::Inlet;
use super::{Substitute, speakers};
use crate::hearing::{SAMPLE_RATE, demo_voice};
use crate::media::{Cancel, Pick, Reader, Recording, choose};
use crate::tap::StereoFrame;
use anyhow::{Context, Result, bail};
use std::io::Read;
use std::path::Path;
use std::sync::{LazyLock, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A pipe that is this late has paused, and silence fills in for it.
const PIPE_PATIENCE: Duration = Duration::from_millis(60);

/// Plays until it ends or is dropped.
pub struct Playback {
    stop: Cancel,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Playback {
    pub fn start(what: Substitute, inlet: Inlet) -> Self {
        let stop = Cancel::default();
        let is_stopped = stop.clone();
        let play = move || match what {
            Substitute::Demo => {
                let mut frames = demo_voice().into_iter().cycle().map(|sample| Ok([sample; 2]));
                feed_in_real_time(inlet, SAMPLE_RATE as u32, &mut frames, &is_stopped)
            }
            Substitute::Silence => {
                let mut frames = std::iter::repeat_with(|| Ok([0.0; 2]));
                feed_in_real_time(inlet, SAMPLE_RATE as u32, &mut frames, &is_stopped)
            }
            Substitute::Stdin { sample_rate } => {
                feed_in_real_time(inlet, sample_rate, &mut piped_frames(sample_rate), &is_stopped)
            }
            Substitute::File(path, _) => play_file(inlet, &path, &is_stopped),
        };
        Self { stop, thread: Some(thread::spawn(play)) }
    }

    /// Gives the outcome once, when the sound has ended.
    pub fn outcome(&mut self) -> Option<Result<()>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().ok().context("playback failed").flatten())
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

type Frames<'a> = &'a mut dyn Iterator<Item = Result<StereoFrame>>;

/// With no speakers it plays silently.
fn play_file(inlet: Inlet, path: &Path, stop: &Cancel) -> Result<()> {
    let speakers = speakers::find();
    let rate = speakers.as_ref().map_or(SAMPLE_RATE as u32, |(_, config)| config.sample_rate);
    let choice = choose(Recording::open(path, stop)?, Pick::default(), stop)?;
    choice.notes.iter().for_each(|note| eprintln!("{note}"));
    let mut reader = Reader::open(&choice.selection, rate, stop)?;
    let mut frames = std::iter::from_fn(|| {
        let mut frame = [[0.0; 2]];
        reader.read(&mut frame).map(|count| (count == 1).then_some(frame[0])).transpose()
    });
    match speakers {
        Some((device, config)) => speakers::play(inlet, &device, config, frames, stop)?,
        None => feed_in_real_time(inlet, rate, &mut frames, stop)?,
    }
    reader.break_off()?.map_or(Ok(()), |fault| bail!(fault))
}

/// Never ends. It reads little ahead, so a writer that runs fast is held to real time.
fn piped_frames(rate: u32) -> impl Iterator<Item = Result<StereoFrame>> {
    static SAMPLES: LazyLock<Mutex<mpsc::Receiver<f32>>> = LazyLock::new(|| {
        let (sender, receiver) = mpsc::sync_channel(1024);
        thread::spawn(move || {
            let (mut stdin, mut bytes) = (std::io::stdin().lock(), [0; 2]);
            while stdin.read_exact(&mut bytes).is_ok()
                && sender.send(f32::from(i16::from_le_bytes(bytes)) / 32_768.0).is_ok()
            {
            }
        });
        Mutex::new(receiver)
    });
    let (mut is_flowing, mut silence_left) = (false, 0);
    std::iter::repeat_with(move || {
        if silence_left > 0 {
            silence_left -= 1;
            return Ok([0.0; 2]);
        }
        let patience = if is_flowing { PIPE_PATIENCE } else { Duration::ZERO };
        let sample = crate::lock(&SAMPLES).recv_timeout(patience).ok();
        is_flowing = sample.is_some();
        silence_left = if is_flowing { 0 } else { rate / 500 };
        Ok([sample.unwrap_or(0.0); 2])
    })
}

fn feed_in_real_time(mut inlet: Inlet, rate: u32, frames: Frames, stop: &Cancel) -> Result<()> {
    let mut due = Instant::now();
    while stop.check().is_ok() {
        let block: Vec<_> = frames.take(rate as usize / 200).collect::<Result<_>>()?;
        if block.is_empty() {
            break;
        }
        // After a pause in the source, the clock starts again and does not race to catch up.
        due = due.max(Instant::now() - Duration::from_millis(100));
        thread::sleep(due.saturating_duration_since(Instant::now()));
        inlet.write_frames(&block, rate);
        due += Duration::from_secs_f64(block.len() as f64 / f64::from(rate));
    }
    Ok(())
}

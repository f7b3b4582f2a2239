//! Sources other than a microphone: the silent demo voice, and an audio file on the speakers.

use crate::analysis::{SAMPLE_RATE, demo_voice};
use crate::export::Decoder;
use crate::tap::{Block, Clock, StereoFrame, Tap};
use anyhow::{Context, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use rtrb::{Consumer, RingBuffer};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const BLOCK: usize = 480;

/// Plays until it ends or is dropped.
pub struct Playback {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Playback {
    fn start(play: impl FnOnce(&AtomicBool) -> Result<()> + Send + 'static) -> Self {
        let stop = Arc::<AtomicBool>::default();
        let is_stopped = stop.clone();
        Self { stop, thread: Some(thread::spawn(move || play(&is_stopped))) }
    }

    pub fn demo(tap: Tap) -> Self {
        Self::start(|stop| {
            let voice = demo_voice();
            let mut frames = voice.iter().cycle().map(|&sample| Ok([sample; 2]));
            feed_in_real_time(tap, SAMPLE_RATE as u32, &mut frames, stop)
        })
    }

    /// With no speakers it plays silently.
    pub fn file(tap: Tap, path: PathBuf) -> Self {
        Self::start(move |stop| {
            let speakers = super::capture::host().default_output_device().and_then(|device| {
                let mut configs = device.supported_output_configs().ok()?;
                let usual = device.default_output_config().ok()?;
                configs
                    .any(|config| config.sample_format() == cpal::SampleFormat::F32)
                    .then_some((device, usual.config()))
            });
            let rate =
                speakers.as_ref().map_or(SAMPLE_RATE as u32, |(_, config)| config.sample_rate);
            let mut frames = decoded_frames(&path, rate)?;
            match speakers {
                Some((device, config)) => play_aloud(tap, &device, config, &mut frames, stop),
                None => feed_in_real_time(tap, rate, &mut frames, stop),
            }
        })
    }

    /// Gives the outcome once, when the sound has ended.
    pub fn outcome(&mut self) -> Option<Result<()>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().ok().context("playback failed").flatten())
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
    }
}

type Frames<'a> = &'a mut dyn Iterator<Item = Result<StereoFrame>>;

fn decoded_frames(path: &Path, rate: u32) -> Result<impl Iterator<Item = Result<StereoFrame>>> {
    let mut decoder = Decoder::open(path, rate, 2)?;
    Ok(std::iter::from_fn(move || {
        let mut frame = [0.0; 2];
        decoder.read(&mut frame).map(|count| (count == 2).then_some(frame)).transpose()
    }))
}

fn write_frames(tap: &mut Tap, frames: &[StereoFrame], rate: u32) {
    for frames in frames.chunks(BLOCK) {
        let channel = |side: usize| -> [f32; BLOCK] {
            std::array::from_fn(|at| frames.get(at).map_or(0.0, |frame| frame[side]))
        };
        let (left, right) = (&channel(0)[..frames.len()], &channel(1)[..frames.len()]);
        tap.write(Block { left, right, sample_rate: rate as f32, clock: Clock::Free });
    }
}

fn feed_in_real_time(mut tap: Tap, rate: u32, frames: Frames, stop: &AtomicBool) -> Result<()> {
    let mut due = Instant::now();
    while !stop.load(Relaxed) {
        let block: Vec<_> = frames.take(rate as usize / 100).collect::<Result<_>>()?;
        if block.is_empty() {
            break;
        }
        // After a pause in the source, the clock starts again and does not race to catch up.
        due = due.max(Instant::now() - Duration::from_millis(50));
        thread::sleep(due.saturating_duration_since(Instant::now()));
        write_frames(&mut tap, &block, rate);
        due += Duration::from_secs_f64(block.len() as f64 / f64::from(rate));
    }
    Ok(())
}

fn play_aloud(
    mut tap: Tap,
    device: &cpal::Device,
    config: cpal::StreamConfig,
    frames: Frames,
    stop: &AtomicBool,
) -> Result<()> {
    let (mut queue, mut queued) = RingBuffer::new(config.sample_rate as usize / 2);
    let failed = Arc::<AtomicBool>::default();
    let has_failed = failed.clone();
    let on_error = move |error: cpal::Error| {
        _ = has_failed.fetch_or(super::capture::is_fatal(&error), Relaxed)
    };
    let fill = move |out: &mut [f32], _: &_| fill_speakers(out, &mut queued, &mut tap, &config);
    let stream = device.build_output_stream(config, fill, on_error, None)?;
    stream.play()?;
    let mut frames = frames.peekable();
    while !stop.load(Relaxed)
        && (frames.peek().is_some() || queue.slots() < queue.buffer().capacity())
    {
        anyhow::ensure!(!failed.load(Relaxed), "the speakers were disconnected");
        for frame in frames.by_ref().take(queue.slots()) {
            _ = queue.push(frame?);
        }
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

fn fill_speakers(
    out: &mut [f32],
    queued: &mut Consumer<StereoFrame>,
    tap: &mut Tap,
    config: &cpal::StreamConfig,
) {
    out.fill(0.0);
    let mut slots = out.chunks_exact_mut(config.channels.into());
    let Ok(chunk) = queued.read_chunk(slots.len().min(queued.slots())) else { return };
    for frames in <[_; 2]>::from(chunk.as_slices()) {
        write_frames(tap, frames, config.sample_rate);
        for (frame, slot) in frames.iter().zip(&mut slots) {
            slot.iter_mut().zip(frame).for_each(|(speaker, &sample)| *speaker = sample);
        }
    }
    chunk.commit_all();
}

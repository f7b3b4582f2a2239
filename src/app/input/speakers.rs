//! Plays a file's sound aloud, and gives the tap what is heard as it is heard.

use super::inlet::Inlet;
use crate::media::Cancel;
use crate::tap::StereoFrame;
use anyhow::Result;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use rtrb::{Consumer, RingBuffer};
use std::thread;
use std::time::{Duration, Instant};

const GONE_AFTER: Duration = Duration::from_secs(5);

pub fn find() -> Option<(cpal::Device, cpal::StreamConfig)> {
    let device = super::capture::host().default_output_device()?;
    let usual = device.default_output_config().ok()?.config();
    let mut configs = device.supported_output_configs().ok()?;
    configs
        .any(|config| config.sample_format() == cpal::SampleFormat::F32)
        .then_some((device, usual))
}

pub fn play(
    mut inlet: Inlet,
    device: &cpal::Device,
    config: cpal::StreamConfig,
    frames: impl Iterator<Item = Result<StereoFrame>>,
    stop: &Cancel,
) -> Result<()> {
    let (mut queue, mut queued) = RingBuffer::new(config.sample_rate as usize / 2);
    let fill = move |out: &mut [f32], _: &_| fill_speakers(out, &mut queued, &mut inlet, &config);
    // A sound server may report an error as it starts, and then play. So only a stall counts.
    let stream = device.build_output_stream(config, fill, |_| (), None)?;
    stream.play()?;
    let (mut frames, mut room, mut last_progress) = (frames.peekable(), 0, Instant::now());
    while stop.check().is_ok()
        && (frames.peek().is_some() || queue.slots() < queue.buffer().capacity())
    {
        if queue.slots() > room {
            last_progress = Instant::now();
        }
        anyhow::ensure!(last_progress.elapsed() < GONE_AFTER, "the speakers were disconnected");
        for frame in frames.by_ref().take(queue.slots()) {
            _ = queue.push(frame?);
        }
        room = queue.slots();
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

fn fill_speakers(
    out: &mut [f32],
    queued: &mut Consumer<StereoFrame>,
    inlet: &mut Inlet,
    config: &cpal::StreamConfig,
) {
    out.fill(0.0);
    let mut slots = out.chunks_exact_mut(config.channels.into());
    let Ok(chunk) = queued.read_chunk(slots.len().min(queued.slots())) else { return };
    for frames in <[_; 2]>::from(chunk.as_slices()) {
        inlet.write_frames(frames, config.sample_rate);
        for (frame, slot) in frames.iter().zip(&mut slots) {
            slot.iter_mut().zip(frame).for_each(|(speaker, &sample)| *speaker = sample);
        }
    }
    chunk.commit_all();
}

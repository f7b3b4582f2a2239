//! Input-only audio streams. What a microphone hears never reaches a speaker.

use crate::tap::{Block, Clock, Tap};
use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, Sample, SampleFormat, SizedSample, StreamConfig,
    SupportedBufferSize,
};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

const CALLBACKS_PER_SECOND: u32 = 100;
/// A sound server takes any number of channels, so its maximum says nothing.
const SERVER_CHANNELS: (u16, u16) = (32, 8);

#[derive(Clone, Debug, PartialEq)]
pub struct DeviceEntry {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    /// `None` follows the system's default.
    pub device: Option<String>,
    /// From 0. `None` mixes all channels.
    pub channel: Option<u16>,
}

#[derive(Default)]
pub struct Health {
    pub callbacks: AtomicU64,
    pub failed: AtomicBool,
}

pub struct Capture {
    pub channels_on_offer: u16,
    _stream: cpal::Stream,
}

/// ALSA prints a line for each device that it cannot open. This thread keeps them instead.
pub fn host() -> cpal::Host {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    cpal::default_host()
}

pub fn list_devices() -> Vec<DeviceEntry> {
    let devices = host().input_devices().into_iter().flatten();
    let usable = devices.filter(|device| device.default_input_config().is_ok());
    let entries = usable.filter_map(|device| {
        let name = device.description().ok()?.name().to_owned();
        Some(DeviceEntry { id: device.id().ok()?.to_string(), name })
    });
    // ALSA's null device gives endless silence, as fast as it is read.
    entries.filter(|entry| entry.id != "alsa:null").collect()
}

impl Capture {
    pub fn open(
        choice: &Choice,
        mut new_tap: impl FnMut() -> Tap,
        health: &Arc<Health>,
    ) -> Result<Self> {
        let device = match &choice.device {
            Some(id) => host().device_by_id(&id.parse()?),
            None => host().default_input_device(),
        };
        let device = device.context("it is not connected")?;
        let usual = device.default_input_config()?;
        let counts: Vec<u16> = device.supported_input_configs()?.map(|c| c.channels()).collect();
        let most = counts.iter().copied().max().unwrap_or(usual.channels());
        let is_server = most >= SERVER_CHANNELS.0 && counts.contains(&1);
        let needed = choice.channel.map_or(if is_server { 1 } else { most }, |channel| channel + 1);
        let enough = counts.iter().copied().filter(|&count| count >= needed.max(usual.channels()));
        let channels = enough.min().with_context(|| format!("it has no channel {needed}"))?;

        let short = match *usual.buffer_size() {
            SupportedBufferSize::Range { min, max } => {
                BufferSize::Fixed((usual.sample_rate() / CALLBACKS_PER_SECOND).max(min).min(max))
            }
            SupportedBufferSize::Unknown => BufferSize::Default,
        };
        let mut start = |buffer_size| {
            let config = StreamConfig { channels, buffer_size, ..usual.config() };
            let feed = Feed::new(new_tap(), &config, choice.channel, health.clone());
            start_stream(&device, config, usual.sample_format(), feed)
        };
        let stream = start(short).or_else(|_| start(BufferSize::Default))?;
        let channels_on_offer = if is_server { SERVER_CHANNELS.1 } else { most };
        Ok(Self { channels_on_offer, _stream: stream })
    }
}

pub fn is_fatal(error: &cpal::Error) -> bool {
    !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
}

fn start_stream(
    device: &Device,
    config: StreamConfig,
    format: SampleFormat,
    mut feed: Feed,
) -> Result<cpal::Stream> {
    let health = feed.health.clone();
    let on_error = move |error| _ = health.failed.fetch_or(is_fatal(&error), Ordering::Relaxed);
    macro_rules! build {
        ($($format:ident $sample:ty),*) => {
            match format {
                $(SampleFormat::$format => {
                    device.build_input_stream(config, move |data: &[$sample], _| feed.take(data), on_error, None)?
                })*
                other => bail!("its sample format, {other}, is not supported"),
            }
        };
    }
    let stream = build!(F32 f32, F64 f64, I8 i8, I16 i16, I24 cpal::I24, I32 i32, U8 u8, U16 u16);
    stream.play()?;
    Ok(stream)
}

/// The audio callback's state.
struct Feed {
    tap: Tap,
    sample_rate: f32,
    channels: usize,
    chosen: std::ops::Range<usize>,
    health: Arc<Health>,
}

impl Feed {
    fn new(tap: Tap, config: &StreamConfig, channel: Option<u16>, health: Arc<Health>) -> Self {
        let channels = usize::from(config.channels);
        let chosen = channel.map(usize::from).map_or(0..channels, |channel| channel..channel + 1);
        Self { tap, sample_rate: config.sample_rate as f32, channels, chosen, health }
    }

    fn take<T: SizedSample>(&mut self, interleaved: &[T])
    where
        f32: FromSample<T>,
    {
        let mut mono = [0.0; 512];
        for frames in interleaved.chunks(mono.len() * self.channels) {
            let mono = &mut mono[..frames.len() / self.channels];
            for (mixed, frame) in mono.iter_mut().zip(frames.chunks_exact(self.channels)) {
                let chosen =
                    frame[self.chosen.clone()].iter().map(|&sample| f32::from_sample(sample));
                *mixed = chosen.sum::<f32>() / self.chosen.len() as f32;
            }
            let sample_rate = self.sample_rate;
            self.tap.write(Block { left: mono, right: mono, sample_rate, clock: Clock::Free });
        }
        self.health.callbacks.fetch_add(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tap::{Hub, Item, Reader};

    #[test]
    fn integer_frames_are_mixed_or_picked_by_channel() {
        for (channel, expected) in [(None, 0.125), (Some(1), 0.5), (Some(0), 0.0)] {
            let hub = Arc::<Hub>::default();
            let config =
                StreamConfig { channels: 4, sample_rate: 16_000, buffer_size: BufferSize::Default };
            let mut feed = Feed::new(hub.new_tap(), &config, channel, Arc::default());
            let (mut reader, mut heard) = (Reader::new(hub, 4096), Vec::new());
            reader.listen();
            feed.take(&[0_i16, 16_384, 0, 0].repeat(1056));
            reader.drain(|item| {
                if let Item::Frames(frames) = item {
                    heard.extend_from_slice(frames);
                }
            });
            assert_eq!(heard, [[expected; 2]; 1056]);
        }
    }
}

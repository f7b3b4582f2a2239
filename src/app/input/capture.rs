//! Input-only audio streams. What a microphone hears never reaches a speaker.

use super::choices::{Route, Wanted};
use super::inlet::{Bridge, CHUNK, Inlet};
use crate::hearing::Fold;
use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, Sample, SampleFormat, SizedSample, StreamConfig,
    SupportedBufferSize,
};
use std::ops::Range;
use std::slice::ChunksExact;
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

#[derive(Default)]
pub struct Health {
    pub callbacks: AtomicU64,
    pub failed: AtomicBool,
    pub has_had_sound: AtomicBool,
}

pub struct Capture {
    pub channels_on_offer: u16,
    /// The voices whose channel the device lacks. They do not keep the others from being heard.
    pub unheard: Vec<Route>,
    _stream: cpal::Stream,
}

/// ALSA prints a line for each device that it cannot open. This thread keeps them instead.
pub fn quieten_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

pub fn host() -> cpal::Host {
    quieten_alsa();
    cpal::default_host()
}

/// Where a stream's sound goes.
pub enum Outlet {
    /// The first speaker's stream, whose clock all voices follow.
    Inlet(Box<Inlet>),
    Bridge(Arc<Bridge>),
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
        wanted: &Wanted,
        mut outlet: impl FnMut() -> Outlet,
        health: &Arc<Health>,
    ) -> Result<Self> {
        let device = match &wanted.device {
            Some(id) => host().device_by_id(&id.parse()?),
            None => host().default_input_device(),
        };
        let device = device.context("it is not connected")?;
        let usual = device.default_input_config()?;
        let counts: Vec<u16> = device.supported_input_configs()?.map(|c| c.channels()).collect();
        let most = counts.iter().copied().max().unwrap_or(usual.channels());
        let is_server = most >= SERVER_CHANNELS.0 && counts.contains(&1);
        let needs = |route: &Route| {
            route.channel.map_or(if is_server { 1 } else { most }, |index| index + 1)
        };
        let (routes, unheard): (Vec<Route>, Vec<Route>) =
            wanted.routes.iter().partition(|route| needs(route) <= most);
        let needed = routes.iter().map(needs).max().unwrap_or(1);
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
            let callback = Callback::new(outlet(), &config, &routes, health.clone());
            start_stream(&device, config, usual.sample_format(), callback)
        };
        let stream = start(short).or_else(|_| start(BufferSize::Default))?;
        let channels_on_offer = if is_server { SERVER_CHANNELS.1 } else { most };
        Ok(Self { channels_on_offer, unheard, _stream: stream })
    }
}

fn is_fatal(error: &cpal::Error) -> bool {
    !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
}

fn start_stream(
    device: &Device,
    config: StreamConfig,
    format: SampleFormat,
    mut callback: Callback,
) -> Result<cpal::Stream> {
    let health = callback.health.clone();
    let on_error = move |error| _ = health.failed.fetch_or(is_fatal(&error), Ordering::Relaxed);
    macro_rules! build {
        ($($format:ident $sample:ty),*) => {
            match format {
                $(SampleFormat::$format => {
                    device.build_input_stream(config, move |data: &[$sample], _| callback.take(data), on_error, None)?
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
struct Callback {
    outlet: Outlet,
    sample_rate: u32,
    channels: usize,
    spans: Vec<Span>,
    health: Arc<Health>,
}

/// The channels that make one speaker's sound.
struct Span {
    voice: usize,
    channels: Range<usize>,
    /// One for each channel, which it adds to the sum of those before.
    folds: Vec<Fold>,
}

impl Span {
    fn mix<T: SizedSample>(&mut self, frames: ChunksExact<T>, mono: &mut [f32])
    where
        f32: FromSample<T>,
    {
        let (mut pairs, share) = ([[0.0; 2]; CHUNK], 1.0 / self.channels.len() as f32);
        mono.fill(0.0);
        for (channel, fold) in self.channels.clone().zip(&mut self.folds) {
            for ((pair, sum), frame) in pairs.iter_mut().zip(&*mono).zip(frames.clone()) {
                // The fold halves both.
                *pair = [2.0 * sum, 2.0 * share * f32::from_sample(frame[channel])];
            }
            fold.mono(&pairs[..mono.len()], mono);
        }
    }
}

impl Callback {
    fn new(outlet: Outlet, config: &StreamConfig, routes: &[Route], health: Arc<Health>) -> Self {
        let channels = usize::from(config.channels);
        let span = |&Route { voice, channel }: &Route| {
            let channels = channel.map(usize::from).map_or(0..channels, |index| index..index + 1);
            let folds = vec![Fold::new(config.sample_rate as f32); channels.len()];
            Span { voice, channels, folds }
        };
        let spans = routes.iter().map(span).collect();
        Self { outlet, sample_rate: config.sample_rate, channels, spans, health }
    }

    fn take<T: SizedSample>(&mut self, interleaved: &[T])
    where
        f32: FromSample<T>,
    {
        let mut buffer = [0.0; CHUNK];
        for frames in interleaved.chunks(CHUNK * self.channels) {
            let mono = &mut buffer[..frames.len() / self.channels];
            let frames = frames.chunks_exact(self.channels);
            match &mut self.outlet {
                Outlet::Bridge(bridge) => {
                    for span in &mut self.spans {
                        span.mix(frames.clone(), mono);
                        bridge.write(span.voice, mono, self.sample_rate);
                    }
                }
                Outlet::Inlet(inlet) => {
                    let mut fill = |voice, mono: &mut [f32]| {
                        let span = self.spans.iter_mut().find(|span| span.voice == voice);
                        span.map(|span| span.mix(frames.clone(), mono)).is_some()
                    };
                    fill(0, mono);
                    inlet.write([mono; 2], self.sample_rate, fill);
                }
            }
        }
        if interleaved.iter().any(|&sample| sample != T::EQUILIBRIUM) {
            self.health.has_had_sound.store(true, Ordering::Relaxed);
        }
        self.health.callbacks.fetch_add(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tap::{Hub, Item, Purpose, Reader};

    #[test]
    fn a_channel_that_is_wired_the_wrong_way_round_does_not_cancel_the_mix() {
        let mut span = Span { voice: 0, channels: 0..4, folds: vec![Fold::default(); 4] };
        let (frames, mut mono) = ([0.0, 0.5, 0.0, -0.5_f32].repeat(CHUNK), [0.0; CHUNK]);
        span.mix(frames.chunks_exact(4), &mut mono);
        assert_eq!(mono[CHUNK - 1], 0.25);
    }

    #[test]
    fn integer_frames_are_mixed_or_picked_by_channel_and_a_guest_on_the_device_is_never_late() {
        for (channel, expected) in [(None, 0.125), (Some(1), 0.5), (Some(0), 0.0)] {
            let hub = Arc::<Hub>::default();
            let config =
                StreamConfig { channels: 4, sample_rate: 16_000, buffer_size: BufferSize::Default };
            let bridge = Arc::new(Bridge::default());
            bridge.further_voices.store(2, Ordering::Relaxed);
            let outlet = Outlet::Inlet(Box::new(Inlet::new(&hub, bridge)));
            let routes = [Route { voice: 0, channel }, Route { voice: 2, channel: Some(1) }];
            let mut callback = Callback::new(outlet, &config, &routes, Arc::default());
            let (mut reader, mut heard) = (Reader::new(hub, Purpose::Picture, 4096), Vec::new());
            reader.listen();
            callback.take(&[0_i16, 16_384, 0, 0].repeat(1056));
            reader.drain(|item| {
                if let Item::Sound(voices) = item {
                    heard.extend(
                        (0..voices[0].len()).map(|at| [0, 1, 2].map(|voice| voices[voice][at])),
                    );
                }
            });
            assert_eq!(heard, [[[expected; 2], [0.0; 2], [0.5; 2]]; 1056]);
        }
    }
}

//! Listens to each channel of a track, and mixes those of a field recorder that hold a voice.

use super::decode::{Decoder, Request};
use super::reader::{Mix, Part};
use super::{Cancel, Recording, Track};
use crate::hearing::{Presence, SAMPLE_RATE, tame};
use anyhow::Result;

/// A channel this far under the loudest voice holds only the room.
const FAINTEST_VOICE_DB: f32 = 25.0;
/// Comparing all pairs of channels is costly, so it takes one frame in this many.
const COMPARED_FRAMES: usize = 37;
/// Channels that are less alike than this are different microphones.
const COPY_CORRELATION: f64 = 0.5;

pub struct Survey {
    channels: Vec<Presence>,
    /// The sums of each channel's products with itself and with those before it.
    products: Vec<Vec<f64>>,
}

impl Survey {
    /// With `only`, the other channels count as silent.
    pub fn of(
        recording: &Recording,
        track: usize,
        only: Option<usize>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let count = recording.tracks[track].channels;
        let as_stereo = recording.tracks[track].is_read_as_stereo();
        let request = Request { track, sample_rate: SAMPLE_RATE as u32, as_stereo };
        let mut decoder = Decoder::open(recording, request, cancel)?;
        let mut survey = Self {
            channels: vec![Presence::default(); count],
            products: (1..=count).map(|length| vec![0.0; length]).collect(),
        };
        let needs_no_mix = count <= 2 || only.is_some();
        while let Some(packet) = decoder.read()? {
            for (index, presence) in survey.channels.iter_mut().enumerate() {
                if only.is_none_or(|only| only == index) {
                    presence.hear(packet.channel(index));
                }
            }
            if needs_no_mix && survey.channels.iter().any(Presence::is_surely_speech) {
                break;
            }
            let frames = packet.samples.chunks_exact(packet.channels).step_by(COMPARED_FRAMES);
            frames.for_each(|frame| survey.compare(frame));
        }
        Ok(survey)
    }

    fn compare(&mut self, frame: &[f32]) {
        for (sums, &sample) in self.products.iter_mut().zip(frame) {
            for (sum, &other) in sums.iter_mut().zip(frame) {
                *sum += f64::from(tame(sample) * tame(other));
            }
        }
    }

    fn correlation(&self, first: usize, second: usize) -> f64 {
        let scale = (self.products[first][first] * self.products[second][second]).sqrt();
        self.products[first.max(second)][first.min(second)] / scale.max(f64::MIN_POSITIVE)
    }

    /// Speech goes before steady sound, however loud that is.
    fn loudest_index(&self) -> usize {
        let rank = |index: &usize| {
            let channel = &self.channels[*index];
            (channel.is_lively(), channel.loud_db() as i32)
        };
        (0..self.channels.len()).rev().max_by_key(rank).unwrap_or(0)
    }

    pub fn loudest(&self) -> &Presence {
        &self.channels[self.loudest_index()]
    }

    /// For a track of more than two channels.
    pub fn mix(&self, track: &Track) -> Mix {
        let (lead, loudest) = (self.loudest_index(), self.loudest());
        let sounding: Vec<_> =
            (0..self.channels.len()).filter(|&index| self.channels[index].has_sound()).collect();
        // A recorder may label its inputs as loudspeakers, and no film speaks through its subwoofer.
        if track.is_surround() && sounding.len() > 1 && track.subwoofer() != Some(lead) {
            return Mix::of_channels(true, [0, 1]);
        }
        let is_voice = |&index: &usize| {
            let channel = &self.channels[index];
            channel.is_lively() == loudest.is_lively()
                && channel.loud_db() >= loudest.loud_db() - FAINTEST_VOICE_DB
        };
        let voices: Vec<_> = sounding.into_iter().filter(is_voice).collect();
        match voices[..] {
            [] => Mix::of_channels(false, [lead; 2]),
            [0, 1] => Mix::of_channels(false, [0, 1]),
            _ => {
                let parts: Vec<_> = voices.iter().map(|&voice| self.part(voice, &voices)).collect();
                Mix { as_stereo: false, sides: [parts.clone(), parts] }
            }
        }
    }

    /// Copies of one microphone share its weight, and take the polarity of the first.
    fn part(&self, channel: usize, voices: &[usize]) -> Part {
        let correlations = voices.iter().map(|&other| self.correlation(channel, other));
        let copies: Vec<_> = correlations.filter(|alike| alike.abs() > COPY_CORRELATION).collect();
        let gain = copies.first().map_or(1.0, |first| first.signum() / copies.len() as f64);
        Part { channel, gain: gain as f32 }
    }
}

impl Track {
    /// Mono and stereo may turn into each other within a file, unless the format rules that out.
    pub(super) fn is_read_as_stereo(&self) -> bool {
        let is_fixed = self.codec.starts_with("pcm_") || self.codec == "flac";
        self.channels <= 2 && matches!(&*self.layout, "" | "mono" | "stereo") && !is_fixed
    }

    fn layout_family(&self) -> &str {
        self.layout.split('(').next().unwrap_or_default()
    }

    fn is_surround(&self) -> bool {
        self.subwoofer().is_some()
            || matches!(self.layout_family(), "3.0" | "4.0" | "quad" | "5.0" | "6.0" | "7.0")
    }

    fn subwoofer(&self) -> Option<usize> {
        match self.layout_family() {
            "2.1" => Some(2),
            "3.1" | "4.1" | "5.1" | "6.1" | "7.1" => Some(3),
            _ => None,
        }
    }
}

//! A file's tracks of sound, and what it claims about them.

use super::placement::{LONGEST_BROADCAST_PAUSE_SECONDS, Timestamps};
use super::probe::probe;
use super::{Cancel, ogg};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Finds sound that starts late in a stream with no index. ffmpeg keeps what it reads meanwhile.
pub(super) const DEEP_SEARCH: [&str; 4] = ["-analyzeduration", "120M", "-probesize", "200M"];
const FIELDS: &str = "format=format_name,start_time,duration:stream_disposition=default\
    :stream=codec_type,codec_name,channels,channel_layout,sample_rate,start_time\
    :stream_tags=title,name,language";

#[derive(Clone, Debug)]
pub struct Recording {
    pub path: PathBuf,
    /// What messages call it.
    pub name: String,
    /// At least one, in the file's order.
    pub tracks: Vec<Track>,
    /// Good for a progress bar. Only decoding tells the true length.
    pub claimed_seconds: Option<f64>,
    pub(super) length_is_a_guess: bool,
    /// The first of ffmpeg's names for the container, such as `mov` or `matroska`.
    pub(super) container: String,
    pub(super) needs_deep_search: bool,
    pub(super) ogg: ogg::Chain,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// Such as `Track 2: Microphone`.
    pub label: String,
    pub channels: usize,
    pub is_default: bool,
    /// ffmpeg's name, such as `5.1(side)`. Empty if the file does not say what its channels are.
    pub(super) layout: String,
    pub(super) codec: String,
    pub(super) sample_rate: u32,
    /// How long after the picture it starts.
    late_seconds: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    streams: Vec<Stream>,
    format: Container,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Container {
    format_name: String,
    duration: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stream {
    codec_type: String,
    codec_name: String,
    channels: usize,
    channel_layout: String,
    sample_rate: String,
    start_time: String,
    disposition: HashMap<String, u8>,
    tags: HashMap<String, String>,
}

impl Recording {
    pub fn open(path: &Path, cancel: &Cancel) -> Result<Self> {
        Self::open_as(path, &path.display().to_string(), cancel)
    }

    pub fn open_as(path: &Path, name: &str, cancel: &Cancel) -> Result<Self> {
        let open = || {
            let mut recording = Self::probe(path, name, false, cancel)?;
            let tracks = &recording.tracks;
            if tracks.is_empty() || tracks.iter().any(|track| track.channels == 0) {
                recording = Self::probe(path, name, true, cancel)?;
            }
            ensure!(!recording.tracks.is_empty(), "it holds no sound");
            if recording.container == "ogg" {
                recording.ogg = ogg::Chain::of(path, cancel)?;
            }
            Ok(recording)
        };
        open().with_context(|| format!("cannot read {name}"))
    }

    /// A file of floats that we wrote ourselves, and need not ask about.
    pub fn of_floats(path: &Path, channels: usize, seconds: f64) -> Self {
        let track = Track { channels, codec: "pcm_f32be".into(), ..Track::default() };
        Self {
            path: path.to_owned(),
            name: path.display().to_string(),
            tracks: vec![Track { label: "Track 1".into(), ..track }],
            claimed_seconds: Some(seconds),
            length_is_a_guess: false,
            container: "au".into(),
            needs_deep_search: false,
            ogg: ogg::Chain::default(),
        }
    }

    fn probe(path: &Path, name: &str, is_deep: bool, cancel: &Cancel) -> Result<Self> {
        let depth: &[_] = if is_deep { &DEEP_SEARCH } else { &[] };
        let options = [depth, &["-of", "json", "-show_entries", FIELDS]].concat();
        let (answer, warnings) = probe(path, &options, cancel, serde_json::from_reader)?;
        let Answer { streams, format } = answer.context("ffprobe gave no answer")?;
        let container = format.format_name.split(',').next().unwrap_or_default().to_owned();
        let sounds = streams.iter().filter(|stream| stream.codec_type == "audio");
        let tracks = sounds.enumerate().map(|(index, stream)| Track {
            label: stream.label(index),
            channels: stream.channels,
            is_default: stream.disposition.get("default") == Some(&1),
            layout: stream.channel_layout.replace("unknown", ""),
            codec: stream.codec_name.clone(),
            sample_rate: stream.sample_rate.parse().unwrap_or(0),
            late_seconds: stream.late_seconds(&streams),
        });
        Ok(Self {
            path: path.to_owned(),
            name: name.to_owned(),
            tracks: tracks.collect(),
            claimed_seconds: format.duration.parse().ok(),
            length_is_a_guess: warnings.length_is_a_guess,
            container,
            needs_deep_search: is_deep,
            ogg: ogg::Chain::default(),
        })
    }

    pub(super) fn clock(&self, track: usize) -> Timestamps {
        match &*self.container {
            "mp3" | "aac" | "loas" | "ac3" | "eac3" | "dts" | "flac" | "wav" | "w64" | "aiff"
            | "au" => Timestamps::None,
            "mpegts" | "mpeg" | "hls" => {
                Timestamps::Broadcast { start_seconds: self.tracks[track].late_seconds }
            }
            _ => Timestamps::File,
        }
    }
}

impl Track {
    /// Whether its samples may lie far over full scale.
    pub fn is_float(&self) -> bool {
        self.codec.starts_with("pcm_f") || self.codec == "wavpack"
    }
}

impl Stream {
    fn label(&self, index: usize) -> String {
        let tag = |name| self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        let mut texts = ["title", "name", "language"].into_iter().filter_map(tag);
        let Some((_, text)) = texts.find(|(_, text)| *text != "und") else {
            return format!("Track {}", index + 1);
        };
        // The label is printed, and a control character would command the terminal.
        let text: String = text.chars().filter(|letter| !letter.is_control()).take(60).collect();
        format!("Track {}: {text}", index + 1)
    }

    /// A stream that starts much earlier belongs to another programme, with its own clock.
    fn late_seconds(&self, all: &[Self]) -> f64 {
        let start = |stream: &Self| stream.start_time.parse::<f64>().ok();
        let others = all.iter().filter(|other| matches!(&*other.codec_type, "audio" | "video"));
        let leads = others.filter_map(|other| Some(start(self)? - start(other)?));
        leads.filter(|&lead| lead <= LONGEST_BROADCAST_PAUSE_SECONDS).fold(0.0, f64::max)
    }
}

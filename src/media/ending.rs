//! Tells a file that was cut short from one whose sound has simply ended. ffmpeg reads both with
//! success.

use super::probe::probe;
use super::{Cancel, Selection};
use anyhow::Result;
use std::fs::File;
use std::io::{BufRead, Read, Seek, SeekFrom};
use std::path::Path;

/// An encoder's delay and padding may count in the stated length, and are not decoded.
const PADDING_SAMPLES: f64 = 4096.0;
/// A film's last frame may not say how long it lasts.
const LAST_FRAME_SECONDS: f64 = 1.1;
/// Some programs miscount their own headers.
const MISCOUNTED_BYTES: u64 = 128;

pub fn is_cut(selection: &Selection, end_seconds: f64, cancel: &Cancel) -> Result<bool> {
    let recording = &selection.recording;
    let claimed = recording.claimed_seconds.filter(|_| !recording.length_is_a_guess);
    let padding_seconds = PADDING_SAMPLES / f64::from(selection.track().sample_rate.max(8000));
    let falls_short = claimed.is_some_and(|claimed| end_seconds + padding_seconds < claimed);
    Ok(match &*recording.container {
        "ogg" => recording.ogg.ends_within_a_page,
        "mpegts" => !ends_with_whole_packets(&recording.path)?,
        "wav" | "w64" | "aiff" | "avi" => is_smaller_than_it_says(&recording.path)?,
        "mp3" | "flac" | "wv" | "ape" | "tta" | "caf" => falls_short,
        // In these the picture may outlast the sound, so the file's last packet decides.
        "matroska" if falls_short || claimed.is_none() => Tail::of(&recording.path, cancel)?.is_cut,
        "mov" | "flv" | "asf" if falls_short => {
            let tail = Tail::of(&recording.path, cancel)?;
            tail.is_cut || Some(tail.end_seconds + LAST_FRAME_SECONDS) < claimed
        }
        _ => false,
    })
}

struct Tail {
    end_seconds: f64,
    is_cut: bool,
}

impl Tail {
    fn of(path: &Path, cancel: &Cancel) -> Result<Self> {
        let options = ["-of", "csv=p=0", "-show_entries", "packet=pts_time,duration_time"];
        let end_of = |line: String| -> f64 {
            line.split(',').filter_map(|field| field.parse::<f64>().ok()).sum()
        };
        let (end_seconds, warnings) = probe(path, &options, cancel, |answer| {
            answer.lines().map_while(Result::ok).map(end_of).fold(0.0, f64::max)
        })?;
        Ok(Self { end_seconds, is_cut: warnings.file_is_cut })
    }
}

/// A transport stream's packets have one of three sizes, and each starts with the same byte.
fn ends_with_whole_packets(path: &Path) -> Result<bool> {
    let (mut file, mut tail) = (File::open(path)?, [0; 2 * 204]);
    file.seek(SeekFrom::End(-(tail.len() as i64)))?;
    file.read_exact(&mut tail)?;
    let starts_packet = |from_end: usize| tail[tail.len() - from_end] == 0x47;
    Ok([[188, 376], [188, 380], [204, 408]].iter().any(|last| last.map(starts_packet) == [true; 2]))
}

/// These formats begin with their own size, which ffmpeg disregards when the file is smaller.
fn is_smaller_than_it_says(path: &Path) -> Result<bool> {
    let mut header = [0; 28];
    File::open(path)?.read_exact(&mut header)?;
    let little_endian =
        |bytes: &[u8]| bytes.iter().rfold(0, |size, &byte| size << 8 | u64::from(byte));
    let size = match &header[..4] {
        b"RIFF" => little_endian(&header[4..8]),
        b"RF64" | b"BW64" => little_endian(&header[20..28]),
        b"riff" => little_endian(&header[16..24]),
        b"FORM" | b"RIFX" => u32::from_be_bytes(header.as_chunks().0[1]).into(),
        _ => 0,
    };
    // A program that writes to a pipe cannot know the size, and states about the largest.
    let is_unknown =
        matches!(size, 0x7f00_0000..=0x8000_ffff | 0xffff_0000..=0xffff_ffff) || size >> 60 != 0;
    Ok(!is_unknown && size > path.metadata()?.len() + MISCOUNTED_BYTES)
}

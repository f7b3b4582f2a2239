//! One track of any file that ffmpeg reads, as packets of floats with their times.

use super::packets::{Packet, Packets};
use super::placement::{LONGEST_BROADCAST_PAUSE_SECONDS, Timestamps};
use super::recording::DEEP_SEARCH;
use super::{Cancel, Ffmpeg, Recording, file_argument};
use anyhow::{Error, Result};
use std::ffi::OsString;
use std::io::BufReader;
use std::process::{ChildStdout, Stdio};

/// It names its inputs, so it fits every layout that a joined file or a broadcast changes to. Mono
/// and stereo pass at their own level, where ffmpeg's own mix would lower mono by 3 dB.
const TO_STEREO: &str = ",pan=stereo|FL=FL+FC+FLC+0.7*BL+0.7*SL+0.5*BC\
    |FR=FR+FC+FRC+0.7*BR+0.7*SR+0.5*BC";

/// If a greater share cannot be decoded, ffmpeg ends with a failure.
const MOST_BAD_PACKETS: &str = "0.05";
/// In joined MP3 clips, the tag at each join counts as a bad packet.
const MOST_BAD_MP3_PACKETS: &str = "0.25";

#[derive(Clone, Copy)]
pub struct Request {
    pub track: usize,
    pub sample_rate: u32,
    /// Otherwise every channel comes as it is.
    pub as_stereo: bool,
}

pub struct Decoder {
    recording: Recording,
    request: Request,
    cancel: Cancel,
    link: Option<Link>,
    links_started: usize,
    /// Where the latest packet ended. `None` before the first.
    end_seconds: Option<f64>,
    /// Why ffmpeg gave up, after it had given some sound.
    pub failure: Option<Error>,
}

/// The ffmpeg that reads the file, or one link of an Ogg chain.
struct Link {
    packets: Packets<BufReader<ChildStdout>>,
    ffmpeg: Ffmpeg,
    start_seconds: f64,
}

impl Decoder {
    pub fn open(recording: &Recording, request: Request, cancel: &Cancel) -> Result<Self> {
        let mut decoder = Self {
            recording: recording.clone(),
            request,
            cancel: cancel.clone(),
            link: None,
            links_started: 0,
            end_seconds: None,
            failure: None,
        };
        decoder.start_next_link()?;
        Ok(decoder)
    }

    /// `None` at the end, and where it broke off.
    pub fn read(&mut self) -> Result<Option<Packet>> {
        self.read_across_links().or_else(|error| {
            self.link = None;
            self.cancel.check()?;
            if self.end_seconds.is_none() {
                return Err(error.context(format!("cannot read {}", self.recording.name)));
            }
            self.failure = Some(error);
            Ok(None)
        })
    }

    fn read_across_links(&mut self) -> Result<Option<Packet>> {
        while let Some(link) = &mut self.link {
            if let Some(mut packet) = link.packets.read()? {
                packet.seconds += link.start_seconds;
                let length = packet.frames() as f64 / f64::from(self.request.sample_rate);
                self.end_seconds = Some(packet.seconds + length);
                return Ok(Some(packet));
            }
            link.ffmpeg.finish()?;
            self.start_next_link()?;
        }
        Ok(None)
    }

    fn start_next_link(&mut self) -> Result<()> {
        self.link = None;
        let Some(input) = self.next_input() else { return Ok(()) };
        let Request { track, sample_rate, as_stereo } = self.request;
        let mut command = Ffmpeg::command()?;
        if self.recording.needs_deep_search {
            command.args(DEEP_SEARCH);
        }
        let is_broadcast = matches!(self.recording.clock(track), Timestamps::Broadcast { .. });
        if is_broadcast {
            // ffmpeg would fill in and mend timestamps by the first sample rate, also after a change.
            command.args(["-copyts", "-fflags", "+nofillin"]);
        }
        // It would take a pause of over 10 s in an Ogg file for a fault, and remove it.
        command.args(["-dts_delta_threshold", "1e6"]);
        let is_mp3 = self.recording.container == "mp3";
        command.args([
            "-max_error_rate",
            if is_mp3 { MOST_BAD_MP3_PACKETS } else { MOST_BAD_PACKETS },
        ]);
        command.arg("-i").arg(input).args(["-map", &format!("0:a:{track}")]);
        // ffmpeg starts its filters afresh when the format changes, so none may count samples.
        let steady = if is_broadcast { splice_filter() } else { String::new() };
        let mix = if as_stereo { TO_STEREO } else { "" };
        let filters = format!("{steady}aformat=sample_fmts=flt:sample_rates={sample_rate}{mix}");
        command.args(["-af", &filters]);
        command.args(["-map_metadata", "-1", "-map_chapters", "-1", "-c:a", "pcm_f32le"]);
        command.args(["-write_crc32", "0", "-flush_packets", "0", "-f", "matroska", "-"]);
        let mut ffmpeg = Ffmpeg::start(command.stdout(Stdio::piped()), &self.cancel)?;
        let packets = Packets::new(BufReader::with_capacity(1 << 16, ffmpeg.take_stdout()?));
        self.link = Some(Link { packets, ffmpeg, start_seconds: self.end_seconds.unwrap_or(0.0) });
        self.links_started += 1;
        Ok(())
    }

    fn next_input(&self) -> Option<OsString> {
        let (joins, file) = (&self.recording.ogg.joins, file_argument(&self.recording.path));
        let start = match self.links_started {
            0 if joins.is_empty() => return Some(file),
            0 => 0,
            started => *joins.get(started - 1)?,
        };
        // An end of 0 means the end of the file.
        let end = joins.get(self.links_started).unwrap_or(&0);
        Some([format!("subfile,,start,{start},end,{end},,:").into(), file].into_iter().collect())
    }
}

/// Carries on across a splice to an earlier time. The output's clock would stand still until it
/// caught up, and hide every pause meanwhile.
fn splice_filter() -> String {
    let is_splice = format!("lt((PTS-PREV_INPTS)*TB,-{LONGEST_BROADCAST_PAUSE_SECONDS})");
    format!("asetpts='if(N,PREV_OUTPTS+if({is_splice},NB_SAMPLES/SR/TB,PTS-PREV_INPTS),PTS)',")
}

//! The one way in for sound: a track of a file, as stereo samples on the file's own timeline.

use super::decode::{Decoder, Request};
use super::packets::Packet;
use super::placement::{Placed, Placement};
use super::{Cancel, Recording, Track, ending};
use crate::hearing::tame;
use crate::tap::StereoFrame;
use anyhow::Result;

/// Which sound of a file to read. [`choose`](super::choose) makes one.
#[derive(Clone, Debug)]
pub struct Selection {
    pub recording: Recording,
    pub(super) track: usize,
    pub(super) mix: Mix,
}

/// How a track's channels make two sides.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mix {
    /// Whether ffmpeg first mixes the track to stereo. The parts then name those two channels.
    pub as_stereo: bool,
    pub sides: [Vec<Part>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Part {
    pub channel: usize,
    pub gain: f32,
}

impl Mix {
    pub fn of_channels(as_stereo: bool, channels: [usize; 2]) -> Self {
        Self { as_stereo, sides: channels.map(|channel| vec![Part { channel, gain: 1.0 }]) }
    }

    fn apply(&self, packet: &Packet, frames: &mut Vec<StereoFrame>) {
        frames.clear();
        let is_only = |side: usize, channel| self.sides[side] == [Part { channel, gain: 1.0 }];
        // Plain mono and stereo have loops of their own, which compile to SIMD.
        if packet.channels == 1 && is_only(0, 0) && is_only(1, 0) {
            return frames.extend(packet.samples.iter().map(|&sample| [tame(sample); 2]));
        }
        if packet.channels == 2 && is_only(0, 0) && is_only(1, 1) {
            frames.extend_from_slice(packet.samples.as_chunks().0);
            return frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = tame(*sample));
        }
        frames.resize(packet.frames(), [0.0; 2]);
        for (side, parts) in self.sides.iter().enumerate() {
            for part in parts {
                for (frame, sample) in frames.iter_mut().zip(packet.channel(part.channel)) {
                    frame[side] += part.gain * tame(sample);
                }
            }
        }
    }
}

impl Selection {
    pub fn track(&self) -> &Track {
        &self.recording.tracks[self.track]
    }

    /// Whether the file itself has these two sides, even if they are alike.
    pub fn is_stereo(&self) -> bool {
        self.track().channels == 2 && self.mix.sides[0] != self.mix.sides[1]
    }
}

/// Gives the same finite samples each time. Memory does not grow with the length or with a pause.
pub struct Reader {
    selection: Selection,
    sample_rate: u32,
    cancel: Cancel,
    decoder: Decoder,
    placement: Placement,
    silent_frames: u64,
    frames: Vec<StereoFrame>,
    frames_taken: usize,
    position: u64,
    has_ended: bool,
}

impl Reader {
    pub fn open(selection: &Selection, sample_rate: u32, cancel: &Cancel) -> Result<Self> {
        let Selection { recording, track, mix } = selection;
        let request = Request { track: *track, sample_rate, as_stereo: mix.as_stereo };
        let clock = recording.clock(*track);
        Ok(Self {
            selection: selection.clone(),
            sample_rate,
            cancel: cancel.clone(),
            decoder: Decoder::open(recording, request, cancel)?,
            placement: Placement::new(sample_rate, clock),
            silent_frames: 0,
            frames: Vec::new(),
            frames_taken: 0,
            position: 0,
            has_ended: false,
        })
    }

    /// Returns how many frames it wrote. Fewer than fit means that the sound has ended.
    pub fn read(&mut self, out: &mut [StereoFrame]) -> Result<usize> {
        self.cancel.check()?;
        let mut filled = 0;
        while filled < out.len() && !self.has_ended {
            let (room, ready) = (&mut out[filled..], &self.frames[self.frames_taken..]);
            if self.silent_frames > 0 {
                let count = self.silent_frames.min(room.len() as u64);
                room[..count as usize].fill([0.0; 2]);
                self.silent_frames -= count;
                filled += count as usize;
            } else if ready.is_empty() {
                self.refill()?;
            } else {
                let count = ready.len().min(room.len());
                room[..count].copy_from_slice(&ready[..count]);
                self.frames_taken += count;
                filled += count;
            }
        }
        self.position += filled as u64;
        Ok(filled)
    }

    fn refill(&mut self) -> Result<()> {
        while self.placement.wants_more()
            && let Some(packet) = self.decoder.read()?
        {
            self.placement.push(packet);
        }
        match self.placement.pop() {
            Some(Placed { silent_frames, packet }) => {
                self.selection.mix.apply(&packet, &mut self.frames);
                (self.silent_frames, self.frames_taken) = (silent_frames, 0);
            }
            None => self.has_ended = true,
        }
        Ok(())
    }

    /// Says where the file broke off, if reading has come to such a place.
    pub fn break_off(&self) -> Result<Option<String>> {
        if !self.has_ended {
            return Ok(None);
        }
        let seconds = self.position as f64 / f64::from(self.sample_rate);
        let cause = match &self.decoder.failure {
            Some(failure) => format!(", or is damaged before that: {failure:#}"),
            None if ending::is_cut(&self.selection, seconds, &self.cancel)? => {
                ": the rest of the file is missing".into()
            }
            None => return Ok(None),
        };
        let name = &self.selection.recording.name;
        Ok(Some(format!("The sound of {name} broke off at {seconds:.2} s{cause}.")))
    }
}

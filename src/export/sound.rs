//! One speaker's sound, once its track and channels are chosen. The picture and the video's sound
//! both read it here.

use super::{Report, Source};
use crate::hearing::{SAMPLE_RATE, demo_voice};
use crate::media::{Cancel, Choice, Pick, Reader, Recording, Selection, choose};
use crate::tap::StereoFrame;
use anyhow::Result;

#[derive(Clone)]
pub enum Sound {
    Demo,
    File(Box<Selection>),
}

impl Sound {
    pub fn of(source: &Source, cancel: &Cancel, report: &mut Report) -> Result<Self> {
        match source.recording(cancel)? {
            Some(recording) => Self::of_recording(recording, source.pick(), cancel, report),
            None => Ok(Self::Demo),
        }
    }

    pub fn of_recording(
        recording: Recording,
        pick: Pick,
        cancel: &Cancel,
        report: &mut Report,
    ) -> Result<Self> {
        let Choice { selection, notes } = choose(recording, pick, cancel)?;
        report.notes.extend(notes);
        Ok(Self::File(Box::new(selection)))
    }

    pub fn selection(&self) -> Option<&Selection> {
        match self {
            Self::Demo => None,
            Self::File(selection) => Some(selection),
        }
    }

    pub fn name(&self) -> &str {
        self.selection().map_or("the demo", |selection| &selection.recording.name)
    }

    /// At 48 kHz, after this much silence.
    pub fn samples(&self, start_seconds: f64, cancel: &Cancel) -> Result<Samples> {
        let frames = match self {
            Self::Demo => Frames::Memory(demo_voice().into_iter()),
            Self::File(selection) => {
                Frames::File(Box::new(Reader::open(selection, SAMPLE_RATE as u32, cancel)?))
            }
        };
        Ok(Samples { silence_left: (start_seconds * SAMPLE_RATE as f64).round() as usize, frames })
    }
}

pub struct Samples {
    silence_left: usize,
    frames: Frames,
}

enum Frames {
    Memory(std::vec::IntoIter<f32>),
    File(Box<Reader>),
}

impl Samples {
    /// Returns how many frames it wrote. Fewer than fit means that the sound has ended.
    pub fn read(&mut self, frames: &mut [StereoFrame]) -> Result<usize> {
        let (silent, frames) = frames.split_at_mut(self.silence_left.min(frames.len()));
        silent.fill([0.0; 2]);
        self.silence_left -= silent.len();
        let count = match &mut self.frames {
            Frames::Memory(samples) => {
                frames.iter_mut().zip(samples).map(|(slot, sample)| *slot = [sample; 2]).count()
            }
            Frames::File(reader) => reader.read(frames)?,
        };
        Ok(silent.len() + count)
    }

    /// Tells the report if reading has come to where the file broke off.
    pub fn report_break(&self, report: &mut Report) -> Result<()> {
        if let Frames::File(reader) = &self.frames {
            let fault = reader.break_off()?.filter(|fault| !report.faults.contains(fault));
            report.faults.extend(fault);
        }
        Ok(())
    }
}

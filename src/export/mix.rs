//! The sound of a whole episode: the sum of its speakers, or the finished mix that it was given.

use super::Report;
use super::sound::{Samples, Sound};
use crate::media::{Cancel, Selection};
use crate::tap::StereoFrame;
use anyhow::Result;

pub struct Mix {
    /// Each with the time at which it starts.
    pub sounds: Vec<(Sound, f64)>,
}

impl Mix {
    fn selections(&self) -> impl Iterator<Item = &Selection> {
        self.sounds.iter().filter_map(|(sound, _)| sound.selection())
    }

    pub fn may_go_over_full_scale(&self) -> bool {
        self.sounds.len() > 1 || self.selections().any(|file| file.track().is_float())
    }

    pub fn is_stereo(&self) -> bool {
        self.selections().any(Selection::is_stereo)
    }

    /// Good for a progress bar. Only decoding tells the true length.
    pub fn claimed_seconds(&self) -> Option<f64> {
        let end = |(sound, start): &(Sound, f64)| {
            Some(start + sound.selection()?.recording.claimed_seconds?)
        };
        self.sounds.iter().filter_map(end).reduce(f64::max)
    }

    /// From the start, at 48 kHz.
    pub fn samples(&self, cancel: &Cancel) -> Result<MixedSamples> {
        let each = self.sounds.iter().map(|(sound, start)| sound.samples(*start, cancel));
        Ok(MixedSamples { each: each.collect::<Result<_>>()?, addend: Vec::new() })
    }
}

pub struct MixedSamples {
    each: Vec<Samples>,
    addend: Vec<StereoFrame>,
}

impl MixedSamples {
    /// Returns how many frames it wrote. Fewer than fit means that every sound has ended.
    pub fn read(&mut self, frames: &mut [StereoFrame]) -> Result<usize> {
        let mut longest = self.each[0].read(frames)?;
        frames[longest..].fill([0.0; 2]);
        for samples in &mut self.each[1..] {
            self.addend.resize(frames.len(), [0.0; 2]);
            let count = samples.read(&mut self.addend)?;
            let sums = frames.as_flattened_mut().iter_mut();
            sums.zip(self.addend[..count].as_flattened()).for_each(|(sum, sample)| *sum += sample);
            longest = longest.max(count);
        }
        Ok(longest)
    }

    pub fn report_break(&self, report: &mut Report) -> Result<()> {
        self.each.iter().try_for_each(|samples| samples.report_break(report))
    }
}

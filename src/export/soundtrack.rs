//! The sound of a video: samples that wait in a file beside it until the encoder takes them.

use super::mix::Mix;
use super::{Plan, Report};
use crate::hearing::{LOUDEST_SAMPLE, Likeness, SAMPLE_RATE};
use crate::media::{Cancel, file_argument};
use crate::store::files::sibling_file;
use crate::tap::StereoFrame;
use anyhow::{Context, Result};
use std::io::Write;
use std::process::Command;
use tempfile::TempPath;

/// Sound over full scale is lowered to −1 dBFS, since lossy encoders overshoot.
const LOWERED_PEAK: f32 = 0.89;
/// A few samples over this are a glitch, and must not make all the rest inaudible.
const GLITCH_LEVEL: f32 = 16.0;
const MOST_GLITCH_SAMPLES: u64 = 200;
/// Sides that oppose each other like this would vanish on a mono loudspeaker.
const INVERTED_CORRELATION: f64 = -0.8;

pub struct Soundtrack {
    file: TempPath,
    measure: Measure,
    is_stereo: bool,
    /// Where it ends, counted from the start of the whole sound.
    pub end_seconds: f64,
}

impl Soundtrack {
    pub fn write(sound: &Mix, plan: &Plan, cancel: &Cancel, report: &mut Report) -> Result<Self> {
        let cannot_write = || format!("cannot write {}", plan.output.display());
        let mut file = sibling_file(&plan.output).with_context(cannot_write)?;
        let sample_at = |frame| (plan.rate.seconds_at(frame) * SAMPLE_RATE as f64).round() as u64;
        let (start, end) = (sample_at(plan.frames().start), sample_at(plan.frames().end));
        let may_be_too_loud = sound.may_go_over_full_scale();
        let (mut samples, mut measure) = (sound.samples(cancel)?, Measure::default());
        let (mut buffer, mut position) = (vec![[0.0; 2]; 1 << 13], 0);
        // A part is corrected as the whole would be, so it is read on where that may matter.
        while position < end || may_be_too_loud || measure.needs_correcting() {
            let count = samples.read(&mut buffer)?;
            if count == 0 {
                break;
            }
            buffer[..count].chunks(64).for_each(|frames| measure.hear(frames));
            let within = |sample: u64| sample.saturating_sub(position).min(count as u64) as usize;
            let wanted = bytemuck::cast_slice(&buffer[within(start)..within(end)]);
            file.write_all(wanted).with_context(cannot_write)?;
            position += count as u64;
        }
        if position < end {
            samples.report_break(report)?;
        }
        report.notes.extend(measure.notes());
        Ok(Self {
            file: file.into_temp_path(),
            is_stereo: measure.sides_differ || sound.is_stereo(),
            measure,
            end_seconds: position.min(end) as f64 / SAMPLE_RATE as f64,
        })
    }

    /// Makes it the encoder's next input, and sets the filter for the output's sound.
    pub fn hand_to(&self, encoder: &mut Command) {
        encoder.args(["-f", "f32le", "-ar", &SAMPLE_RATE.to_string(), "-ac", "2", "-i"]);
        let left = self.measure.gain();
        let right = if self.measure.is_inverted() { -left } else { left };
        let sides = match self.is_stereo {
            true => format!("stereo|c0={left}*c0|c1={right}*c1"),
            false => format!("mono|c0={left}*c0"),
        };
        // The gain is applied to floats. Integers then clip what a glitch leaves over full scale.
        let filter = format!("pan={sides},aformat=sample_fmts=flt,aresample=osf=s32,aresample");
        encoder.arg(file_argument(&self.file)).args(["-af", &filter]);
    }
}

#[derive(Default)]
struct Measure {
    likeness: Likeness,
    sides_differ: bool,
    peak: f32,
    peak_without_glitches: f32,
    glitch_samples: u64,
}

impl Measure {
    fn hear(&mut self, frames: &[StereoFrame]) {
        let glitches_before = self.glitch_samples;
        for &[left, right] in frames {
            self.sides_differ |= left != right;
            let level = left.abs().max(right.abs());
            if level <= GLITCH_LEVEL {
                self.peak_without_glitches = self.peak_without_glitches.max(level);
            } else if level < LOUDEST_SAMPLE {
                self.glitch_samples += 1;
                self.peak = self.peak.max(level);
            }
        }
        if self.glitch_samples == glitches_before {
            self.likeness.hear(frames);
        }
    }

    fn gain(&self) -> f32 {
        let is_really_loud = self.glitch_samples > MOST_GLITCH_SAMPLES
            || self.peak_without_glitches > GLITCH_LEVEL / 2.0;
        let peak = self.peak_without_glitches.max(if is_really_loud { self.peak } else { 0.0 });
        if peak > 1.0 { LOWERED_PEAK / peak } else { 1.0 }
    }

    fn is_inverted(&self) -> bool {
        self.likeness.correlation() < INVERTED_CORRELATION
    }

    fn needs_correcting(&self) -> bool {
        self.gain() < 1.0 || self.is_inverted()
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let db = -20.0 * self.gain().log10();
        let lowered = format!("The sound went over full scale, and was lowered by {db:.1} dB.");
        let turned = "The two sides cancelled each other, so the right one was turned over.";
        (db > 0.0).then_some(lowered).into_iter().chain(self.is_inverted().then(|| turned.into()))
    }
}

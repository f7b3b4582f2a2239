//! Renders a performance. Deforming, drawing, reading back and encoding overlap.

use super::encode::{Encoder, Format};
use super::output::Pending;
use super::sequence::Sequence;
use super::{FrameRate, Performance, Replay};
use crate::render::{Alpha, Offscreen, Picture};
use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::UVec2;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::time::Instant;

pub(super) const CANCELLED: &str = "cancelled; nothing was written";

pub struct Plan {
    pub output: PathBuf,
    pub size: UVec2,
    pub rate: FrameRate,
    pub from: f64,
    pub to: Option<f64>,
    pub force: bool,
}

impl Plan {
    /// A range keeps to the frames of a whole render, so that it matches one.
    pub(super) fn frames(&self) -> Range<u64> {
        self.rate.frame_from(self.from)..self.to.map_or(u64::MAX, |to| self.rate.frame_from(to))
    }
}

/// Shared between a render and whoever watches it.
#[derive(Default)]
pub struct Progress {
    cancelled: AtomicBool,
    frames_done: AtomicU64,
    /// Zero when unknown.
    frames_expected: AtomicU64,
    first_frame: OnceLock<Instant>,
}

impl Progress {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn fraction(&self) -> f32 {
        match self.frames_expected.load(Relaxed) {
            0 => 0.0,
            expected => (self.frames_done.load(Relaxed) as f32 / expected as f32).min(1.0),
        }
    }

    /// Such as `42%, 31 frames/s, 1:05 left`.
    pub fn summary(&self) -> String {
        let (done, expected) = (self.frames_done.load(Relaxed), self.frames_expected.load(Relaxed));
        let Some(start) = self.first_frame.get().filter(|_| done > 1) else {
            return "Starting".into();
        };
        let speed = (done - 1) as f64 / start.elapsed().as_secs_f64();
        if expected == 0 {
            return format!("{done} frames, {speed:.0} frames/s");
        }
        let left =
            crate::settings::timeline::format_time(expected.saturating_sub(done) as f64 / speed);
        format!("{:.0}%, {speed:.0} frames/s, {left} left", 100.0 * self.fraction())
    }
}

pub struct Report {
    pub frames: u64,
    /// What the user should know about the result.
    pub notes: Vec<String>,
}

/// Where frames go. Dropping one before it is finished leaves nothing behind.
pub(super) trait Sink: Send {
    fn write(&mut self, picture: &Picture) -> Result<()>;
    fn finish(self: Box<Self>, is_cancelled: &dyn Fn() -> bool) -> Result<()>;
}

fn past_the_end(seconds: f64, replay: &Replay) -> anyhow::Error {
    anyhow!("{seconds} s is past the end of the sound, at {:.2} s", replay.seconds_read())
}

/// Replays without drawing, in steps short enough for a cancel to be prompt.
fn skip_to(replay: &mut Replay, seconds: f64, progress: &Progress) -> Result<()> {
    while replay.seconds_read() < seconds - 1.0 && replay.tick()?.is_some() {
        ensure!(!progress.is_cancelled(), CANCELLED);
    }
    match replay.frame_at(seconds)? {
        Some(_) => Ok(()),
        None => Err(past_the_end(seconds, replay)),
    }
}

/// Draws the moment `plan.from`.
pub fn still(performance: &Performance, plan: &Plan, progress: &Progress) -> Result<()> {
    let is_png = Format::of(&plan.output).is_ok_and(|format| format == Format::Png);
    ensure!(is_png, "a still is a PNG file: end the name {} with .png", plan.output.display());
    let output = Pending::new(&plan.output, plan.force)?;
    let mut replay = Replay::new(performance)?;
    skip_to(&mut replay, plan.from, progress)?;
    let frame = replay.frame_at(plan.from)?.context("no frame")?;
    let png = Offscreen::new(plan.size, Alpha::Straight)?.draw(&frame)?.to_png()?;
    std::fs::write(&output.partial, png)
        .with_context(|| format!("cannot write {}", plan.output.display()))?;
    output.commit()
}

pub fn video(mut performance: Performance, plan: &Plan, progress: &Progress) -> Result<Report> {
    let (format, frames) = (Format::of(&plan.output)?, plan.frames());
    format.check(plan)?;
    ensure!(!frames.is_empty(), "--to must lie at least a frame after --from");
    let survey = performance.survey()?;
    performance.source.put_on_disk()?;
    let audio = performance.source.audio_file().context("no sound")?;
    let is_the_input = plan
        .output
        .canonicalize()
        .is_ok_and(|out| audio.canonicalize().is_ok_and(|input| input == out));
    ensure!(!is_the_input, "{} is the input: choose another name", plan.output.display());

    let alpha = survey.is_ever_transparent && format.holds_alpha();
    let sink: Box<dyn Sink> = match format {
        Format::Png => Box::new(Sequence::start(&plan.output, frames.clone(), plan.force)?),
        _ => Box::new(Encoder::start(format, plan, &audio, alpha)?),
    };
    let mut replay = Replay::new(&performance)?;
    skip_to(&mut replay, plan.rate.seconds_at(frames.start), progress)?;
    let end = performance
        .source
        .claimed_seconds()
        .map(|seconds| plan.rate.frame_from(seconds).min(frames.end));
    progress.frames_expected.store(end.unwrap_or(0).saturating_sub(frames.start), Relaxed);
    // Premultiplied colour with its alpha dropped is the picture over black.
    let offscreen = Offscreen::new(
        plan.size,
        if format.holds_alpha() { Alpha::Straight } else { Alpha::Premultiplied },
    )?;
    pump(replay, offscreen, sink, plan, progress)?;

    let mut notes = Vec::new();
    if survey.is_ever_transparent && !alpha {
        notes.push(
            "This format has no alpha, so the background is black. Use .mov, .webm or .png.".into(),
        );
    }
    if survey.lost_seconds > 0.0 {
        notes.push(format!(
            "The take lost {:.2} s of sound while it was recorded.",
            survey.lost_seconds
        ));
    }
    Ok(Report { frames: progress.frames_done.load(Relaxed), notes })
}

fn pump(
    mut replay: Replay,
    mut offscreen: Offscreen,
    mut sink: Box<dyn Sink>,
    plan: &Plan,
    progress: &Progress,
) -> Result<()> {
    let (sender, pictures) = mpsc::sync_channel::<Picture>(2);
    let draw = move || {
        for frame in plan.frames() {
            ensure!(!progress.is_cancelled(), CANCELLED);
            let Some(frame) = replay.frame_at(plan.rate.seconds_at(frame))? else { break };
            if let Some(earlier) = offscreen.submit(&frame)? {
                sender.send(earlier).ok().context("the writer stopped")?;
            }
        }
        while let Some(picture) = offscreen.collect()? {
            sender.send(picture).ok().context("the writer stopped")?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let writer =
            std::thread::Builder::new().name("frame writer".into()).spawn_scoped(scope, || {
                for picture in pictures {
                    sink.write(&picture)?;
                    progress.first_frame.get_or_init(Instant::now);
                    progress.frames_done.fetch_add(1, Relaxed);
                }
                Ok(())
            })?;
        // Calling it by value drops the sender, which ends the writer.
        let drawn = (Box::new(draw) as Box<dyn FnOnce() -> Result<()>>)();
        let Ok(written) = writer.join() else { bail!("the writer failed") };
        written.and(drawn)
    })?;
    sink.finish(&|| progress.is_cancelled())
}

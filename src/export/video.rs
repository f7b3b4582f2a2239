//! Renders a performance. Deforming, drawing, reading back and encoding overlap.

use super::encode::Encoder;
use super::output::{Pending, Sink};
use super::sequence::Sequence;
use super::{Format, Performance, Plan, Progress, Replay};
use crate::render::{Alpha, Offscreen, Picture};
use anyhow::{Context, Result, bail, ensure};
use std::sync::mpsc;

pub struct Report {
    pub frames: u64,
    /// What the user should know about the result.
    pub notes: Vec<String>,
}

/// Replays without drawing, in steps short enough for a cancel to be prompt.
fn skip_to(replay: &mut Replay, seconds: f64, progress: &Progress) -> Result<()> {
    while replay.seconds_read() < seconds - 1.0 && replay.tick()?.is_some() {
        progress.check_is_wanted()?;
    }
    let is_within = replay.frame_at(seconds)?.is_some();
    let end = replay.seconds_read();
    ensure!(is_within, "{seconds} s is past the end of the sound, at {end:.2} s");
    Ok(())
}

/// Draws the moment `plan.from`.
pub fn still(performance: &Performance, plan: &Plan, progress: &Progress) -> Result<()> {
    let is_png = Format::of(&plan.output).is_ok_and(|format| format == Format::Png);
    ensure!(is_png, "a still is a PNG file: end the name {} with .png", plan.output.display());
    let output = Pending::new(&plan.output, plan.force)?;
    let mut replay = Replay::new(performance, &progress.cancel)?;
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
        _ => Box::new(Encoder::start(format, plan, &audio, alpha, &progress.cancel)?),
    };
    let mut replay = Replay::new(&performance, &progress.cancel)?;
    skip_to(&mut replay, plan.rate.seconds_at(frames.start), progress)?;
    let end = performance
        .source
        .claimed_seconds()
        .map(|seconds| plan.rate.frame_from(seconds).min(frames.end));
    progress.expect(end.unwrap_or(0).saturating_sub(frames.start));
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
    Ok(Report { frames: progress.frames_done(), notes })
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
            progress.check_is_wanted()?;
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
                    progress.count_frame();
                }
                Ok(())
            })?;
        // Calling it by value drops the sender, which ends the writer.
        let drawn = (Box::new(draw) as Box<dyn FnOnce() -> Result<()>>)();
        let Ok(written) = writer.join() else { bail!("the writer failed") };
        written.and(drawn)
    })?;
    sink.finish(progress)
}

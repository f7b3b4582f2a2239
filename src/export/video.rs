//! Renders a performance. Deforming, drawing, reading back and encoding overlap.

use super::encode::Encoder;
use super::output::{Pending, Sink};
use super::sequence::Sequence;
use super::soundtrack::Soundtrack;
use super::{Format, Performance, Plan, Progress, Replay, Report};
use crate::render::{Alpha, Offscreen, Picture};
use anyhow::{Context, Result, bail, ensure};
use std::ops::Range;
use std::sync::mpsc;

enum Output {
    Frames(Sequence),
    File(Pending),
}

/// Replays without drawing, in steps short enough for a cancel to be prompt.
fn skip_to(replay: &mut Replay, seconds: f64, progress: &Progress) -> Result<()> {
    while replay.seconds_read() < seconds - 1.0 && replay.tick()? {
        progress.check_is_wanted()?;
    }
    if replay.frame_at(seconds)?.is_some() {
        return Ok(());
    }
    let (end, mut report) = (replay.seconds_read(), Report::default());
    replay.report_breaks(&mut report)?;
    let past = format!("{seconds} s is past the end of the sound, at {end:.2} s");
    bail!([vec![past], report.faults].concat().join(". "))
}

/// Draws the moment `plan.from`.
pub fn still(performance: &Performance, plan: &Plan, progress: &Progress) -> Result<Report> {
    let is_png = Format::of(&plan.output).is_ok_and(|format| format == Format::Png);
    ensure!(is_png, "a still is a PNG file: end the name {} with .png", plan.output.display());
    plan.check_spares(&performance.files, true)?;
    let output = Pending::new(&plan.output, plan.force)?;
    let mut report = Report { frames: 1, ..Report::default() };
    let mut replay = Replay::new(performance, &progress.cancel, &mut report)?;
    replay.add_captions(performance, plan.from..plan.from + 1.0, &progress.cancel)?;
    skip_to(&mut replay, plan.from, progress)?;
    let frame = replay.frame_at(plan.from)?.context("no frame")?;
    let png = Offscreen::new(plan.size, Alpha::Straight)?.draw(frame)?.to_png()?;
    std::fs::write(&output.partial, png)
        .with_context(|| format!("cannot write {}", plan.output.display()))?;
    replay.finish(&mut report)?;
    output.commit()?;
    Ok(report)
}

pub fn video(performance: Performance, plan: &Plan, progress: &Progress) -> Result<Report> {
    let (format, mut frames) = (Format::of(&plan.output)?, plan.frames());
    format.check(plan)?;
    ensure!(!frames.is_empty(), "--to must lie at least a frame after --from");
    plan.check_spares(&performance.files, false)?;
    let survey = performance.survey()?;
    let alpha = survey.is_ever_transparent && format.holds_alpha();
    // A name that is taken is refused before the sound is read.
    let output = match format {
        Format::Png => Output::Frames(Sequence::start(&plan.output, frames.clone(), plan.force)?),
        _ => Output::File(Pending::new(&plan.output, plan.force)?),
    };

    let (cancel, mut report) = (&progress.cancel, Report::default());
    let mut replay = Replay::new(&performance, cancel, &mut report)?;
    replay.add_captions(&performance, plan.from..plan.to.unwrap_or(f64::INFINITY), cancel)?;
    skip_to(&mut replay, plan.rate.seconds_at(frames.start), progress)?;
    let mut seconds = replay.sound().claimed_seconds();
    let mut soundtrack = None;
    if format.encoders().sound.is_some() {
        let written = Soundtrack::write(replay.sound(), plan, cancel, &mut report)?;
        // A file that is still being recorded must not give more picture than sound.
        frames.end = frames.end.min(plan.rate.frame_from(written.end_seconds) + 1);
        (seconds, soundtrack) = (Some(written.end_seconds), Some(written));
    }
    let end = seconds.map_or(0, |seconds| plan.rate.frame_from(seconds).min(frames.end));
    progress.expect(end.saturating_sub(frames.start));
    let mut sink: Box<dyn Sink> = match output {
        Output::Frames(sequence) => Box::new(sequence),
        Output::File(file) => {
            Box::new(Encoder::start(format, plan, file, soundtrack, alpha, cancel)?)
        }
    };
    // Premultiplied colour with its alpha dropped is the picture over black.
    let offscreen = Offscreen::new(
        plan.size,
        if format.holds_alpha() { Alpha::Straight } else { Alpha::Premultiplied },
    )?;
    pump(&mut replay, offscreen, &mut *sink, frames, plan, progress)?;
    replay.finish(&mut report)?;
    sink.finish(progress)?;

    let notes = &mut report.notes;
    if survey.lost_seconds > 0.0 {
        notes.push(format!(
            "The take lost {:.2} s of sound while it was recorded.",
            survey.lost_seconds
        ));
    }
    Ok(Report { frames: progress.frames_done(), ..report })
}

fn pump(
    replay: &mut Replay,
    mut offscreen: Offscreen,
    sink: &mut dyn Sink,
    frames: Range<u64>,
    plan: &Plan,
    progress: &Progress,
) -> Result<()> {
    let (sender, pictures) = mpsc::sync_channel::<Picture>(2);
    let draw = move || {
        for frame in frames {
            progress.check_is_wanted()?;
            let Some(frame) = replay.frame_at(plan.rate.seconds_at(frame))? else { break };
            if let Some(earlier) = offscreen.submit(frame)? {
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
    })
}

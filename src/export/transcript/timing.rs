//! When each word of a cue is said: as the file says, or as the sound shows, or else at an even pace.

use super::fit::{Spoken, fit};
use super::levels::{LevelReader, STEPS_PER_SECOND};
use super::{spelling, words};
use crate::store::captions::script::{ends_clause, ends_sentence};
use crate::store::captions::{Cue, Mark};
use anyhow::Result;
use std::ops::Range;

/// A cue may stay up long after its words. It is heard for this long, and for `SLOWEST` times what
/// they should take.
const SPARE_SECONDS: f64 = 30.0;
const SLOWEST: f64 = 3.0;
/// Nobody says a word in less than this share of what it should take.
const QUICKEST: f64 = 0.25;

pub struct TimedWord {
    /// Its bytes in the text.
    pub span: Range<usize>,
    pub seconds: Range<f64>,
}

/// In order, and within the cue. Cues must come in order.
pub fn time_words(cue: &Cue, levels: &mut LevelReader) -> Result<Vec<TimedWord>> {
    let spans = words::split(&cue.text);
    let spoken = Vec::from_iter(spans.iter().map(|span| {
        let word = &cue.text[span.clone()];
        Spoken {
            sounds: spelling::sounds(word),
            is_punctuated: ends_sentence(word) || ends_clause(word),
        }
    }));
    let length = |word: &Spoken| word.sounds.iter().map(|sound| f64::from(sound.seconds)).sum();
    let lengths = Vec::from_iter(spoken.iter().map(length));
    let is_a_sound =
        cue.text.starts_with(['[', '(']) && cue.text.find([']', ')']) == Some(cue.text.len() - 1);
    let is_speech = !is_a_sound && cue.text.contains(char::is_alphanumeric);

    let mut times = None;
    if trusted_marks(cue).is_empty() && is_speech {
        let longest = SPARE_SECONDS + SLOWEST * lengths.iter().sum::<f64>();
        times = listen(cue, longest, &spoken, levels)?;
    }
    let mut times = times.unwrap_or_else(|| between_marks(cue, &spans, &lengths));
    if let Some(last) = times.last_mut().filter(|_| !is_speech) {
        last.end = cue.end_seconds;
    }
    Ok(spans.into_iter().zip(times).map(|(span, seconds)| TimedWord { span, seconds }).collect())
}

fn listen(
    cue: &Cue,
    longest_seconds: f64,
    words: &[Spoken],
    levels: &mut LevelReader,
) -> Result<Option<Vec<Range<f64>>>> {
    let step_at = |seconds: f64| (seconds * STEPS_PER_SECOND as f64).round() as usize;
    let first = step_at(cue.start_seconds);
    let heard =
        levels.measure(first..step_at(cue.end_seconds.min(cue.start_seconds + longest_seconds)))?;
    let seconds_at = |step: usize| {
        ((first + step) as f64 / STEPS_PER_SECOND as f64).clamp(cue.start_seconds, cue.end_seconds)
    };
    let in_seconds = |steps: Range<usize>| seconds_at(steps.start)..seconds_at(steps.end);
    Ok(fit(words, &heard).map(|steps| steps.into_iter().map(in_seconds).collect()))
}

/// Some tools give all words one time, or times that belong to another cut of the sound.
fn trusted_marks(cue: &Cue) -> &[Mark] {
    let is_trusted = match &cue.marks[..] {
        [first, .., last] => {
            first.start_seconds.max(cue.start_seconds) < last.start_seconds.min(cue.end_seconds)
        }
        _ => true,
    };
    if is_trusted { &cue.marks } else { &[] }
}

/// Words that have no time of their own share the time up to the next that has.
fn between_marks(cue: &Cue, spans: &[Range<usize>], lengths: &[f64]) -> Vec<Range<f64>> {
    let mut rest = trusted_marks(cue);
    // Time beyond a slow pace is silence after the words, unless the file says when they end.
    let slowest = if rest.is_empty() { SLOWEST } else { SLOWEST / 2.0 };
    let marks = Vec::from_iter(spans.iter().map(|span| {
        rest.split_off(..rest.partition_point(|mark| mark.at < span.end)).unwrap_or_default()
    }));
    let start_of = |word: usize| Some(marks.get(word)?.first()?.start_seconds);
    let mut times = Vec::with_capacity(spans.len());
    for run in marks.chunk_by(|_, next| next.is_empty()) {
        let (first, after) = (times.len(), times.len() + run.len());
        let mut now = start_of(first).unwrap_or(cue.start_seconds);
        let usual: f64 = lengths[first..after].iter().sum();
        let own_end = run[0].last().and_then(|mark| mark.end_seconds).filter(|_| run.len() == 1);
        let end = own_end.unwrap_or(now + slowest * usual);
        let slowness = (end.min(start_of(after).unwrap_or(cue.end_seconds)) - now) / usual;
        for length in &lengths[first..after] {
            let start = now;
            now += slowness.max(0.0) * length;
            times.push(start..now);
        }
    }
    keep_apart(&mut times, lengths, cue);
    times
}

/// Gives each word some time within the cue, though its marks be out of order, or the cue have
/// given way to another.
fn keep_apart(times: &mut [Range<f64>], lengths: &[f64], cue: &Cue) {
    let least = QUICKEST.min((cue.end_seconds - cue.start_seconds) / lengths.iter().sum::<f64>());
    let mut earliest = cue.start_seconds;
    for (time, length) in times.iter_mut().zip(lengths) {
        time.start = time.start.max(earliest);
        earliest = time.start + least * length;
        time.end = time.end.max(earliest);
    }
    let mut latest = cue.end_seconds;
    for (time, length) in times.iter_mut().zip(lengths).rev() {
        time.start = time.start.min(latest - least * length).max(cue.start_seconds);
        time.end = time.end.min(latest);
        latest = time.start;
    }
}

//! Turns captions into timed phrases, and tells who has the floor in a mixed recording.

mod fit;
mod floor;
mod levels;
mod phrasing;
mod spelling;
mod timing;
mod traits;
mod words;

pub use floor::Floor;

use super::mix::Mix;
use crate::media::Cancel;
use crate::show::Phrase;
use crate::store::captions::{Captions, Cue, script};
use crate::store::timeline::format_time;
use crate::tap::StereoFrame;
use anyhow::{Result, bail};
use levels::LevelReader;
use phrasing::Passage;
use std::ops::Range;

/// How long a phrase stays after its last word, unless another comes.
const HOLD_SECONDS: f64 = 0.8;
/// No phrase runs on from one cue into the next across a gap this long.
const GAP_SECONDS: f64 = 0.5;
/// Nor once its passage is this long, which bounds the sound that one phrase depends on.
const PASSAGE_SECONDS: f64 = 20.0;

/// The phrases that show within `seconds`, in order. `caption_names` holds, for each speaker of the
/// show, the name by which the captions would know them.
pub fn phrases(
    captions: &Captions,
    caption_names: &[String],
    sound: &Mix,
    seconds: Range<f64>,
    cancel: &Cancel,
) -> Result<Vec<Phrase>> {
    // Video editors count from one hour, and may write their captions so.
    if let (Some(first), Some(length)) = (captions.cues.first(), sound.claimed_seconds())
        && first.start_seconds >= length.max(3600.0)
    {
        bail!(
            "{} starts at {}, after the sound has ended: save the captions with times from zero",
            captions.file.display(),
            format_time(first.start_seconds)
        );
    }
    let mut samples = None;
    phrases_of_samples(captions, caption_names, seconds, &mut |frames| {
        cancel.check()?;
        match &mut samples {
            Some(samples) => samples,
            None => samples.insert(sound.samples(cancel)?),
        }
        .read(frames)
    })
}

/// `read` gives the sound from its start at 48 kHz, and fewer frames than fit once it has ended. It
/// is called only for cues without word times.
pub fn phrases_of_samples(
    captions: &Captions,
    caption_names: &[String],
    seconds: Range<f64>,
    read: &mut dyn FnMut(&mut [StereoFrame]) -> Result<usize>,
) -> Result<Vec<Phrase>> {
    let in_show = Vec::from_iter(captions.speakers.iter().map(|name| {
        caption_names.iter().position(|known| known.trim().to_lowercase() == name.to_lowercase())
    }));
    let mut levels = LevelReader::new(read);
    let mut phrases = Vec::<Phrase>::new();
    // A passage just past the range still tells when the last phrase within it gives way.
    let mut needed_until = seconds.end;
    for cues in passages(&captions.cues) {
        let (start, end) = (cues[0].start_seconds, cues[cues.len() - 1].end_seconds);
        if start >= needed_until {
            break;
        }
        if end + HOLD_SECONDS <= seconds.start {
            continue;
        }
        if start < seconds.end {
            needed_until = needed_until.max(end + HOLD_SECONDS);
        }
        let mut passage = Passage::default();
        for cue in cues {
            passage.push(cue, timing::time_words(cue, &mut levels)?);
        }
        phrases.extend(passage.phrases(cues[0].speaker.and_then(|speaker| in_show[speaker])));
    }
    let mut next_start = f64::INFINITY;
    for phrase in phrases.iter_mut().rev() {
        phrase.end_seconds = (phrase.end_seconds + HOLD_SECONDS).min(next_start);
        next_start = phrase.start_seconds;
    }
    phrases.retain(|phrase| {
        phrase.start_seconds.max(seconds.start) < phrase.end_seconds.min(seconds.end)
    });
    Ok(phrases)
}

/// Runs of cues within which phrases are cut anew. They depend on the file alone, so any range of
/// an episode gets the same phrases as the whole.
fn passages(mut cues: &[Cue]) -> impl Iterator<Item = &[Cue]> {
    std::iter::from_fn(move || {
        let start = cues.first()?.start_seconds;
        let runs_on = |[cue, next]: &&[Cue; 2]| {
            cue.speaker == next.speaker
                && !next.opens_turn
                && !script::ends_sentence(&cue.text)
                && next.start_seconds - cue.end_seconds < GAP_SECONDS
                && next.start_seconds - start < PASSAGE_SECONDS
        };
        cues.split_off(..1 + cues.array_windows().take_while(runs_on).count())
    })
}

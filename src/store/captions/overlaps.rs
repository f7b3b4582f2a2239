//! One caption shows at a time, so cues that overlap must take turns. No text is dropped.

use super::Cue;
use super::cue::seconds_to_say;
use super::script::ends_sentence;
use std::collections::BTreeMap;

/// A cue that goes on for this long after another has ended was interrupted by it.
const RESUMES_SECONDS: f64 = 0.7;
/// The share of its easy time that a cue keeps when the next one crowds it.
const HURRIED: f64 = 0.5;

/// By start, and then by place in the file. The bits of numbers from zero up sort as the numbers do.
type Waiting = BTreeMap<(u64, usize), Cue>;

pub fn resolve(cues: Vec<Cue>) -> Vec<Cue> {
    let keyed = |(place, cue): (usize, Cue)| ((cue.start_seconds.to_bits(), place), cue);
    let mut waiting = Waiting::from_iter(cues.into_iter().enumerate().map(keyed));
    let (mut resolved, mut free_from) = (Vec::new(), 0.0);
    // Each cue may interrupt another. Without a bound, so could each piece of one, and its pieces.
    let mut interruptions_left = waiting.len();
    while let Some(((_, place), mut cue)) = waiting.pop_first() {
        cue.start_seconds = cue.start_seconds.max(free_from);
        let next = waiting.first_key_value().map(|(_, next)| next.start_seconds..next.end_seconds);
        if cue.end_seconds <= cue.start_seconds {
            cue.end_seconds = cue.start_seconds + seconds_to_say(&cue.text);
        } else if let Some(next) = &next
            && next.end.max(next.start) + RESUMES_SECONDS < cue.end_seconds
            && interruptions_left > 0
            && let Some(at) = word_due_at(&cue, next.start)
        {
            let rest = cue.split_off(at, next.end.max(next.start).max(cue.start_seconds).next_up());
            waiting.extend([keyed((place, rest))]);
            interruptions_left -= 1;
        }
        if let Some(next) = next.filter(|next| next.start < cue.end_seconds) {
            let half = (cue.end_seconds.max(next.end) - cue.start_seconds) / 2.0;
            let least = half.min(HURRIED * seconds_to_say(&cue.text));
            cue.end_seconds = next.start.max(cue.start_seconds + least).min(cue.end_seconds);
        }
        free_from = cue.end_seconds;
        resolved.push(cue);
    }
    resolved
}

/// The byte of the word that is said at about this time, unless that is the first.
fn word_due_at(cue: &Cue, seconds: f64) -> Option<usize> {
    const SENTENCE_PULL_BYTES: usize = 12;
    let share = (seconds - cue.start_seconds) / (cue.end_seconds - cue.start_seconds);
    let marked = cue.marks.iter().find(|mark| mark.start_seconds >= seconds).map(|mark| mark.at);
    let due = marked.unwrap_or((share * cue.text.len() as f64) as usize);
    let breaks = cue.text.match_indices([' ', '，', '。', '、']).map(|(at, gap)| at + gap.len());
    let pull = |at: usize| ends_sentence(&cue.text[..at]) && marked.is_none();
    breaks
        .filter(|&at| at < cue.text.len() && !cue.text[at..].starts_with(' '))
        .min_by_key(|&at| at.abs_diff(due) + if pull(at) { 0 } else { SENTENCE_PULL_BYTES })
}

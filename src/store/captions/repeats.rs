//! Some files repeat text to animate it. Each word should show once.

use super::Mark;
use super::draft::{Draft, Line};

/// Cues this close follow each other without a break.
const TOUCHING_SECONDS: f64 = 0.05;
const MOST_ROLLING_LINES: usize = 4;

/// `drafts` are in order.
pub fn remove(mut drafts: Vec<Draft>) -> Vec<Draft> {
    drafts.retain(|draft| !draft.lines.is_empty());
    drafts.dedup_by(|next, kept| is_copy(kept, next) || follow_underline(kept, next));
    unroll(&mut drafts);
    drafts
}

fn have_same_text(first: &[Line], second: &[Line]) -> bool {
    first.iter().map(|line| &line.text).eq(second.iter().map(|line| &line.text))
}

fn touch(first: &Draft, second: &Draft) -> bool {
    second.start_seconds <= first.end_seconds + TOUCHING_SECONDS
}

fn is_copy(kept: &Draft, next: &Draft) -> bool {
    kept.start_seconds == next.start_seconds
        && kept.end_seconds == next.end_seconds
        && kept.lines[0].speaker == next.lines[0].speaker
        && have_same_text(&kept.lines, &next.lines)
}

/// With `--highlight_words`, Whisper writes a cue again for each word, and underlines that word.
fn follow_underline(kept: &mut Draft, next: &Draft) -> bool {
    let is_underlined = |draft: &Draft| draft.lines.iter().any(|line| line.underlined.is_some());
    let follows = (is_underlined(kept) || is_underlined(next))
        && touch(kept, next)
        && have_same_text(&kept.lines, &next.lines);
    if follows {
        for (line, again) in kept.lines.iter_mut().zip(&next.lines) {
            let mark = |at, start_seconds, end| Mark { at, start_seconds, end_seconds: Some(end) };
            let own = line.underlined.filter(|_| line.marks.is_empty());
            line.marks.extend(own.map(|at| mark(at, kept.start_seconds, kept.end_seconds)));
            let is_onward = |at: &usize| line.marks.last().is_none_or(|last| last.at < *at);
            let onward = again.underlined.filter(is_onward);
            line.marks.extend(onward.map(|at| mark(at, next.start_seconds, next.end_seconds)));
        }
        kept.end_seconds = next.end_seconds;
    }
    follows
}

/// In YouTube's and television's rolling captions, a cue starts with the last lines of the one before.
fn unroll(drafts: &mut [Draft]) {
    let repeated_lines = |[before, draft]: &[Draft; 2]| {
        let most = before.lines.len().min(draft.lines.len()).min(MOST_ROLLING_LINES);
        let is_repeat = |&count: &usize| {
            have_same_text(&before.lines[before.lines.len() - count..], &draft.lines[..count])
        };
        (1..=most).rev().find(is_repeat).filter(|_| touch(before, draft)).unwrap_or(0)
    };
    let repeats = Vec::from_iter(drafts.array_windows().map(repeated_lines));
    let repeating = || drafts.array_windows().zip(&repeats).filter(|(_, count)| **count > 0);
    // A whole cue that comes again and stays to be read was said again.
    let rolling = repeating().filter(|([_, draft], count)| {
        **count < draft.lines.len() || draft.end_seconds - draft.start_seconds < TOUCHING_SECONDS
    });
    // YouTube times a line's words only when it first shows.
    let loses_times = repeating().any(|([before, draft], _)| {
        before.lines.iter().any(|line| !line.marks.is_empty()) && draft.lines[0].marks.is_empty()
    });
    if loses_times || 3 * rolling.count() >= drafts.len() {
        for (draft, count) in drafts.iter_mut().skip(1).zip(repeats) {
            draft.lines.drain(..count);
        }
    }
}

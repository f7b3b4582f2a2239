//! Gives each cue one speaker. A cue in which several speak becomes several.

use super::cue::seconds_to_say;
use super::draft::Draft;
use super::{Cue, Mark, script};
use std::collections::HashMap;

/// `drafts` are in order. Returns the names, and the cues that count into them.
pub fn assign(drafts: Vec<Draft>) -> (Vec<String>, Vec<Cue>) {
    let (mut names, mut indices, mut cues) = (Vec::new(), HashMap::new(), Vec::<Cue>::new());
    let (mut name, mut speaker, mut opens_turn) = (None, None, false);
    for Draft { start_seconds, end_seconds, lines } in drafts {
        let first = cues.len();
        for line in lines {
            name = line.speaker.or(name);
            opens_turn |= line.opens_turn;
            if line.text.is_empty() {
                continue;
            }
            if let Some(name) = name.take() {
                let index = *indices.entry(name.to_lowercase()).or_insert(names.len());
                names.extend((index == names.len()).then_some(name));
                opens_turn |= speaker.replace(index) != Some(index);
            }
            if opens_turn || cues.len() == first {
                cues.push(Cue {
                    start_seconds,
                    end_seconds,
                    speaker,
                    opens_turn,
                    ..Cue::default()
                });
                opens_turn = false;
            }
            let last = cues.len() - 1;
            let offset = script::append(&mut cues[last].text, &line.text);
            let marks = line.marks.into_iter().map(|mark| Mark { at: offset + mark.at, ..mark });
            cues[last].marks.extend(marks);
        }
        share_time(&mut cues[first..]);
    }
    (names, cues)
}

/// The parts of one cue follow each other, by their word times or else by their lengths.
fn share_time(parts: &mut [Cue]) {
    let mut left: f64 = parts.iter().map(|part| seconds_to_say(&part.text)).sum();
    for index in 1..parts.len() {
        let Cue { start_seconds: start, end_seconds: end, ref text, .. } = parts[index - 1];
        let own = seconds_to_say(text);
        let marked = parts[index].marks.first().filter(|mark| mark.at == 0);
        let change = marked.map_or(start + (end - start) * own / left, |mark| mark.start_seconds);
        let change = change.min(end).max(start);
        (parts[index - 1].end_seconds, parts[index].start_seconds) = (change, change);
        left -= own;
    }
}

//! Cuts a passage into short phrases. Of all ways to cut it, the one with the least cost is taken.

use super::timing::TimedWord;
use super::words::{PHRASE_WIDTH, width};
use crate::show::{Phrase, Word};
use crate::store::captions::Cue;
use crate::store::captions::script::{self, ends_clause, ends_sentence};

const MOST_WORDS: usize = 7;
/// No phrase waits on screen through a silence this long.
const SILENCE_SECONDS: f64 = 1.0;

// Costs, against 1 for a cut between two ordinary words.
const PHRASE_COST: f64 = 0.6;
/// For a phrase of no width. It falls with the square, which favours even lengths.
const SHORTNESS_COST: f64 = 1.5;
const ORPHAN_COST: f64 = 2.0;
const RUN_ON_COST: f64 = 2.5;

/// English words that lean on the next, and should not end a phrase.
const LEANING: &str = "a an the of to in on at for with by from and or but my your our their his i \
    mr. mrs. ms. dr.";

#[derive(Default)]
pub struct Passage {
    text: String,
    words: Vec<Entry>,
}

struct Entry {
    timed: TimedWord,
    width: usize,
    follows_space: bool,
    /// The file starts a cue or a timed word here.
    is_boundary: bool,
}

impl Passage {
    pub fn push(&mut self, cue: &Cue, words: Vec<TimedWord>) {
        let offset = script::append(&mut self.text, &cue.text);
        for TimedWord { span, seconds } in words {
            let is_marked = cue.marks.binary_search_by_key(&span.start, |mark| mark.at).is_ok();
            let follows_space = self.text[..offset + span.start].ends_with(' ');
            self.words.push(Entry {
                width: width(&cue.text[span.clone()]),
                follows_space,
                is_boundary: span.start == 0 || is_marked && !follows_space,
                timed: TimedWord { span: offset + span.start..offset + span.end, seconds },
            });
        }
    }

    /// Each ends with its last word.
    pub fn phrases(&self, speaker: Option<usize>) -> Vec<Phrase> {
        let count = self.words.len();
        let joints = Vec::from_iter((0..=count).map(|word| self.joint_before(word)));
        // For the words before each index: their least cost, and where their last phrase starts.
        let (mut costs, mut starts) = (vec![f64::INFINITY; count + 1], vec![0; count + 1]);
        costs[0] = 0.0;
        for start in 0..count {
            let (mut width, mut spaces, mut inner_cost) = (0, 0, 0.0);
            for end in start + 1..=count {
                let word = &self.words[end - 1];
                width += word.width;
                if end > start + 1 {
                    spaces += usize::from(word.follows_space);
                    inner_cost += joints[end - 1].kept_cost;
                    if width + spaces > PHRASE_WIDTH || spaces >= MOST_WORDS {
                        break;
                    }
                }
                let shortness = 1.0 - (width + spaces) as f64 / PHRASE_WIDTH as f64;
                let is_whole = joints[start].ends_sentence && joints[end].ends_sentence;
                let is_orphan = !is_whole && (end == start + 1 || width + spaces < 7);
                let cost = costs[start]
                    + PHRASE_COST
                    + SHORTNESS_COST * shortness * shortness
                    + if is_orphan { ORPHAN_COST } else { 0.0 }
                    + inner_cost
                    + joints[end].cut_cost;
                if cost < costs[end] {
                    (costs[end], starts[end]) = (cost, start);
                }
            }
        }
        let cuts = std::iter::successors(Some(count), |&end| (end > 0).then(|| starts[end]));
        let cuts = Vec::from_iter(cuts);
        cuts.array_windows()
            .rev()
            .map(|&[end, start]| self.phrase(&self.words[start..end], speaker))
            .collect()
    }

    fn joint_before(&self, index: usize) -> Joint {
        let (Some(before), Some(after)) = (self.words[..index].last(), self.words.get(index))
        else {
            return Joint { cut_cost: 0.0, kept_cost: 0.0, ends_sentence: true };
        };
        let [word, next] = [before, after].map(|entry| &self.text[entry.timed.span.clone()]);
        let pause = after.timed.seconds.start - before.timed.seconds.end;
        let ends_sentence = ends_sentence(word) && !next.starts_with(char::is_lowercase);
        let is_hiragana = |letter| ('ぁ'..='ゖ').contains(&letter);
        let is_katakana = |letter| ('ァ'..='ー').contains(&letter);
        let by_text = match () {
            _ if ends_sentence => 0.0,
            _ if ends_clause(word) => 0.1,
            _ if LEANING.split(' ').any(|leaning| leaning.eq_ignore_ascii_case(word)) => 1.6,
            _ if after.follows_space && after.is_boundary => 0.6,
            _ if after.follows_space => 1.0,
            // Japanese words end in hiragana far more often than they start with it.
            _ if word.ends_with(is_hiragana) && !next.starts_with(is_hiragana) => 0.8,
            _ if word.ends_with(is_katakana) && next.starts_with(is_katakana) => 4.0,
            _ if after.is_boundary => 2.0,
            _ => 3.0,
        };
        let kept_cost = match () {
            _ if pause >= SILENCE_SECONDS => f64::INFINITY,
            _ if ends_sentence => RUN_ON_COST + 2.0 * pause,
            _ => 2.0 * pause,
        };
        Joint { cut_cost: by_text * (1.0 - 3.0 * pause).max(0.2), kept_cost, ends_sentence }
    }

    fn phrase(&self, words: &[Entry], speaker: Option<usize>) -> Phrase {
        let (first, last) = (&words[0].timed, &words[words.len() - 1].timed);
        let offset = first.span.start;
        let word = |Entry { timed, .. }: &Entry| Word {
            span: timed.span.start - offset..timed.span.end - offset,
            start_seconds: timed.seconds.start,
        };
        Phrase {
            text: self.text[offset..last.span.end].to_owned(),
            words: words.iter().map(word).collect(),
            start_seconds: first.seconds.start,
            end_seconds: last.seconds.end,
            speaker,
        }
    }
}

/// The place between two words.
struct Joint {
    /// What it costs to end a phrase here.
    cut_cost: f64,
    /// What it costs not to.
    kept_cost: f64,
    ends_sentence: bool,
}

//! Captions as they show: short phrases of timed words.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    /// Plain text, with no markup and no line breaks.
    pub text: String,
    /// In order. There is at least one.
    pub words: Vec<Word>,
    pub start_seconds: f64,
    pub end_seconds: f64,
    /// The index of its speaker in the show, if the captions name one.
    pub speaker: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// Its bytes in the phrase's text.
    pub span: std::ops::Range<usize>,
    pub start_seconds: f64,
}

/// The phrase on screen.
#[derive(Clone)]
pub struct Caption {
    pub phrase: Arc<Phrase>,
    /// The index of the word that is being spoken.
    pub word: usize,
    /// Whose colour it takes.
    pub speaker: usize,
}

/// `phrases` are in order and do not overlap. `talker` stands in for a speaker whom they do not name.
pub fn caption_at(phrases: &[Arc<Phrase>], seconds: f64, talker: usize) -> Option<Caption> {
    let begun = phrases.partition_point(|phrase| phrase.start_seconds <= seconds);
    let phrase = phrases[..begun].last().filter(|phrase| seconds < phrase.end_seconds)?;
    let word = phrase.words.partition_point(|word| word.start_seconds <= seconds).saturating_sub(1);
    Some(Caption { phrase: phrase.clone(), word, speaker: phrase.speaker.unwrap_or(talker) })
}

//! What one person says in one stretch of time.

use super::script::is_ideographic;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cue {
    pub start_seconds: f64,
    pub end_seconds: f64,
    /// An index into the captions' speakers.
    pub speaker: Option<usize>,
    /// The file says that someone else speaks now, though perhaps not who.
    pub opens_turn: bool,
    /// Plain, on one line, and never empty.
    pub text: String,
    /// The times that the file gives for its words, in the order of the text.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// A byte of the text.
    pub at: usize,
    pub start_seconds: f64,
    pub end_seconds: Option<f64>,
}

/// About how long the text takes to say at an easy pace.
pub fn seconds_to_say(text: &str) -> f64 {
    text.chars().map(|letter| if is_ideographic(letter) { 0.18 } else { 0.065 }).sum()
}

impl Cue {
    /// Takes away the text from this byte on, which starts at this time.
    pub(super) fn split_off(&mut self, at: usize, start_seconds: f64) -> Self {
        let marks = self.marks.split_off(self.marks.partition_point(|mark| mark.at < at));
        let rest = Self {
            start_seconds,
            opens_turn: false,
            text: self.text.split_off(at),
            marks: marks.into_iter().map(|mark| Mark { at: mark.at - at, ..mark }).collect(),
            ..*self
        };
        self.text.truncate(self.text.trim_end().len());
        self.text.shrink_to_fit();
        self.marks.shrink_to_fit();
        self.end_seconds = start_seconds;
        rest
    }
}

//! A cue as its file has it, in lines, and the limits that every format keeps.

use super::Mark;
use anyhow::{Result, ensure};

const MAX_CUES: usize = 200_000;
const MAX_LETTERS_IN_CUE: usize = 5000;
const MAX_LETTERS_IN_NAME: usize = 100;
const MAX_HOURS: f64 = 1000.0;

pub struct Draft {
    pub start_seconds: f64,
    pub end_seconds: f64,
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Line {
    /// Plain, with single spaces between its words.
    pub text: String,
    pub marks: Vec<Mark>,
    /// Who speaks from here on.
    pub speaker: Option<String>,
    pub opens_turn: bool,
    /// The byte at which an underline starts. Whisper moves one along to show the spoken word.
    pub underlined: Option<usize>,
}

impl Line {
    /// Leaves only the end of the text, of this length.
    pub fn keep_last(&mut self, bytes: usize) {
        let cut = self.text.len() - bytes;
        self.text.drain(..cut);
        self.marks.iter_mut().for_each(|mark| mark.at = mark.at.saturating_sub(cut));
    }
}

/// Bytes that are not UTF-8 have become replacement characters, and UTF-16 without its mark has zeros.
pub fn check_is_unicode(text: &str) -> Result<()> {
    ensure!(
        !text.contains(['\u{fffd}', '\0']),
        "a letter here is not Unicode: save the file as UTF-8, or correct the letter"
    );
    Ok(())
}

pub fn check_count(cues: usize) -> Result<()> {
    ensure!(cues <= MAX_CUES, "captions hold at most {MAX_CUES} cues");
    Ok(())
}

pub fn check_letters(letters: usize) -> Result<()> {
    ensure!(letters <= MAX_LETTERS_IN_CUE, "a cue holds at most {MAX_LETTERS_IN_CUE} letters");
    Ok(())
}

pub fn check_name(name: &str) -> Result<()> {
    let is_short = name.chars().count() <= MAX_LETTERS_IN_NAME;
    ensure!(is_short, "a name has at most {MAX_LETTERS_IN_NAME} letters");
    Ok(())
}

/// Shifting captions can leave the first ones before zero.
pub fn checked_seconds(seconds: f64) -> Result<f64> {
    ensure!(seconds <= MAX_HOURS * 3600.0, "captions last at most {MAX_HOURS} hours");
    Ok(if seconds > 0.0 { seconds } else { 0.0 })
}

/// `h:mm:ss,ttt`, with a dot or a colon for the comma, and with or without hours and thousandths.
pub fn parse_stamp(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || b":.,".contains(&byte)) {
        return None;
    }
    let plain = match digits.rsplit_once(':') {
        Some((whole, thousandths)) if whole.matches(':').count() == 2 && thousandths.len() == 3 => {
            format!("{whole}.{thousandths}")
        }
        _ => digits.replace(',', "."),
    };
    let seconds = crate::store::timeline::parse_time(&plain).ok()?;
    Some(if digits.len() < text.len() { -seconds } else { seconds })
}

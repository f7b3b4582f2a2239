//! SRT and WebVTT. Files mix the habits of both, so one reader takes either: a line of two times
//! starts a cue, and the text after it belongs to that cue.

use super::draft::{Draft, check_count, check_is_unicode, checked_seconds, parse_stamp};
use super::markup::plain_lines;
use anyhow::{Context, Result, bail};
use std::ops::Range;

/// The first is the right one. Word processors and translators make the others.
const ARROWS: [&str; 6] = ["-->", "-- >", "->", "- >", "–>", "—>"];
/// Each starts a block of WebVTT that is no cue.
const ASIDES: [&str; 4] = ["WEBVTT", "NOTE", "STYLE", "REGION"];

/// The lines since the last line of times.
#[derive(Default)]
struct Block {
    line_number: usize,
    /// There are none before the first cue.
    seconds: Option<Range<f64>>,
    text: String,
    /// Where in `text` the last line starts, which may yet prove to be the next cue's number.
    last_line: usize,
    last_line_follows_blank: bool,
}

pub fn read(text: &str) -> Result<Vec<Draft>> {
    let is_webvtt = text.trim_start().starts_with("WEBVTT");
    let (mut drafts, mut block) = (Vec::new(), Block::default());
    let (mut follows_blank, mut is_aside, mut is_numbered) = (true, false, false);
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (line_number, line) in (1..).zip(lines) {
        let here = || format!("line {line_number}");
        let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        is_aside &= !line.is_empty();
        let starts_aside =
            || line.split([' ', '\t']).next().is_some_and(|word| ASIDES.contains(&word));
        is_aside |= is_webvtt && follows_blank && starts_aside();
        match check_is_unicode(line).and_then(|()| times(line)) {
            Ok(Some(seconds)) => {
                is_numbered |= block.seconds.is_none() && block.ends_in_number();
                block.drop_identifier(follows_blank, is_numbered);
                drafts.extend(block.finish()?);
                check_count(drafts.len() + 1).with_context(here)?;
                block = Block { line_number, seconds: Some(seconds), ..Block::default() };
                is_aside = false;
            }
            _ if is_aside || line.is_empty() => {}
            Ok(None) => block.push(line, follows_blank),
            Err(error) => return Err(error.context(here())),
        }
        follows_blank = line.is_empty();
    }
    // A file that was cut short may end in the next cue's number.
    if is_numbered && block.ends_in_number() && block.last_line > 0 {
        block.drop_identifier(false, false);
    }
    drafts.extend(block.finish()?);
    Ok(drafts)
}

/// `None` for a line of text. What follows the second time places the cue on a screen.
fn times(line: &str) -> Result<Option<Range<f64>>> {
    let is_exact = |stamp: &str| stamp.contains(':') && stamp.contains([',', '.']);
    let Some((start, end)) = ARROWS.iter().find_map(|arrow| line.split_once(arrow)) else {
        let first = line.split(' ').next().unwrap_or_default();
        let is_broken =
            is_exact(first) && first.matches(':').count() > 1 && parse_stamp(first).is_some();
        return if is_broken { refuse_times(line) } else { Ok(None) };
    };
    let [start, end] = [start, end].map(|side| side.trim().replace(": ", ":").replace(", ", ","));
    let start = start.trim_end_matches('-').trim_end();
    let end = end.split_whitespace().next().unwrap_or_default();
    let is_meant = |stamp: &str| {
        let is_clock =
            stamp.contains(':') && stamp.starts_with(|first: char| first.is_ascii_digit());
        is_clock && !stamp.contains(' ') && (line.contains(ARROWS[0]) || is_exact(stamp))
    };
    // A number may share the line with the times.
    let last_word =
        start.rsplit([' ', '\t']).next().filter(|_| start.starts_with(char::is_numeric));
    match (parse_stamp(last_word.unwrap_or(start)), parse_stamp(end)) {
        _ if !is_meant(start) && !is_meant(end) => Ok(None),
        (Some(start), Some(end)) => Ok(Some(checked_seconds(start)?..checked_seconds(end)?)),
        _ => refuse_times(line),
    }
}

fn refuse_times<T>(line: &str) -> Result<T> {
    let line = String::from_iter(line.chars().take(60));
    bail!("cannot read the times in `{line}`: write them as 00:01:02,500 --> 00:01:04,000")
}

impl Block {
    fn push(&mut self, line: &str, follows_blank: bool) {
        self.last_line = self.text.len();
        self.last_line_follows_blank = follows_blank;
        self.text.extend([line, "\n"]);
    }

    fn ends_in_number(&self) -> bool {
        self.text[self.last_line..].trim_end().parse::<i64>().is_ok()
    }

    /// Blank lines tell whether the last line belongs to this cue or names the next. Where they do
    /// not, a number is the next one's if the file's first cue had one.
    fn drop_identifier(&mut self, precedes_blank: bool, is_numbered: bool) {
        let is_identifier = match self.last_line_follows_blank == precedes_blank {
            true => is_numbered && self.ends_in_number(),
            false => self.last_line_follows_blank,
        };
        if is_identifier {
            self.text.truncate(self.last_line);
        }
    }

    fn finish(self) -> Result<Option<Draft>> {
        let Some(seconds) = self.seconds else { return Ok(None) };
        let lines =
            plain_lines(&self.text).with_context(|| format!("line {}", self.line_number))?;
        Ok(Some(Draft { start_seconds: seconds.start, end_seconds: seconds.end, lines }))
    }
}

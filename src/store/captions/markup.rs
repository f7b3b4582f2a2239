//! Turns a cue's marked-up text into plain lines. What only looks like markup, such as `<3`, stays.

use super::draft::{Line, check_letters, check_name, parse_stamp};
use super::{Mark, entities};
use anyhow::Result;
use std::collections::HashSet;

/// These count as tags even if nothing closes them.
const TAGS: &str = "b i u s c v lang ruby rb rt rp font span br p div em strong sub sup small big";
/// What whisper.cpp writes where nothing is said.
const PLACEHOLDERS: [&str; 2] = ["[BLANK_AUDIO]", "[SPEAKER_TURN]"];

struct Tag<'a> {
    name: String,
    closes: bool,
    /// What follows the name and its classes.
    annotation: &'a str,
}

#[derive(Default)]
struct Plain {
    lines: Vec<Line>,
    line: Line,
    letters: usize,
    /// Within ruby text, which spells out how to read the text before it.
    is_hidden: bool,
}

pub fn plain_lines(text: &str) -> Result<Vec<Line>> {
    let closed = HashSet::from_iter(text.split("</").skip(1).map(tag_name));
    let (mut plain, mut rest) = (Plain::default(), text);
    while let Some(letter) = rest.chars().next() {
        rest = if let Some((inside, after)) = enclosed(rest, '<', '>')
            && plain.obey(inside, &closed)?
        {
            after
        } else if let Some((inside, after)) = enclosed(rest, '{', '}')
            && is_override(inside)
        {
            after
        } else if let Some(after) = after_terminal_colour(rest) {
            after
        } else if let Some(after) = PLACEHOLDERS.iter().find_map(|word| rest.strip_prefix(word)) {
            after
        } else {
            let escaped = entities::read(rest).or_else(|| plain.escape(rest));
            let (letter, after) = escaped.unwrap_or((letter, &rest[letter.len_utf8()..]));
            plain.push(letter)?;
            after
        };
    }
    plain.end_line();
    Ok(plain.lines)
}

/// A speaker's name, on one line.
pub fn plain_name(text: &str) -> Result<Option<String>> {
    check_name(text.trim())?;
    let name = Vec::from_iter(plain_lines(text)?.into_iter().map(|line| line.text)).join(" ");
    Ok(Some(name).filter(|name| !name.is_empty()))
}

/// It stops at the next `open`, so that a text full of them is still read once.
fn enclosed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let text = text.strip_prefix(open)?;
    let (inside, after) = text.split_at(text.find([open, close])?);
    Some((inside, after.strip_prefix(close)?))
}

/// ASS's `{\an8}`, MicroDVD's `{y:i}` and SubRip's `{b}`.
fn is_override(inside: &str) -> bool {
    matches!(
        inside.as_bytes(),
        [b'\\', ..]
            | [b'y' | b'Y' | b'c' | b'C', b':', b'!'..=b'~', ..]
            | [b'b' | b'i' | b'u']
            | [b'/', b'b' | b'i' | b'u']
    )
}

/// Text that was copied from a terminal may keep its colours.
fn after_terminal_colour(text: &str) -> Option<&str> {
    let is_code = |letter: char| letter.is_ascii_digit() || letter == ';';
    text.strip_prefix("\u{1b}[")?.trim_start_matches(is_code).strip_prefix('m')
}

fn tag_name(inside: &str) -> String {
    inside.chars().take_while(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

impl<'a> Tag<'a> {
    fn parse(inside: &'a str, closed: &HashSet<String>) -> Option<Self> {
        // Translating by machine leaves `</ i>` and `< i >`.
        let is_padded = inside.starts_with(' ') && !["i", "/i", "/ i"].contains(&inside.trim());
        let (closes, inside) = match inside.trim().strip_prefix('/') {
            Some(inside) => (true, inside.trim()),
            None => (false, inside.trim()),
        };
        let name = tag_name(inside);
        let after_name = &inside[name.len()..];
        let annotation = after_name.split_once(char::is_whitespace).map_or("", |parts| parts.1);
        let is_shaped = name.starts_with(char::is_alphabetic)
            && after_name
                .chars()
                .next()
                .is_none_or(|next| next.is_whitespace() || "./".contains(next));
        let is_known = TAGS.split(' ').any(|tag| tag == name);
        let is_tag = closes
            || closed.contains(&name)
            || inside.ends_with('/')
            || annotation.contains("=\"")
            || is_known && (annotation.is_empty() || annotation.contains('='))
            || ["v", "lang"].contains(&&*name);
        (is_shaped && is_tag && !is_padded).then_some(Self { name, closes, annotation })
    }
}

impl Plain {
    /// False means that what stood between the angle brackets is text.
    fn obey(&mut self, inside: &str, closed: &HashSet<String>) -> Result<bool> {
        if let Some(start_seconds) = parse_stamp(inside).filter(|_| inside.contains(':')) {
            let at = self.line.text.len();
            self.line.marks.pop_if(|mark| mark.at == at);
            self.line.marks.push(Mark { at, start_seconds, end_seconds: None });
            return Ok(true);
        }
        let Some(tag) = Tag::parse(inside, closed) else { return Ok(inside.starts_with("!--")) };
        match (&*tag.name, tag.closes) {
            ("rt" | "rp", closes) => self.is_hidden = !closes,
            ("ruby", _) => self.is_hidden = false,
            ("br" | "p" | "div", _) => self.end_line(),
            ("u", false) => self.line.underlined = Some(self.line.text.len()),
            ("v", false) => {
                self.end_line();
                self.line.speaker = plain_name(tag.annotation)?;
            }
            _ => {}
        }
        Ok(true)
    }

    /// ASS's line break and hard space, unless they are part of a path such as `C:\home`.
    fn escape<'a>(&self, text: &'a str) -> Option<(char, &'a str)> {
        let line_break = text.strip_prefix("\\N").map(|after| ('\n', after));
        let escape = line_break.or(text.strip_prefix("\\h").map(|after| (' ', after)))?;
        let word = self.line.text.rsplit(' ').next()?;
        (!word.contains('\\') && word.get(1..) != Some(":")).then_some(escape)
    }

    fn push(&mut self, letter: char) -> Result<()> {
        let text = &mut self.line.text;
        match letter {
            _ if self.is_hidden => {}
            '\n' => self.end_line(),
            _ if letter.is_whitespace() => {
                if !text.is_empty() && !text.ends_with(' ') {
                    text.push(' ');
                }
            }
            '\u{feff}' | '\u{ad}' => {}
            _ if letter.is_control() => {}
            _ => {
                text.push(letter);
                self.letters += 1;
            }
        }
        check_letters(self.letters)
    }

    /// The speaker and the time of a line with no text pass to the next.
    fn end_line(&mut self) {
        if !self.line.text.is_empty() {
            let mut line = std::mem::take(&mut self.line);
            line.text.truncate(line.text.trim_end().len());
            let after_text = line.marks.partition_point(|mark| mark.at < line.text.len());
            self.line.marks.extend(
                line.marks.drain(after_text..).next_back().map(|mark| Mark { at: 0, ..mark }),
            );
            self.lines.push(line);
        }
    }
}

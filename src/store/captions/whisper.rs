//! The JSON of openai-whisper, its API, whisper.cpp and WhisperX.

use super::Mark;
use super::draft::{Draft, Line, check_count, check_is_unicode, check_letters, checked_seconds};
use super::markup::{plain_lines, plain_name};
use super::script::{ends_sentence, is_unspaced};
use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error as _, SeqAccess, Visitor};
use serde_json::Value;

/// How far past the last word the next is looked for, in bytes. Punctuation and lost words lie between.
const REACH: usize = 48;
/// Words that come without segments are cut into cues of about this many bytes at most.
const LOOSE_CUE_BYTES: usize = 400;

#[derive(Deserialize)]
struct Transcript {
    #[serde(default)]
    segments: Segments,
    /// whisper.cpp's name for them.
    #[serde(default)]
    transcription: Segments,
    /// The API lists the words apart from the segments.
    words: Option<Vec<Word>>,
    text: Option<String>,
}

#[derive(Default)]
struct Segments(Vec<Segment>);

#[derive(Deserialize)]
#[serde(try_from = "SegmentFields")]
struct Segment {
    draft: Draft,
    /// It is one word or less, with no space before it.
    is_fragment: bool,
}

#[derive(Deserialize)]
struct SegmentFields {
    start: Option<Seconds>,
    end: Option<Seconds>,
    offsets: Option<Milliseconds>,
    text: Text,
    speaker: Option<Value>,
    words: Option<Vec<Word>>,
    tokens: Option<Vec<Token>>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Text {
    lines: Vec<Line>,
    is_fragment: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Seconds(f64);

#[derive(Clone, Copy, Deserialize)]
struct Milliseconds {
    from: f64,
    to: f64,
}

/// WhisperX gives no times for a word that it could not align, such as a number.
#[derive(Deserialize)]
struct Word {
    #[serde(alias = "text")]
    word: String,
    start: Option<Seconds>,
    end: Option<Seconds>,
    speaker: Option<Value>,
}

/// Only whisper.cpp's tokens have times. The others' are numbers.
#[derive(Deserialize)]
#[serde(untagged)]
enum Token {
    Timed { text: String, offsets: Milliseconds },
    Other(serde::de::IgnoredAny),
}

pub fn is_json(text: &str) -> bool {
    let mut start = text.chars().filter(|letter| !letter.is_whitespace());
    matches!(
        [start.next(), start.next()],
        [Some('{'), Some('"' | '}') | None] | [Some('['), Some('{')]
    )
}

pub fn read(text: &str) -> Result<Vec<Draft>> {
    let text = with_nulls(text);
    if text.trim_start().starts_with('[') {
        return Ok(from_json::<Segments>(&text)?.into_drafts());
    }
    let Transcript { segments, transcription, words, text: whole } = from_json(&text)?;
    let mut drafts = segments.into_drafts();
    drafts.extend(transcription.join_fragments());
    let mut words = &words.unwrap_or_default()[..];
    if drafts.is_empty() {
        let line = || text.split("\"words\"").next().map_or(1, |before| before.split('\n').count());
        return of_loose_words(whole.as_deref().unwrap_or_default(), words)
            .with_context(|| format!("line {}", line()));
    }
    for draft in &mut drafts {
        let is_due = |word: &&Word| word.middle().is_none_or(|time| time <= draft.end_seconds);
        let own;
        (own, words) = words.split_at(words.iter().take_while(is_due).count());
        mark_words(&mut draft.lines, own);
    }
    Ok(drafts)
}

/// Python writes `NaN` and `Infinity`, which JSON does not have.
fn with_nulls(text: &str) -> String {
    let (mut json, mut is_string) = (String::with_capacity(text.len()), false);
    for piece in text.split_inclusive('"') {
        if !is_string && piece.contains(['N', 'I']) {
            let to_null = |piece: String, word| piece.replace(word, "null");
            json += &["NaN", "-Infinity", "Infinity"].into_iter().fold(piece.to_owned(), to_null);
        } else {
            json += piece;
        }
        let backslashes = piece.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        is_string ^= backslashes % 2 == 0;
    }
    json
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let said = error.to_string();
        let cause = said.rsplit_once(" at line ").map_or(&*said, |parts| parts.0);
        anyhow!("line {}, column {}: {cause:.200}", error.line(), error.column())
    })
}

/// Finds each word in the text, which alone has all the spaces and punctuation.
fn mark_words(lines: &mut [Line], mut words: &[Word]) {
    let last = lines.len().saturating_sub(1);
    for (index, line) in lines.iter_mut().enumerate() {
        let mut from = 0;
        while (from < line.text.len() || index == last)
            && let Some(word) = words.split_off_first()
        {
            let Some(at) = word.find_in(&line.text, from) else { continue };
            from = at + word.word.trim().len();
            line.marks.extend(word.mark(at));
        }
    }
}

/// Asked for words alone, the API gives one text with no segments.
fn of_loose_words(text: &str, words: &[Word]) -> Result<Vec<Draft>> {
    let mut drafts = Vec::new();
    let mut add = |text: &str, words: &[Word]| {
        let mut marks = words.iter().filter_map(|word| word.mark(0));
        let Some(first) = marks.next() else { return Ok(()) };
        let last = marks.next_back().unwrap_or(first);
        check_is_unicode(text)?;
        let mut lines = plain_lines(text)?;
        mark_words(&mut lines, words);
        let end_seconds = last.end_seconds.unwrap_or(last.start_seconds);
        drafts.push(Draft { start_seconds: first.start_seconds, end_seconds, lines });
        check_count(drafts.len())
    };
    let (mut cue_start, mut first_word, mut from) = (0, 0, 0);
    for (index, word) in words.iter().enumerate() {
        let Some(at) = word.find_in(text, from) else { continue };
        let so_far = &text[cue_start..at];
        let can_cut = so_far.ends_with(' ') || so_far.ends_with(is_unspaced);
        if can_cut
            && word.start.is_some()
            && (ends_sentence(so_far) || so_far.len() > LOOSE_CUE_BYTES)
        {
            add(so_far, &words[first_word..index])?;
            (cue_start, first_word) = (at, index);
        }
        from = at + word.word.trim().len();
        check_letters((from - cue_start) / 4)?;
    }
    add(&text[cue_start..], &words[first_word..])?;
    Ok(drafts)
}

impl Word {
    fn find_in(&self, text: &str, from: usize) -> Option<usize> {
        let word = Some(self.word.trim()).filter(|word| !word.is_empty())?;
        let reach = text.floor_char_boundary(from + REACH + word.len());
        Some(from + text[from..reach].find(word)?)
    }

    fn mark(&self, at: usize) -> Option<Mark> {
        Some(Mark { at, start_seconds: self.start?.0, end_seconds: self.end.map(|end| end.0) })
    }

    fn middle(&self) -> Option<f64> {
        Some(self.start?.0.midpoint(self.end?.0))
    }
}

impl Segments {
    fn into_drafts(self) -> Vec<Draft> {
        self.0.into_iter().map(|segment| segment.draft).collect()
    }

    /// Told to keep its segments short, whisper.cpp cuts within words.
    fn join_fragments(self) -> Vec<Draft> {
        let has_spaces = self.0.iter().any(|segment| !segment.is_fragment);
        let mut drafts = Vec::<Draft>::new();
        for Segment { draft, is_fragment } in self.0 {
            if let Some(before) = drafts.last_mut()
                && let (Some(line), [fragment]) = (before.lines.last_mut(), &draft.lines[..])
                && has_spaces
                && is_fragment
                && draft.start_seconds <= before.end_seconds
                && line.text.len() + fragment.text.len() < REACH
            {
                line.text.push_str(&fragment.text);
                before.end_seconds = draft.end_seconds;
            } else {
                drafts.push(draft);
            }
        }
        drafts
    }
}

/// Counts while it reads, so that too many are refused at once.
impl<'de> Deserialize<'de> for Segments {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Segments {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of segments")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(segment) = list.next_element()? {
            self.0.push(segment);
            check_count(self.0.len()).map_err(A::Error::custom)?;
        }
        Ok(self)
    }
}

impl TryFrom<f64> for Seconds {
    type Error = Error;

    fn try_from(seconds: f64) -> Result<Self> {
        checked_seconds(seconds).map(Self)
    }
}

impl TryFrom<String> for Text {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        check_is_unicode(&text)?;
        let is_fragment = !text.contains(' ') && !text.starts_with(is_unspaced);
        Ok(Self { lines: plain_lines(&text)?, is_fragment })
    }
}

impl Milliseconds {
    fn seconds(self) -> Result<[Option<Seconds>; 2]> {
        Ok([Some((self.from / 1000.0).try_into()?), Some((self.to / 1000.0).try_into()?)])
    }
}

impl TryFrom<SegmentFields> for Segment {
    type Error = Error;

    fn try_from(fields: SegmentFields) -> Result<Self> {
        let Text { mut lines, is_fragment } = fields.text;
        let mut words = fields.words.unwrap_or_default();
        for token in fields.tokens.into_iter().flatten() {
            if let Token::Timed { text, offsets } = token {
                let [start, end] = offsets.seconds()?;
                words.push(Word { word: text, start, end, speaker: None });
            }
        }
        mark_words(&mut lines, &words);
        let speaker = fields.speaker.or_else(|| words.into_iter().find_map(|word| word.speaker));
        if let (Some(line), Some(speaker)) = (lines.first_mut(), speaker) {
            line.speaker = name_of(speaker)?;
        }
        let [start, end] =
            fields.offsets.map_or(Ok([fields.start, fields.end]), Milliseconds::seconds)?;
        ensure!(start.is_some() || lines.is_empty(), "a segment needs a `start`, in seconds");
        let [start_seconds, end_seconds] = [start, end].map(|time| time.map_or(0.0, |time| time.0));
        Ok(Self { draft: Draft { start_seconds, end_seconds, lines }, is_fragment })
    }
}

/// whisper.cpp numbers its speakers, and writes `?` when it cannot tell.
fn name_of(speaker: Value) -> Result<Option<String>> {
    let name = match speaker {
        Value::String(name) if name != "?" => name,
        Value::Number(number) => number.to_string(),
        _ => return Ok(None),
    };
    check_is_unicode(&name)?;
    plain_name(&if name.parse::<u32>().is_ok() { format!("Speaker {name}") } else { name })
}

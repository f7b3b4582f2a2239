//! Cuts text into the pieces that light up: words, or about a syllable where a script has no spaces.

use crate::store::captions::script::{is_ideographic, is_unspaced};
use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

/// The most that a phrase holds, in the widths of Latin letters.
pub const PHRASE_WIDTH: usize = 42;

const OPENERS: &str = "([{«“‘„¿¡「『（【《〈";
/// Small kana, marks that lengthen or repeat, and Thai and Lao vowels that follow their consonant.
const FOLLOWERS: &str = "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮーゝゞヽヾ々ะาำๅๆฯະາຳໆ";
/// Thai and Lao vowels that are written before their consonant.
const LEADERS: &str = "เแโใไເແໂໃໄ";

pub fn width(text: &str) -> usize {
    let is_wide = |first| is_ideographic(first) || ('가'..='힣').contains(&first);
    text.graphemes(true).map(|grapheme| if grapheme.starts_with(is_wide) { 2 } else { 1 }).sum()
}

/// The bytes of each. Punctuation goes with its word, and only spaces lie between them.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut words = Vec::<Range<usize>>::new();
    let (mut word_width, mut has_letter, mut previous) = (0, false, "");
    for (at, grapheme) in text.grapheme_indices(true).filter(|(_, grapheme)| *grapheme != " ") {
        let end = at + grapheme.len();
        let is_spaced = text[..at].ends_with(' ');
        let is_letter = grapheme.starts_with(char::is_alphanumeric);
        let starts_word = if is_spaced {
            // French sets a space before `?`, and a dash stands between two.
            let stands_alone = end == text.len() || text[end..].starts_with(' ');
            is_letter || !stands_alone || OPENERS.contains(grapheme)
        } else if is_letter {
            starts_syllable(previous, grapheme, &text[end..]) || ["—", "…"].contains(&previous)
        } else {
            OPENERS.contains(grapheme) && previous.starts_with(is_unspaced)
        };
        word_width += width(grapheme) + usize::from(is_spaced);
        match words.last_mut() {
            Some(word) if !(starts_word && has_letter) && word_width <= PHRASE_WIDTH => {
                word.end = end
            }
            _ => {
                words.push(at..end);
                (word_width, has_letter) = (width(grapheme), false);
            }
        }
        has_letter |= is_letter;
        previous = grapheme;
    }
    words
}

/// Whether a new piece starts at this letter, though no space comes before it.
fn starts_syllable(previous: &str, letter: &str, after: &str) -> bool {
    let is_among = |list: &'static str| move |letter: char| list.contains(letter);
    if !letter.starts_with(is_unspaced) {
        return previous.starts_with(is_unspaced) && !OPENERS.contains(previous);
    }
    if letter.starts_with(is_among(FOLLOWERS)) || previous.starts_with(is_among(LEADERS)) {
        return false;
    }
    // In Thai and its neighbours, a consonant with no vowel of its own closes the syllable before it.
    let has_vowel = letter.chars().count() > 1 && !letter.ends_with('์')
        || after.starts_with(is_among(FOLLOWERS));
    letter.starts_with(is_ideographic) || letter.starts_with(is_among(LEADERS)) || has_vowel
}

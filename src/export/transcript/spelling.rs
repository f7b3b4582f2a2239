//! Guesses from a word's letters what kinds of sound it has, and how long each lasts. It needs no
//! dictionary and no language: the fit forgives a wrong guess.

use crate::store::captions::script::is_ideographic;
use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Pause,
    Vowel,
    /// m, n
    Hum,
    /// l, r, w
    Glide,
    /// p, t, k
    Stop,
    /// b, d, g, v
    VoicedStop,
    /// s, z, sh
    Hiss,
    /// f, h
    Breath,
    /// Any, in a script whose letters are not listed here.
    Consonant,
}

use Kind::*;

/// Latin, Cyrillic and Greek.
const LETTERS: [(Kind, &str); 7] = [
    (Vowel, "aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüýāăąēėęěīıōőœūůűơưаеёиоуыэюяіїєαεηιουωάέήίόύώ"),
    (Hum, "mnñńňмнμν"),
    (Glide, "lrwłřлрйλρ"),
    (Stop, "ptkqcťпткπτκ"),
    (VoicedStop, "bdgvðďđбдгвβδγ"),
    (Hiss, "szxjçßšžčśźżćşșțсзшжщчцσςζξψ"),
    (Breath, "fhþфхφχθ"),
];

#[derive(Clone, Copy)]
pub struct Sound {
    pub kind: Kind,
    /// At an easy pace.
    pub seconds: f32,
    /// As the last `e` of an English or French word.
    pub may_be_silent: bool,
}

impl Kind {
    fn sound(self) -> Sound {
        let seconds = match self {
            Vowel => 0.08,
            Hum | Glide => 0.06,
            VoicedStop => 0.055,
            Hiss => 0.105,
            Pause | Stop | Breath | Consonant => 0.08,
        };
        Sound { kind: self, seconds, may_be_silent: false }
    }
}

/// There is at least one that must be heard.
pub fn sounds(word: &str) -> Vec<Sound> {
    let letters =
        word.graphemes(true).filter_map(|grapheme| grapheme.chars().next()?.to_lowercase().next());
    let letters = Vec::from_iter(
        letters.filter(|letter| letter.is_alphanumeric() || "%$€£&".contains(*letter)),
    );
    let is_spelled_out = word.chars().filter(char::is_ascii_uppercase).count() > 1
        && letters.iter().all(|&letter| kind_of(letter).is_some_and(|kind| kind != Vowel));
    let mut sounds = Vec::<Sound>::new();
    for (index, &letter) in letters.iter().enumerate() {
        let (before, after) = (&letters[..index], &letters[index + 1..]);
        let kinds: &[Kind] = match (before, letter, after) {
            _ if is_spelled_out => &[Consonant, Vowel, Vowel],
            (_, 'ь' | 'ъ', _) | ([.., 's' | 'c' | 't' | 'p' | 'g' | 'w' | 'z'], 'h', _) => &[],
            ([_, ..], 'g', ['h', ..]) | ([.., 'n'], 'g', []) | ([], 'k', ['n', ..]) => &[],
            ([.., last], ..)
                if *last == letter && kind_of(letter).is_some_and(|kind| kind != Vowel) =>
            {
                &[]
            }
            (_, 'c', ['h' | 'e' | 'i' | 'y', ..]) | ([_, ..], 't', ['i', 'o', ..]) => &[Hiss],
            (_, 't', ['h', ..]) => &[VoicedStop],
            (_, 'p', ['h', ..]) => &[Breath],
            (_, 'x', _) => &[Stop, Hiss],
            ([], 'y', [_, ..]) => &[Glide],
            _ => match kind_of(letter) {
                Some(kind) => &[kind],
                None => unlisted(letter, !after.is_empty()),
            },
        };
        let may_be_silent = letter == 'e'
            && matches!(after, [] | ['s' | 'd'])
            && sounds.iter().any(|sound| sound.kind == Vowel);
        for kind in kinds {
            let sound = kind.sound();
            match sounds.last_mut() {
                Some(last) if last.kind == *kind => last.seconds += 0.5 * sound.seconds,
                _ if may_be_silent => sounds.push(Sound { seconds: 0.05, may_be_silent, ..sound }),
                _ => sounds.push(sound),
            }
        }
    }
    if sounds.is_empty() {
        sounds.push(Vowel.sound());
    }
    sounds
}

fn kind_of(letter: char) -> Option<Kind> {
    let is_vietnamese_vowel = ('ạ'..='ỹ').contains(&letter);
    let listed = LETTERS.iter().find(|(_, letters)| letters.contains(letter));
    listed.map(|(kind, _)| *kind).or(is_vietnamese_vowel.then_some(Vowel))
}

/// Most other scripts write a syllable with each sign.
fn unlisted(letter: char, has_more: bool) -> &'static [Kind] {
    match letter {
        // Hebrew's and Arabic's letters for long vowels.
        'א' | 'ו' | 'י' | 'ا' | 'و' | 'ي' | 'ی' | 'ى' | 'ة' => &[Vowel],
        '\u{590}'..='\u{6ff}' if !has_more => &[Consonant],
        '0' if !has_more => &[Consonant, Vowel],
        _ if letter.is_numeric() && !has_more => &[Consonant, Vowel, Vowel, Consonant],
        _ if letter.is_numeric() || !letter.is_alphabetic() => {
            &[Consonant, Vowel, Consonant, Vowel]
        }
        '\u{3400}'.. if is_ideographic(letter) => &[Consonant, Vowel, Vowel],
        _ => &[Consonant, Vowel],
    }
}

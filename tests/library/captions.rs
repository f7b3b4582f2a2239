//! From a caption file to timed phrases.

mod files;
mod phrases;
mod speakers;
mod word_times;

use orbvox::export::transcript::phrases_of_samples;
use orbvox::show::Phrase;
use orbvox::store::captions::Captions;
use std::ops::Range;

const WHOLE: Range<f64> = 0.0..f64::INFINITY;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(crate::common::fixture("captions").join(name)).unwrap()
}

fn parse(text: &str) -> Captions {
    Captions::parse(text).unwrap_or_else(|error| panic!("{error:#} in {text}"))
}

fn srt<T: AsRef<str>>(cues: impl IntoIterator<Item = (f64, f64, T)>) -> String {
    let stamp = |seconds: f64| format!("00:{:02}:{:06.3}", seconds as u32 / 60, seconds % 60.0);
    let cue = |(number, (start, end, text)): (u32, (f64, f64, T))| {
        format!("{number}\n{} --> {}\n{}\n\n", stamp(start), stamp(end), text.as_ref())
    };
    (1..).zip(cues).map(cue).collect()
}

/// A cue of four seconds for each text, with a second between them.
fn of_texts(texts: &[&str]) -> Captions {
    parse(&srt((0..).zip(texts).map(|(n, text)| (f64::from(5 * n), f64::from(5 * n + 4), text))))
}

fn texts(captions: &Captions) -> Vec<&str> {
    captions.cues.iter().map(|cue| &*cue.text).collect()
}

/// The phrases within a range, checked to be legal, and how many seconds of the sound were read.
fn heard(captions: &Captions, sound: &[f32], seconds: Range<f64>) -> (Vec<Phrase>, f64) {
    let mut samples = sound.iter();
    let phrases = phrases_of_samples(captions, &captions.speakers, seconds, &mut |frames| {
        Ok(frames.iter_mut().zip(&mut samples).map(|(frame, &sample)| *frame = [sample; 2]).count())
    });
    let phrases = phrases.unwrap();
    assert!(phrases.array_windows().all(|[first, next]| first.end_seconds <= next.start_seconds));
    for phrase in &phrases {
        let Phrase { text, words, start_seconds, end_seconds, .. } = phrase;
        assert!(*start_seconds >= 0.0 && start_seconds < end_seconds && end_seconds.is_finite());
        assert!(words.is_sorted_by_key(|word| word.start_seconds), "{phrase:?}");
        assert!(
            words.iter().all(|word| (start_seconds..=end_seconds).contains(&&word.start_seconds))
        );
        assert_eq!(lit(phrase).concat().replace(' ', ""), text.replace(' ', ""));
        assert!(!text.is_empty() && !text.contains(char::is_control), "{phrase:?}");
    }
    (phrases, (sound.len() - samples.len()) as f64 / 48_000.0)
}

fn in_silence(captions: &Captions) -> Vec<Phrase> {
    heard(captions, &[], WHOLE).0
}

fn lit(phrase: &Phrase) -> Vec<&str> {
    phrase.words.iter().map(|word| &phrase.text[word.span.clone()]).collect()
}

/// Each word with its start, as `word@1.50`.
fn timed(captions: &Captions) -> String {
    let words = |phrase: &Phrase| {
        let both = lit(phrase).into_iter().zip(&phrase.words);
        Vec::from_iter(both.map(|(text, word)| format!("{text}@{:.2}", word.start_seconds)))
    };
    Vec::from_iter(in_silence(captions).iter().flat_map(words)).join(" ")
}

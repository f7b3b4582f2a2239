//! How cues are cut into phrases.

use super::{in_silence, lit, of_texts, parse, srt};
use orbvox::store::captions::Captions;
use unicode_segmentation::UnicodeSegmentation;

fn shown(captions: &Captions) -> Vec<String> {
    in_silence(captions).into_iter().map(|phrase| phrase.text).collect()
}

#[test]
fn a_long_cue_breaks_at_its_punctuation() {
    let expected = [
        "When a scout finds flowers,",
        "she flies home and dances.",
        "Why?",
        "Dr. Ruiz knows the answer.",
    ];
    assert_eq!(shown(&of_texts(&[&expected.join(" ")])), expected);
}

#[test]
fn phrases_are_short_and_leave_no_word_alone() {
    let words = Vec::from_iter(
        "the colony keeps a remarkably steady warmth of its own all winter".split(' '),
    );
    let mut rng = fastrand::Rng::with_seed(3);
    for count in 2..60 {
        let text = Vec::from_iter((0..count).map(|_| words[rng.usize(..words.len())])).join(" ");
        let phrases = shown(&of_texts(&[&text]));
        assert_eq!(phrases.join(" "), text);
        let is_right =
            |phrase: &String| phrase.len() <= 42 && (2..=7).contains(&phrase.split(' ').count());
        assert!(phrases.iter().all(is_right), "{phrases:?}");
    }
    assert!(shown(&of_texts(&[&"z".repeat(100)])).iter().all(|phrase| phrase.len() <= 42));
}

#[test]
fn short_cues_join_but_not_across_speakers_or_silence() {
    let cues = [
        (0.0, 0.3, "<v A>one"),
        (0.3, 0.6, "word"),
        (0.6, 0.9, "each"),
        (0.9, 1.2, "<v B>is"),
        (1.2, 1.5, "too"),
        (9.0, 9.4, "few"),
    ];
    let phrases = in_silence(&parse(&srt(cues)));
    let spans = phrases.iter().map(|phrase| {
        format!("{:.1}-{:.1} {}", phrase.start_seconds, phrase.end_seconds, phrase.text)
    });
    assert_eq!(Vec::from_iter(spans), ["0.0-0.9 one word each", "0.9-2.3 is too", "9.0-10.2 few"]);

    let paused = parse(&srt([(0.0, 9.0, "wait <00:00.300>for <00:08.000>it <00:08.300>now")]));
    assert_eq!(shown(&paused), ["wait for", "it now"]);
    assert!(in_silence(&paused)[0].end_seconds < 2.0);
}

#[test]
fn word_times_that_do_not_fit_their_cue_lose_no_phrase() {
    let sentences = ["Bees dance.", "Wasps do not.", "Ants march.", "Flies land."];
    for seconds in [[5, 5, 5, 5], [0, 1, 2, 3], [1, 2, 6, 7], [6, 20, 21, 22], [5, 8, 6, 7]] {
        let marked =
            seconds.iter().zip(sentences).map(|(at, text)| format!("<00:{at}.000>{text} "));
        let phrases = in_silence(&parse(&srt([(5.0, 9.0, String::from_iter(marked))])));
        assert!(phrases.iter().map(|phrase| &phrase.text).eq(sentences), "{phrases:?}");
        assert!(phrases.iter().all(|phrase| (5.0..9.0).contains(&phrase.start_seconds)));
    }
}

#[test]
fn each_script_lights_up_in_whole_pieces() {
    let cases = [
        ("他说：“蜜蜂会跳舞。”", "他|说：|“蜜|蜂|会|跳|舞。”"),
        ("ちょっとiPhoneでニュース", "ちょっ|と|iPhone|で|ニュー|ス"),
        ("ผึ้งเต้นรำ", "ผึ้ง|เต้น|รำ"),
        ("« Vraiment ? » dit-il — non", "« Vraiment ? »|dit-il —|non"),
        ("मधुमक्खी नाचती है।", "मधुमक्खी|नाचती|है।"),
        ("النحل يرقص، حقًا؟", "النحل|يرقص،|حقًا؟"),
    ];
    for (text, pieces) in cases {
        assert_eq!(
            Vec::from_iter(in_silence(&of_texts(&[text])).iter().flat_map(lit)).join("|"),
            pieces
        );
    }
    let chinese = ["侦察蜂找到花丛以后就会飞回蜂巢，", "然后用舞蹈告诉同伴应该往哪里飞。"];
    assert_eq!(shown(&of_texts(&[&chinese.concat().replace("以后", "\n以后")])), chinese);

    for piece in ["ผึ้งเต้นรำเพื่อบอกทาง", "か\u{3099}んは\u{3099}る", "👩‍👩‍👧e\u{301}🇯🇵"]
    {
        let text = piece.repeat(20);
        let phrases = in_silence(&of_texts(&[&text]));
        let pieces = phrases.iter().flat_map(lit);
        assert!(pieces.flat_map(|piece| piece.graphemes(true)).eq(text.graphemes(true)));
        assert!(phrases.iter().all(|phrase| phrase.text.graphemes(true).count() <= 42));
    }
}

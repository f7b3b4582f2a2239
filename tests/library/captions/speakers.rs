//! Who says what.

use super::{WHOLE, fixture, of_texts, parse, srt, texts};
use orbvox::export::transcript::{Floor, phrases_of_samples};

/// Each cue as `name|text`.
fn said(cues: &[&str]) -> Vec<String> {
    let captions = of_texts(cues);
    let name = |speaker: Option<usize>| speaker.map_or("", |speaker| &captions.speakers[speaker]);
    captions.cues.iter().map(|cue| format!("{}|{}", name(cue.speaker), cue.text)).collect()
}

#[test]
fn each_kind_of_label_names_a_speaker_and_does_not_show() {
    let labels = [
        "<v @>",
        "@: ",
        "@:\n",
        "<b>@:</b> ",
        "- @: ",
        ">> @: ",
        "&gt;&gt; @: ",
        "[@] ",
        "[@]: ",
        "[@]\n",
    ];
    for label in labels {
        for [first, second] in
            [["Ana", "Ben"], ["Dr. Ana de Ruiz", "Борис"], ["SPEAKER_00", "Speaker 2"]]
        {
            let by = |name: &str, text| label.replace('@', name) + text;
            let cues = [
                "[Music]",
                &by(first, "Hello."),
                "It is me.",
                &by(second, "Hi."),
                &by(&first.to_uppercase(), "Good."),
            ];
            let expected = [
                ("", "[Music]"),
                (first, "Hello."),
                (first, "It is me."),
                (second, "Hi."),
                (first, "Good."),
            ];
            assert_eq!(
                said(&cues),
                expected.map(|(name, text)| format!("{name}|{text}")),
                "{label}"
            );
        }
    }
    assert_eq!(said(&["(speaker 0) one", "(speaker ?) two"]), ["speaker 0|one", "speaker 0|two"]);
    assert_eq!(said(&["- Ana: Ready?\n- Ben: Yes."]), ["Ana|Ready?", "Ben|Yes."]);
    assert_eq!(
        said(&["小明：你好", "小红：好", "小明：走吧"]),
        ["小明|你好", "小红|好", "小明|走吧"]
    );
    assert_eq!(said(&[">> Hello.", ">> Hi."]), ["|Hello.", "|Hi."]);
}

#[test]
fn where_every_cue_has_a_label_a_name_may_be_anything() {
    let zoom = [
        "Ana Ruiz (she/her): so, hello",
        "ben's iPad: hi: it works",
        "Ana Ruiz (she/her): good",
        "ben's iPad: bye",
        "kim: late",
    ];
    assert_eq!(said(&zoom), zoom.map(|cue| cue.replacen(": ", "|", 1)));
}

#[test]
fn sentences_and_sounds_are_no_speakers() {
    let plain = [
        "Here is the thing: bees dance.",
        "Note: This matters.",
        "Note: So does this.",
        "Step 1: Open the hive.",
        "We flew to",
        "Paris: The city of light.",
        "Berlin: a long way off.",
        "At 10:30 we left.",
        "https://example.org",
        "[Music]",
        "[Music] Welcome back.",
        "[Door Slams] Who is there?",
        "[laughs] No.",
        "(Softly) Yes.",
    ];
    for start in 0..plain.len() {
        let cues = [&plain[start..], &plain[..start]].concat();
        // A file that opens with `Paris: The` cannot be told from one that names its only speaker.
        if !cues[0].starts_with("Paris") {
            assert_eq!(texts(&of_texts(&cues)), cues);
        }
    }
    let among_names = of_texts(&[&["Ana: Hello.", "Ben: Hi."], &plain[..]].concat());
    assert_eq!(among_names.speakers, ["Ana", "Ben"]);
    assert_eq!(texts(&among_names)[2..], plain);
}

#[test]
fn the_floor_changes_hands_in_the_middle_of_a_gap() {
    let cues = [
        (1.0, 2.0, "Intro"),
        (3.0, 4.0, "<v A>a"),
        (5.0, 6.0, "more"),
        (8.0, 9.0, "<v B>b"),
        (9.0, 10.0, "<v A>a"),
    ];
    let mut floor = Floor::new(&parse(&srt(cues)));
    let holders = [0.0, 3.5, 6.99, 7.01, 8.99, 9.01, 1e9].map(|seconds| floor.holder_at(seconds));
    assert_eq!(holders, [0, 0, 0, 1, 1, 0, 0]);
}

#[test]
fn phrases_find_their_speakers_in_the_show_by_name() {
    let captions = parse(&fixture("descript.srt"));
    let names = ["Host".to_owned(), "BEN".to_owned()];
    let phrases = phrases_of_samples(&captions, &names, WHOLE, &mut |_| Ok(0)).unwrap();
    assert_eq!(
        [&phrases[0], phrases.last().unwrap()].map(|phrase| phrase.speaker),
        [None, Some(1)]
    );
}

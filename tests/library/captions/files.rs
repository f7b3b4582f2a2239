//! Files as real tools save them, and bad ones.

use super::{WHOLE, fixture, heard, of_texts, parse, srt, texts, timed};
use crate::common::damage::fuzz;
use anyhow::Result;
use orbvox::export::transcript::Floor;
use orbvox::hearing::demo_voice;
use orbvox::store::captions::Captions;

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Captions> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Captions::load(&folder.path().join(name))
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let said = format!("{:#}", load("talk.srt", bytes).unwrap_err());
    said.split_once("talk.srt: ").expect("it names the file").1.to_owned()
}

#[test]
fn every_spelling_of_an_srt_gives_the_same_cues() {
    let clean = fixture("descript.srt");
    let expected = parse(&clean);
    assert_eq!(texts(&expected), ["Bees really dance, don't they?", "They do. Count to", "42"]);
    assert_eq!([expected.cues[2].start_seconds, expected.cues[2].end_seconds], [7.0, 8.5]);
    let unnumbered = clean[2..].replace("\n2\n", "\n").replace("\n3\n", "\n");
    let spellings = [
        format!("\u{feff}\n\n{clean}\n\n\u{1a}"),
        format!("{clean}\n4\n"),
        format!(
            "{clean}\n4\n00:00:09,000 --> 00:00:10,000\n\n5\n00:00:10,000 --> 00:00:11,000\n<i></i>"
        ),
        format!("{clean}\n\u{feff}{clean}"),
        format!("WEBVTT\n\n{}", clean.replace(",000", ".000")),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\r\n"),
        clean.replace('\n', " \t\n"),
        clean.replace('\n', "\n\n"),
        clean.replace("\n\n", "\n"),
        clean.replace("\n2\n", "\n-7\n").replace("\n3\n", "\n3a\n"),
        unnumbered.replace("\n\n", "\n"),
        unnumbered,
        clean.replace("00:00:", "0:0:").replace(",000", "").replace(",500", ",5"),
        clean.replace("00:00:", "00:"),
        clean.replace(",000", ":000"),
        clean.replace(" --> ", "-->"),
        clean.replace("00:00:", "00: 00: ").replace("-->", "->"),
        clean.replace("000\n", "000  X1:40 X2:600 Y1:20 Y2:50\n"),
        Vec::from_iter(clean.rsplit("\n\n")).join("\n\n"),
    ];
    for text in spellings {
        assert_eq!(load("TALK.Srt", &text).unwrap().cues, expected.cues, "{text:?}");
    }
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(to_bytes));
        assert_eq!(load("talk.txt", bytes).unwrap().cues, expected.cues);
    }
}

#[test]
fn webvtt_shows_only_what_is_said() {
    let captions = parse(&fixture("teams.vtt"));
    let said = ["Bees really dance, don't they?", "They do.", "Lovely!", "Note: they sleep too."];
    assert_eq!(texts(&captions), said);
    assert_eq!(captions.speakers, ["Ana Ruiz", "Ben"]);
    assert!(captions.cues.iter().map(|cue| cue.speaker.unwrap()).eq([0, 1, 0, 0]));
}

#[test]
fn markup_never_shows_and_plain_signs_stay() {
    let cleaned = [
        ("<B>Big</B> <font color=\"#ff0\" face='A B'>gold</font> <i>bee", "Big gold bee"),
        ("{\\an8}{\\pos(1,2)\\i1}Up\\Nhere\\hnow{y:i} {b}too{/b}", "Up here now too"),
        ("<c.yellow.bg_blue>One</c><br/><lang en-GB>two</lang> <odd>3</odd>", "One two 3"),
        ("<ruby>蜂<rp>(</rp><rt>はち</rt><rp>)</rp>蜜<rt>みつ</ruby>です", "蜂蜜です"),
        ("R&amp;D&nbsp;caf&eacute; &#233;&#xE9;&yuml; &hellip; &lt;i&gt;", "R&D café ééÿ … <i>"),
        ("< i >Soft</ i> <!-- check --> \u{1b}[38;5;2mhum\u{1b}[0m [BLANK_AUDIO]", "Soft hum"),
    ];
    for (marked, plain) in cleaned {
        assert_eq!(texts(&of_texts(&[marked])), [plain]);
    }
    let kept = "I <3 you >_<|a < b and c > d|a<b and c>d|Vec<String>|AT&T; Q&A|{x, y}|C:\\home\\New|\
        left --> right|10:30 -> 11:00|Key: a, b -> c: d.|-5 degrees";
    for plain in kept.split('|') {
        assert_eq!(texts(&of_texts(&[plain])), [plain]);
    }
}

#[test]
fn rolling_and_underlined_captions_show_each_word_once_at_its_time() {
    let rolled = "bees@1.00 dance@1.40 to@1.90 give@2.50 directions@2.90 home@4.00";
    assert_eq!(timed(&parse(&fixture("rolling.vtt"))), rolled);
    let twice = [(1.0, 2.0, "Bees <00:01.500>hum"), (2.0, 3.0, "Bees hum"), (3.0, 4.0, "on")];
    assert_eq!(texts(&parse(&srt(twice))), ["Bees hum", "on"]);
    let underlined = srt([
        (1.0, 1.3, "<u>Bees</u> can dance"),
        (1.3, 1.5, "Bees can dance"),
        (1.5, 2.0, "Bees <u>can</u> dance"),
        (2.0, 3.0, "Bees can <u>dance</u>"),
    ]);
    assert_eq!(timed(&parse(&underlined)), "Bees@1.00 can@1.50 dance@2.00");
    assert_eq!(texts(&parse(&srt([(1.0, 2.0, "No."), (2.0, 3.0, "No.")]))), ["No.", "No."]);
}

#[test]
fn each_whisper_gives_its_word_times() {
    let words = r#"[{"word":" Bees","start":1,"end":1.4},{"word":" waggle","start":1.5,"end":2},
        {"word":" Yes","start":3.25,"end":4}]"#;
    let openai = r#"{"text":"","segments":[{"id":0,"start":1,"end":2,"text":" Bees waggle.",
        "tokens":[50364,7],"words":[{"word":" Bees","start":1,"end":1.4},
        {"word":" waggle.","start":1.5,"end":2}]},{"start":3.25,"end":4,"text":" Yes!"}]}"#;
    let api = format!(
        r#"{{"words":{words},"segments":[{{"start":0,"end":2,"text":" Bees waggle."}},
        {{"start":2,"end":4,"text":" Yes!"}}]}}"#
    );
    let api_words_alone =
        format!(r#"{{"text":"Bees waggle. Yes!","segments":null,"words":{words}}}"#);
    let piece =
        |text, from, to| format!(r#""text":"{text}","offsets":{{"from":{from},"to":{to}}}"#);
    let pieces = [
        (" Bees", 1000, 1400),
        (" wag", 1500, 1700),
        ("gle", 1700, 2000),
        (".", 2000, 2000),
        (" Yes!", 3250, 4000),
    ];
    let pieces = pieces.map(|(text, from, to)| format!("{{{}}}", piece(text, from, to))).join(",");
    let cpp_short = format!(r#"{{"transcription":[{pieces}]}}"#);
    let cpp_full = format!(
        r#"{{"transcription":[{{{},"tokens":[{{{}}},{{{}}},{pieces}]}}]}}"#,
        piece(" Bees waggle. Yes!", 0, 4000),
        piece("[_BEG_]", 0, 0),
        piece("\u{fffd}", 0, 0)
    );
    for json in [openai, &api, &api_words_alone, &cpp_short, &cpp_full] {
        assert_eq!(timed(&parse(json)), "Bees@1.00 waggle.@1.50 Yes!@3.25", "{json}");
    }

    let terse = r#"[{"start":1,"end":2,"text":"\"NaN\" \\","score":NaN,"odds":[-Infinity]}]"#;
    assert_eq!(texts(&parse(terse)), [r#""NaN" \"#]);

    let whisperx = parse(&fixture("whisperx.json"));
    assert_eq!(whisperx.speakers, ["SPEAKER_01", "SPEAKER_00"]);
    let timed = timed(&whisperx);
    let between = timed.strip_prefix("We@1.00 keep@1.30 12@").unwrap();
    let between = between.strip_suffix(" hives.@2.60 So@4.00 many?@4.50").unwrap();
    assert!((1.6..2.2).contains(&between.parse::<f64>().unwrap()), "{timed}");
}

#[test]
fn cues_that_overlap_or_have_no_length_all_get_time() {
    let spans = |cues: &[(f64, f64, &str)]| {
        let cues = parse(&srt(cues.iter().copied())).cues.into_iter();
        let span =
            cues.map(|cue| format!("{:.1}-{:.1} {}", cue.start_seconds, cue.end_seconds, cue.text));
        Vec::from_iter(span)
    };
    assert_eq!(
        spans(&[(1.0, 5.0, "early"), (3.0, 7.0, "late")]),
        ["1.0-3.0 early", "3.0-7.0 late"]
    );
    assert_eq!(
        spans(&[(0.0, 8.0, "They fly for miles. Then they come home."), (4.0, 5.0, "Wow.")]),
        ["0.0-4.0 They fly for miles.", "4.0-5.0 Wow.", "5.0-8.0 Then they come home."]
    );
    assert_eq!(
        spans(&[(1.0, 3.0, "Both at one time"), (1.0, 3.0, "So are we")]),
        ["1.0-1.5 Both at one time", "1.5-3.0 So are we"]
    );
    assert_eq!(
        spans(&[(1.0, 1.0, "No length"), (5.0, 4.0, "Backwards")]),
        ["1.0-1.6 No length", "5.0-5.6 Backwards"]
    );
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let clean = fixture("descript.srt");
    let broken_times =
        ["00:00:0x,000 --> 00:00:06,000", "00:00:04,000 -->", "00:00:04,000 00:00:06,000"];
    for times in broken_times {
        let said = refusal(clean.replace("00:00:04,000 --> 00:00:06,000", times));
        assert!(said.starts_with(&format!("line 7: cannot read the times in `{times}`")), "{said}");
    }
    let windows = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    let unmarked = Vec::from_iter(clean.encode_utf16().flat_map(u16::to_le_bytes));
    let json = fixture("whisperx.json");
    let cases = [
        (windows(&clean.replace("Count", "Café")), "line 8:", "save the file as UTF-8"),
        (windows(&json.replace("So many", "Café")), "line 7,", "save the file as UTF-8"),
        (unmarked, "line 1:", "save the file as UTF-8"),
        (json.replace("\"start\": 1.3", "\"start\": \"soon\"").into(), "line 4,", "soon"),
        (json[..json.find("{\"word\": \"12").unwrap()].into(), "line 5,", "EOF"),
        (r#"{"text": "No times."}"#.into(), "line 1:", "no timed text"),
        ("A transcript\nwith no times".into(), "line 1:", "no timed text"),
        (Vec::new(), "line 1:", "no timed text"),
    ];
    for (bytes, line, cause) in cases {
        let said = refusal(bytes);
        assert!(said.starts_with(line) && said.contains(cause), "{said}");
    }
    let missing = Captions::load("gone.vtt".as_ref()).unwrap_err();
    assert!(format!("{missing:#}").contains("gone.vtt: No such file"));
}

#[test]
fn each_limit_is_kept_and_named() {
    let cue = "0:01.0 --> 0:02.0\n";
    assert_eq!(parse(&format!("{cue}{}", "é".repeat(5000))).cues.len(), 1);
    assert_eq!(
        refusal(format!("\n{cue}{}", "é".repeat(5001))),
        "line 2: a cue holds at most 5000 letters"
    );
    assert_eq!(refusal(cue.repeat(200_001)), "line 200001: captions hold at most 200000 cues");
    let segments = r#"{"start":1,"end":2,"text":""},"#.repeat(200_001);
    assert!(refusal(format!("[{segments}")).ends_with("captions hold at most 200000 cues"));
    assert_eq!(
        refusal("1001:00:00,000 --> 0:01,000\nHi"),
        "line 1: captions last at most 1000 hours"
    );
    assert_eq!(
        refusal(format!("{cue}<v {}>Hi", "n".repeat(101))),
        "line 1: a name has at most 100 letters"
    );
    let endless = Captions::load("/dev/zero".as_ref()).unwrap_err();
    assert!(format!("{endless:#}").ends_with("larger than 65536 KiB"));
}

#[test]
fn a_damaged_file_is_refused_in_words_or_gives_legal_phrases() {
    let voice = demo_voice();
    for name in ["descript.srt", "teams.vtt", "rolling.vtt", "whisperx.json"] {
        let mut round = 0;
        fuzz(fixture(name).as_bytes(), |bytes| {
            let outcome = Captions::parse(&String::from_utf8_lossy(bytes));
            let outcome =
                outcome.inspect_err(|error| assert!(format!("{error:#}").starts_with("line ")));
            let Ok(captions) = outcome else { return false };
            round += 1;
            let sound = if round % 20 == 0 { &voice[..] } else { &[] };
            assert!(!heard(&captions, sound, WHOLE).0.is_empty());
            let mut floor = Floor::new(&captions);
            assert!(
                (0..20)
                    .all(|second| floor.holder_at(second.into()) < captions.speakers.len().max(1))
            );
            true
        });
    }
}

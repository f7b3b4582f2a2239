//! Placing words by the sound, against espeak-ng's words joined at known times.

use super::{WHOLE, fixture, heard, parse, srt};
use crate::common::speech::{decode, write};
use crate::common::succeeds;
use orbvox::export::{Performance, Replay, Report};
use orbvox::media::Cancel;
use orbvox::show::Phrase;
use orbvox::store::episode::{Episode, Role};
use orbvox::store::preset::Library;
use std::process::Command;
use std::sync::LazyLock;

/// A `/` is a pause that the text does not show.
const CUES: [&str; 3] = [
    "When a scout discovers flowers, / she hurries home / and dances.",
    "The others / follow her through the darkness",
    "and remember / every single turn.",
];

struct Speech {
    samples: Vec<f32>,
    srt: String,
    starts: Vec<f64>,
    /// Where spreading each cue's words by their letters would put them.
    by_letters: Vec<f64>,
}

static SPEECH: LazyLock<Speech> = LazyLock::new(|| {
    let file = tempfile::NamedTempFile::with_suffix(".wav").unwrap();
    let (mut samples, mut starts, mut by_letters, mut cues) =
        (vec![0.0; 48_000], vec![], vec![], vec![]);
    let now = |samples: &[f32]| samples.len() as f64 / 48_000.0;
    for cue in CUES {
        let start = now(&samples) - 0.1;
        for word in cue.split(' ') {
            if word == "/" {
                samples.extend([0.0; 20_000]);
                continue;
            }
            // The pace changes, as a person's does.
            let pace = ["260", "140"][starts.len() / 4 % 2];
            succeeds(Command::new("espeak-ng").args(["-s", pace, "-w"]).arg(file.path()).arg(word));
            let said = decode(file.path());
            let is_loud = |sample: &f32| sample.abs() > 0.01;
            starts.push(now(&samples));
            samples.extend(
                &said[said.iter().position(is_loud).unwrap()
                    ..said.iter().rposition(is_loud).unwrap()],
            );
        }
        let (end, text) = (now(&samples) + 0.1, cue.replace("/ ", ""));
        let offsets = [0].into_iter().chain(text.match_indices(' ').map(|(at, _)| at + 1));
        by_letters.extend(offsets.map(|at| start + (end - start) * at as f64 / text.len() as f64));
        cues.push((start, end, text));
        samples.extend([0.0; 14_400]);
    }
    Speech { samples, srt: srt(cues), starts, by_letters }
});

fn starts(phrases: &[Phrase]) -> Vec<f64> {
    phrases.iter().flat_map(|phrase| &phrase.words).map(|word| word.start_seconds).collect()
}

/// From the least to the worst.
fn errors(found: &[f64], truth: &[f64]) -> Vec<f64> {
    assert_eq!(found.len(), truth.len());
    let mut errors =
        Vec::from_iter(found.iter().zip(truth).map(|(found, truth)| (found - truth).abs()));
    errors.sort_by(f64::total_cmp);
    errors
}

#[test]
fn words_land_on_their_sound_at_any_level_and_in_noise() {
    let Speech { samples, srt, starts: truth, by_letters } = &*SPEECH;
    let middle = truth.len() / 2;
    assert!(errors(by_letters, truth)[middle] > 0.1);
    let mut rng = fastrand::Rng::with_seed(5);
    for (gain, noise) in [(1.0, 0.0), (0.01, 0.0), (1.0, 0.06)] {
        let sound =
            Vec::from_iter(samples.iter().map(|sample| gain * sample + noise * (rng.f32() - 0.5)));
        let errors = errors(&starts(&heard(&parse(srt), &sound, WHOLE).0), truth);
        assert!(
            errors[middle] < 0.04 && errors[truth.len() * 9 / 10] < 0.15,
            "{gain} {noise} {errors:?}"
        );
    }
}

#[test]
fn one_cue_of_minutes_does_not_drift() {
    let Speech { samples, starts: once, .. } = &*SPEECH;
    let (rounds, seconds) = (12, samples.len() as f64 / 48_000.0);
    let text = format!("{} ", CUES.join(" ").replace("/ ", "")).repeat(rounds);
    let captions = parse(&srt([(0.0, rounds as f64 * seconds, text)]));
    let truth =
        (0..rounds).flat_map(|round| once.iter().map(move |start| start + round as f64 * seconds));
    let errors = errors(
        &starts(&heard(&captions, &samples.repeat(rounds), WHOLE).0),
        &Vec::from_iter(truth),
    );
    assert!(errors[errors.len() * 9 / 10] < 0.15, "{errors:?}");
}

#[test]
fn a_range_gets_the_same_phrases_as_the_whole_and_reads_no_further_than_it_needs() {
    let Speech { samples, srt: text, .. } = &*SPEECH;
    let captions = parse(text);
    let (whole, _) = heard(&captions, samples, WHOLE);
    for from in (0..30).map(|step| 0.43 * f64::from(step)) {
        let shows =
            |phrase: &&Phrase| phrase.end_seconds > from && phrase.start_seconds < from + 1.0;
        assert!(
            heard(&captions, samples, from..from + 1.0).0.iter().eq(whole.iter().filter(shows)),
            "{from}"
        );
    }
    let apart = parse(&srt([(1.0, 3.0, "When a scout."), (6.0, 8.0, "The others.")]));
    assert_eq!(heard(&apart, samples, 0.0..2.0).1, 3.0);
    assert_eq!(heard(&parse(&fixture("whisperx.json")), samples, WHOLE).1, 0.0);
}

#[test]
fn bad_samples_and_a_sound_that_ends_early_lose_no_word() {
    let Speech { samples, srt, starts: truth, .. } = &*SPEECH;
    let mut spoiled = samples.clone();
    spoiled
        .iter_mut()
        .step_by(9001)
        .zip([f32::NAN, f32::INFINITY, 1e30].iter().cycle())
        .for_each(|(slot, bad)| *slot = *bad);
    for sound in [&spoiled[..], &samples[..50_000], &samples[..100_000], &vec![0.5; 600_000]] {
        assert_eq!(starts(&heard(&parse(srt), sound, WHOLE).0).len(), truth.len());
    }
}

#[test]
fn a_replay_lights_the_word_that_its_recording_says() {
    let Speech { samples, srt, starts, .. } = &*SPEECH;
    let folder = tempfile::tempdir().unwrap();
    let [sound, captions] = ["talk.wav", "talk.srt"].map(|name| folder.path().join(name));
    write(samples, &sound, &[]);
    let replay = |text: &str| {
        std::fs::write(&captions, text).unwrap();
        let speakers = vec![Role { source: Some(sound.clone()), ..Role::default() }];
        let episode = Episode { speakers, captions: Some(captions.clone()), ..Episode::default() };
        let (presets, cancel) = (Library { folder: folder.path().into() }, Cancel::default());
        let performance = Performance::open(&episode, &presets, &cancel)?;
        let mut replay = Replay::new(&performance, &cancel, &mut Report::default())?;
        replay.add_captions(&performance, WHOLE, &cancel).map(|()| replay)
    };
    let mut playing = replay(srt).unwrap();
    let caption = playing.frame_at(starts[5] + 0.1).unwrap().unwrap().caption.clone().unwrap();
    assert_eq!(super::lit(&caption.phrase)[caption.word], "she");

    let late = replay(&srt.replace("00:00:", "01:00:")).err().unwrap().to_string();
    assert!(late.contains("talk.srt starts at 1:00:01, after the sound has ended"), "{late}");
}

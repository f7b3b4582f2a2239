//! Pitch, intonation and the mouth, on sounds whose answers are known.

use crate::common::speech::{at_level, decode};
use crate::common::succeeds;
use orbvox::hearing::{Analyser, Narrow, PitchTracker, Reading, TICK_SAMPLES, Viseme, demo_voice};
use orbvox::settings::Settings;
use std::f32::consts::{PI, TAU};
use std::path::Path;
use std::process::Command;

const RATE: f32 = 48_000.0;
/// A man's, in Hz.
const FORMANTS: [(Viseme, [f32; 3]); 5] = [
    (Viseme::A, [730.0, 1090.0, 2440.0]),
    (Viseme::E, [500.0, 1840.0, 2480.0]),
    (Viseme::I, [270.0, 2290.0, 3010.0]),
    (Viseme::O, [520.0, 840.0, 2410.0]),
    (Viseme::U, [300.0, 870.0, 2240.0]),
];
const AH: [f32; 3] = FORMANTS[0].1;

fn hear(samples: &[f32]) -> Vec<Reading> {
    let (mut analyser, settings) = (Analyser::default(), Settings::default());
    samples.as_chunks().0.iter().map(|hop| analyser.tick(hop, &settings)).collect()
}

fn silence(ticks: usize) -> Vec<f32> {
    vec![0.0; ticks * TICK_SAMPLES]
}

/// A buzz through resonances, with a throat's vibrato. `pitch_hz` takes the time in seconds.
fn vowel(formants_hz: [f32; 3], ticks: usize, pitch_hz: impl Fn(f32) -> f32) -> Vec<f32> {
    let mut cycle = 0.0;
    let buzz = (0..ticks * TICK_SAMPLES).map(|n| n as f32 / RATE).map(|seconds| {
        let hz = pitch_hz(seconds) * (1.0 + 0.015 * (TAU * 5.5 * seconds).sin());
        cycle = (cycle + hz / RATE).fract();
        0.5 - cycle
    });
    let mut samples: Vec<f32> = buzz.collect();
    for hz in formants_hz {
        let decay = (-PI * (60.0 + hz / 30.0) / RATE).exp();
        let (mut last, mut before) = (0.0, 0.0);
        for sample in &mut samples {
            *sample += 2.0 * decay * (TAU * hz / RATE).cos() * last - decay * decay * before;
            (last, before) = (*sample, last);
        }
    }
    at_level(&samples, -24.0)
}

fn espeak(voice: &str, text: &str) -> Vec<f32> {
    let file = tempfile::NamedTempFile::new().unwrap();
    succeeds(Command::new("espeak-ng").args(["-s90", "-v", voice, text, "-w"]).arg(file.path()));
    decode(file.path())
}

/// Each shape that is the strongest for three ticks on end, in order and without the rests.
fn shapes(readings: &[Reading]) -> String {
    let all: Vec<Viseme> = readings.iter().map(|reading| reading.mouth.strongest()).collect();
    let runs = all.chunk_by(|a, b| a == b).filter(|run| run.len() >= 3 && run[0] != Viseme::Rest);
    let mut ids: Vec<&str> = runs.map(|run| run[0].id()).collect();
    ids.dedup();
    ids.concat()
}

#[test]
fn pitch_is_within_half_a_semitone_from_a_bass_to_a_soprano() {
    for hz in [60.0, 85.0, 120.0, 200.0, 310.0, 520.0, 950.0] {
        let (mut narrow, mut tracker) = (Narrow::default(), PitchTracker::default());
        for (tick, hop) in vowel(AH, 60, |_| hz).as_chunks().0.iter().enumerate() {
            narrow.advance(hop);
            let pitch = tracker.tick(&narrow);
            assert!(tick < 3 || (pitch.hz / hz).log2().abs() < 0.5 / 12.0, "{hz}: {pitch:?}");
        }
    }
}

#[test]
fn a_hiss_has_no_pitch_and_silence_rests() {
    let readings = hear(&[espeak("en", "[[A:sssss]]"), silence(40)].concat());
    let hiss: Vec<_> = readings.iter().filter(|each| each.mouth.share(Viseme::S) > 0.8).collect();
    assert!(hiss.len() > 10);
    assert!(hiss.iter().all(|each| each.pitch_hz == 0.0 && each.intonation == 0.0));
    assert!(readings.last().unwrap().mouth.share(Viseme::Rest) > 0.999);
}

#[test]
fn a_question_rises_and_a_statement_falls_in_any_voice_from_the_first_phrase() {
    for hz in [95.0, 210.0, 300.0] {
        let ending = |semitones: f32| {
            let tune =
                |seconds: f32| hz * (semitones / 12.0 * (seconds - 0.7).max(0.0) / 0.3).exp2();
            hear(&vowel(AH, 60, tune)).iter().map(|each| each.intonation).collect::<Vec<_>>()
        };
        let (question, statement) = (ending(6.0), ending(-4.0));
        assert!(question[..40].iter().all(|intonation| intonation.abs() < 0.15), "{question:?}");
        assert!(question[59] > 0.6 && statement[59] < -0.4, "{question:?} {statement:?}");
    }
}

#[test]
fn intonation_finds_a_new_speakers_range_within_a_second() {
    for (first_hz, second_hz) in [(105.0, 220.0), (220.0, 105.0)] {
        let (first, second) = (vowel(AH, 180, |_| first_hz), vowel(AH, 60, |_| second_hz));
        let readings = hear(&[first, silence(30), second].concat());
        let last = readings.last().unwrap();
        assert!(last.pitch_hz > 0.0 && last.intonation.abs() < 0.15, "{last:?}");
    }
}

#[test]
fn held_vowels_of_a_man_a_woman_and_a_child_keep_their_shape_at_any_level() {
    for (pitch_hz, scale) in [(115.0, 1.0), (210.0, 1.15), (280.0, 1.3)] {
        for (viseme, formants_hz) in FORMANTS {
            let held = vowel(formants_hz.map(|hz| hz * scale), 240, |_| pitch_hz);
            for db in [-45.0, -12.0] {
                for reading in &hear(&at_level(&held, db))[20..] {
                    assert_eq!(reading.mouth.strongest(), viseme, "{pitch_hz} Hz at {db} dBFS");
                    assert!((reading.mouth.0.iter().sum::<f32>() - 1.0).abs() < 1e-3);
                }
            }
        }
    }
}

#[test]
fn the_mouth_follows_a_change_of_vowel_within_60_ms() {
    let held = FORMANTS.map(|(viseme, formants_hz)| (viseme, vowel(formants_hz, 30, |_| 130.0)));
    let mut late_ticks = Vec::new();
    for (first, before) in &held {
        for (second, after) in held.iter().filter(|(second, _)| second != first) {
            let readings = hear(&[&before[..], after].concat());
            let shown = readings[30..].iter().position(|each| each.mouth.strongest() == *second);
            late_ticks.push(shown.unwrap() + 1);
        }
    }
    let mean_ms = late_ticks.iter().sum::<usize>() as f32 / late_ticks.len() as f32 / 60.0 * 1e3;
    assert!(mean_ms < 60.0, "{late_ticks:?}");
}

#[test]
fn espeaks_ah_ee_oo_mm_and_ss_are_five_shapes() {
    for voice in ["en", "en-us", "en+f3"] {
        for (text, shape) in [("ah", "a"), ("ee", "i"), ("oo", "u"), ("[[mmmm]]", "m")] {
            assert_eq!(shapes(&hear(&espeak(voice, text))), shape, "{voice}: {text}");
        }
        assert_eq!(shapes(&hear(&espeak(voice, "[[A:sssss]]"))), "as", "{voice}");
    }
}

#[test]
fn real_words_show_their_sounds_in_order() {
    for (clip, sounds) in [("Front_Center", "ams"), ("Side_Left", "sai"), ("Rear_Right", "ia")] {
        let file = format!("/usr/share/sounds/alsa/{clip}.wav");
        assert_holds_in_order(&shapes(&hear(&decode(Path::new(&file)))), sounds);
    }
}

#[test]
fn the_demo_voice_shows_its_own_vowels() {
    assert_holds_in_order(&shapes(&hear(&demo_voice())), "eouioaioieai");
}

fn assert_holds_in_order(shown: &str, sounds: &str) {
    let mut rest = shown.chars();
    assert!(sounds.chars().all(|sound| rest.any(|each| each == sound)), "{shown} lacks {sounds}");
}

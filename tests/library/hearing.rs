//! The analyser against Chromium's, and auto level on real speech.

use crate::common::speech::{at_level, speech};
use crate::common::{fixture, orbvox, prints};
use orbvox::hearing::{Analyser, BINS, Reading};
use orbvox::settings::{Hears, Param, Settings};
use std::f32::consts::TAU;

pub const SECOND: usize = 48_000;
pub const CHOICES: [Hears; 2] = [Hears::Voice, Hears::Anything];

#[test]
fn bins_are_within_one_of_chromiums() {
    for name in ["voice", "sweep"] {
        let recorded = std::fs::read(fixture(&format!("chromium/{name}.bins"))).unwrap();
        let mut command = orbvox();
        command.arg("analyse").arg(fixture(&format!("chromium/{name}.flac")));
        let lines = prints(command.args(["--bins", "--set", "auto_level=off"]));
        assert_eq!(lines.lines().count() * BINS, recorded.len());
        assert!(recorded.iter().any(|&byte| byte > 150));
        for (line, expected) in lines.lines().zip(recorded.chunks(BINS)) {
            let line: serde_json::Value = serde_json::from_str(line).unwrap();
            let bins: Vec<u8> = serde_json::from_value(line["bins"].clone()).unwrap();
            let worst =
                bins.iter().zip(expected).map(|(ours, theirs)| ours.abs_diff(*theirs)).max();
            assert!(bins.len() == BINS && worst <= Some(1), "{name}, tick {}", line["tick"]);
        }
    }
}

pub fn hearing(hears: Hears) -> Settings {
    Settings::default().with([(Param::Hears, f32::from(hears as u8))])
}

pub fn readings(samples: &[f32], settings: &Settings) -> Vec<Reading> {
    let mut analyser = Analyser::default();
    samples.as_chunks().0.iter().map(|hop| analyser.tick(hop, settings)).collect()
}

pub fn mean_push(readings: &[Reading]) -> f32 {
    readings.iter().map(|reading| reading.push).sum::<f32>() / readings.len() as f32
}

#[test]
fn auto_level_evens_out_speech_from_minus_40_to_minus_14_dbfs() {
    let spread = |hears, auto_level| {
        let settings = hearing(hears).with([(Param::AutoLevel, auto_level)]);
        let pushes =
            [-40.0, -32.0, -24.0, -14.0].map(|db| mean_push(&readings(&speech(db), &settings)));
        println!("auto_level={auto_level}: {pushes:?}");
        pushes.into_iter().fold(0.0, f32::max) / pushes.into_iter().fold(f32::MAX, f32::min)
    };
    for hears in CHOICES {
        assert!(spread(hears, 1.0) < 1.25);
        assert!(spread(hears, 0.0) > 3.0);
    }
}

pub fn noises(length: usize) -> [(&'static str, Vec<f32>); 4] {
    let mut rng = fastrand::Rng::with_seed(7);
    let hiss: Vec<f32> = (0..length).map(|_| rng.f32() - rng.f32()).collect();
    let fan = hiss.iter().scan(0.0, |low, sample| {
        *low += 0.05 * (sample - *low);
        Some(*low)
    });
    let hum = |hz: f32, harmonics: u8| {
        let partial =
            |n: usize, k: f32| (TAU * hz * k * (n % SECOND) as f32 / SECOND as f32).sin() / k;
        (0..length).map(|n| (1..=harmonics).map(|k| partial(n, k.into())).sum()).collect()
    };
    [("fan", fan.collect()), ("hiss", hiss), ("hum", hum(50.0, 1)), ("buzz", hum(60.0, 30))]
}

#[test]
fn noise_20_db_under_the_speech_leaves_the_body_at_rest() {
    let pause = vec![0.0; 8 * SECOND];
    for (hears, speech_db) in
        CHOICES.into_iter().flat_map(|hears| [-40.0, -26.0, -14.0].map(|db| (hears, db)))
    {
        let phrase = speech(speech_db);
        let clean = [&pause[..], &phrase, &pause, &phrase, &pause].concat();
        for (name, noise) in noises(clean.len()) {
            let noise = at_level(&noise, speech_db - 20.0);
            let noisy: Vec<f32> =
                clean.iter().zip(noise).map(|(voice, noise)| voice + noise).collect();
            // A host delivers digital silence until its transport starts.
            let heard = readings(&[&[0.0; SECOND + 777][..], &noisy].concat(), &hearing(hears));
            for part in 0..3 {
                let start = (SECOND + part * (pause.len() + phrase.len())) / 800;
                let resting = &heard[start + 20 * part.min(1)..start + pause.len() / 800];
                assert!(resting.iter().all(|r| !r.active), "{name}, {speech_db} dB, pause {part}");
            }
            let spoken = &heard[(SECOND + pause.len()) / 800..][..phrase.len() / 800];
            assert!(mean_push(spoken) > 0.12, "{name} at {speech_db} dB hides the speech");
        }
    }
}

#[test]
fn a_shout_still_looks_louder_than_a_murmur() {
    let push_after_settling = |hears, db| {
        let settled = speech(-26.0);
        let audio = [&settled[..], &speech(db)[..3 * SECOND / 2]].concat();
        mean_push(&readings(&audio, &hearing(hears))[settled.len() / 800..])
    };
    for hears in CHOICES {
        assert!(push_after_settling(hears, -16.0) > 2.0 * push_after_settling(hears, -36.0));
    }
}

#[test]
fn the_bottom_of_the_sensitivity_lane_stills_speech() {
    let deaf =
        Settings::default().with([(Param::Sensitivity, Param::Sensitivity.spec().value_at(0.0))]);
    let heard = readings(&speech(-20.0), &deaf);
    assert!(heard[120..].iter().filter(|reading| reading.active).count() * 20 < heard.len());
}

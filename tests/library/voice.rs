//! With `hears=voice`, a voice moves the body and nothing else does.

use crate::common::speech::{at_level, decode, speech};
use crate::common::succeeds;
use crate::hearing::{CHOICES, SECOND, hearing, mean_push, noises, readings};
use orbvox::hearing::{Analyser, Mouth, Reading, demo_voice};
use orbvox::settings::{Hears, Param, Settings};
use std::f64::consts::TAU;
use std::process::Command;

fn heard(samples: &[f32]) -> Vec<Reading> {
    readings(samples, &Settings::default())
}

fn active_share(readings: &[Reading]) -> f32 {
    readings.iter().filter(|reading| reading.active).count() as f32 / readings.len() as f32
}

/// The readings of `sound` alone, when it follows `before`.
fn heard_after(before: &[f32], sound: &[f32]) -> Vec<Reading> {
    let ticks = before.len() / 800;
    heard(&[&before[..800 * ticks], sound].concat()).split_off(ticks)
}

fn made(seconds: usize, sample_at: impl FnMut(f64) -> f64) -> Vec<f32> {
    let times = (0..seconds * SECOND).map(|n| n as f64 / SECOND as f64);
    times.map(sample_at).map(|sample| sample as f32).collect()
}

fn mixed(first: &[f32], second: &[f32]) -> Vec<f32> {
    first.iter().zip(second.iter().cycle()).map(|(first, second)| first + second).collect()
}

/// Real keys that the detector was not trained on, pressed and released eight times a second.
fn typing() -> Vec<f32> {
    let key = |name| decode(format!("/usr/share/buckle/wav/{name}.wav").as_ref());
    let keys = ["1e-1", "1e-0", "1f-1", "1f-0", "2c-1", "2c-0", "2e-1", "2e-0"].map(key);
    let (mut rng, mut sound) = (fastrand::Rng::with_seed(3), vec![0.0; 11 * SECOND]);
    for (stroke, key) in keys.iter().cycle().take(160).enumerate() {
        let start = stroke * SECOND / 16 + rng.usize(..SECOND / 20);
        sound[start..].iter_mut().zip(key).for_each(|(sum, sample)| *sum += sample);
    }
    sound
}

fn bangs(seconds: usize, decays_per_second: f64, period: f64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(5);
    made(seconds, |time| (rng.f64() - 0.5) * (-decays_per_second * (time % period)).exp())
}

fn chords() -> Vec<f32> {
    let saws = |time: f64| [220.0, 277.0, 330.0].map(|hz| (hz * time).fract() - 0.5);
    made(10, |time| saws(time).iter().sum::<f64>() * (-4.0 * (time % 0.5)).exp())
}

fn other_sounds() -> Vec<(&'static str, Vec<f32>)> {
    let beat = made(10, |time| (TAU * 60.0 * time).sin() * (-20.0 * (time % 0.5)).exp());
    let band = mixed(&mixed(&chords(), &beat), &bangs(10, 60.0, 0.25));
    let struck = [("keys", typing()), ("clicks", bangs(10, 120.0, 0.17))];
    let rest = [("bangs", bangs(10, 5.0, 2.0)), ("chords", chords()), ("a band", band)];
    [&struck[..], &rest, &noises(10 * SECOND)].concat()
}

/// An "ah" with vibrato, whose pitch follows these semitones.
fn sung(semitones: &[f64]) -> Vec<f32> {
    let mut turns = 0.0;
    made(12, |time| {
        let note = semitones[(time / 0.6) as usize % semitones.len()];
        let hz = 196.0 * ((note + 0.45 * (34.0 * time).sin()) / 12.0).exp2();
        turns += hz / SECOND as f64;
        let resonance = |hz: f64, centre: f64| 1.0 / (1.0 + ((hz - centre) / 90.0).powi(2));
        let partial = |k: f64| {
            let peaks = [700.0, 1150.0, 2700.0].map(|centre| resonance(k * hz, centre));
            (TAU * k * turns).sin() / k * (1.0 + 5.0 * peaks.iter().sum::<f64>())
        };
        (1..18).map(f64::from).map(partial).sum()
    })
}

fn synthesised(voice: &str) -> Vec<f32> {
    let file = tempfile::Builder::new().suffix(".wav").tempfile().unwrap();
    let words = "Good morning, and welcome. Here is the news of the day.";
    succeeds(Command::new("espeak-ng").args(["-v", voice, words, "-w"]).arg(file.path()));
    decode(file.path())
}

/// The share of the loud ticks of `clean` at which `sound` makes the body active.
fn loud_share_kept(clean: &[f32], sound: &[f32]) -> f32 {
    let levels: Vec<f32> = heard(clean).iter().map(|reading| reading.input_db).collect();
    let loud_db = levels.iter().copied().fold(f32::MIN, f32::max) - 12.0;
    let loud = heard(sound).into_iter().zip(levels).filter(|(_, db)| *db > loud_db);
    active_share(&loud.map(|(reading, _)| reading).collect::<Vec<_>>())
}

#[test]
fn other_sounds_leave_the_body_still_before_and_after_speech() {
    let spoken = speech(-26.0);
    for (name, sound) in other_sounds() {
        for db in [-50.0, -37.0, -20.0] {
            let sound = at_level(&sound, db);
            let shares =
                [&heard(&sound)[..], &heard_after(&spoken, &sound)[30..]].map(active_share);
            assert!(shares[0].max(shares[1]) <= 0.03, "{name} at {db} dB: {shares:?}");
        }
    }
}

#[test]
fn loud_speech_is_kept_over_other_sounds() {
    let spoken = speech(-26.0);
    for (name, sound) in other_sounds() {
        let kept = loud_share_kept(&spoken, &mixed(&spoken, &at_level(&sound, -36.0)));
        assert!(kept >= 0.95, "over {name}: {kept}");
    }
}

#[test]
fn people_and_synthesisers_are_heard_at_any_level_from_their_first_second() {
    let mut voices = vec![("a woman", speech(-20.0)), ("the demo", demo_voice())];
    voices.extend(["en", "de+f3", "en+whisper"].map(|voice| (voice, synthesised(voice))));
    for (name, voice) in voices {
        for db in [-55.0, -30.0, -6.0] {
            let voice = at_level(&voice, db);
            let kept = loud_share_kept(&voice, &voice);
            assert!(kept >= 0.95, "{name} at {db} dB: {kept}");
        }
    }
}

#[test]
fn speech_shows_at_most_two_ticks_later_than_any_sound_would() {
    for phrase in [speech(-26.0), demo_voice(), synthesised("en")] {
        let sound = [&[0.0; SECOND][..], &phrase].concat();
        let [voice, anything] = CHOICES.map(|hears| {
            readings(&sound, &hearing(hears)).iter().position(|reading| reading.push > 0.1).unwrap()
        });
        assert!(voice <= anything + 2, "tick {voice} against {anything}");
    }
}

#[test]
fn a_note_a_tune_and_a_hum_move_the_body_while_they_last() {
    let spoken = &speech(-22.0)[..SECOND];
    for (name, notes) in [("a note", &[0.0][..]), ("a tune", &[0.0, 3.0, 6.0, 1.0, 4.0])] {
        let song = at_level(&sung(notes), -28.0);
        for before in [spoken, &[0.0; SECOND]] {
            assert!(active_share(&heard_after(before, &song)) > 0.97, "{name}");
        }
    }
    let hum = made(5, |time| 0.1 * (754.0 * time).sin() + 0.05 * (1508.0 * time).sin());
    assert!(active_share(&heard_after(spoken, &hum)) > 0.97);
    let wavering = made(12, |time| {
        let angle = 880.0 * time + 0.5 * (34.0 * time).sin() + 1.5 * (5.0 * time).sin();
        0.05 * angle.sin() + 0.02 * (2.0 * angle).sin() + 0.005 * (3.0 * angle).sin()
    });
    assert!(active_share(&heard_after(&[0.0; SECOND], &wavering)) > 0.97);
}

#[test]
fn a_quiet_voice_soon_has_its_push_after_a_bang_or_a_louder_speaker() {
    let quiet = speech(-40.0);
    let push_after = |before: &[f32], ticks| mean_push(&heard_after(before, &quiet)[ticks..][..90]);
    let bang = at_level(&bangs(1, 5.0, 1.0), -8.0);
    for (name, before, ticks) in [
        ("a first bang", bang.clone(), 0),
        ("a later bang", [&quiet[..], &bang].concat(), 0),
        ("a shout", [&quiet[..], &speech(-10.0)[..SECOND / 2]].concat(), 0),
        ("a louder speaker", speech(-20.0), 90),
        ("a slightly louder speaker", speech(-31.0), 90),
    ] {
        let ratio = push_after(&before, ticks) / push_after(&quiet, ticks);
        assert!(ratio >= 0.8, "after {name}: {ratio}");
    }
}

#[test]
fn the_fields_agree_and_music_is_a_sound_without_a_voice() {
    let music = at_level(&chords(), -30.0);
    for auto_level in [0.0, 1.0] {
        let settings = Settings::default().with([(Param::AutoLevel, auto_level)]);
        let all = readings(&[&music[..], &speech(-20.0), &music].concat(), &settings);
        for reading in &all {
            assert_eq!(reading.active, reading.level > settings.threshold());
            assert_eq!(reading.active, reading.push > 0.0);
            assert!((0.0..=1.0).contains(&reading.voice));
        }
        let last = &all[all.len() - 300..];
        assert!(last.iter().filter(|reading| reading.has_sound).count() > 150);
        assert!(last.iter().all(|r| !r.active && r.pitch_hz == 0.0 && r.mouth == Mouth::default()));
    }
    assert!(active_share(&readings(&music, &hearing(Hears::Anything))) > 0.5);
}

#[test]
fn switching_what_is_heard_needs_no_time_to_settle() {
    let sound = [speech(-40.0), speech(-40.0)].concat();
    let (first, second) = sound.as_chunks().0.split_at(sound.len() / 1600);
    for [before, after] in [[Hears::Voice, Hears::Anything], [Hears::Anything, Hears::Voice]] {
        let mut analyser = Analyser::default();
        first.iter().for_each(|hop| _ = analyser.tick(hop, &hearing(before)));
        let unswitched = readings(&sound, &hearing(after));
        for (hop, expected) in second.iter().zip(&unswitched[first.len()..]) {
            let reading = analyser.tick(hop, &hearing(after));
            assert!(reading.voice == expected.voice && (reading.push - expected.push).abs() < 0.01);
        }
    }
}

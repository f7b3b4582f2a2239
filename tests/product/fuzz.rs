//! Damaged copies of all that we read. Each is refused in words, or gives a legal picture.

use crate::rig::fixture;
use crate::rig::host::Format;
use fastrand::Rng;
use orbvox::remote::osc;
use orbvox::scene::Scene;
use orbvox::settings::preset::{Library, Preset};
use orbvox::settings::timeline::{self, Cue};
use orbvox::settings::{Param, Settings};
use orbvox::takes::Take;
use orbvox::tap::Hub;
use std::fs;

const AWKWARD: &str = "nan inf -inf -0 -1 1e39 1e-45 1e308 4294967296 99999999999999999999 = # , : . \
    \" ' [ { \\ \n \r \0 é \u{feff} \u{130} null true version preset= dent= hold= lost=";

const TIMELINE: &str = "version 1\n0 preset=ember state=listening\n2.5 gain=-6 dB # soft\n\
    1:04 dent=0,0.5,1 hold=thinking\n1:00:00 color1=#40c0ff lost=0.5 dent=1,0,0\n";

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let span = |rng: &mut Rng| {
        let start = rng.usize(..=bytes.len());
        start..(start + rng.usize(..12)).min(bytes.len())
    };
    let is_in_number =
        |at: &usize| bytes.get(*at).is_some_and(|byte| b"0123456789.-".contains(byte));
    let (place, words) = (span(rng), Vec::from_iter(AWKWARD.split(' ')));
    let next_number = (place.start..bytes.len()).find(is_in_number).unwrap_or(0);
    let number = next_number..next_number + (next_number..).take_while(is_in_number).count();
    let (place, replacement) = match rng.u8(..8) {
        0 => (place.start..bytes.len(), Vec::new()),
        1 => (place, Vec::new()),
        2 => (place, bytes[span(rng)].to_vec()),
        3 => (place.clone(), place.map(|_| rng.u8(..)).collect()),
        4 => (place, words[rng.usize(..words.len())].into()),
        _ => (number, words[rng.usize(..10)].into()),
    };
    bytes.splice(place, replacement);
}

/// `accepts` must both accept and refuse some, or the damage is too light or too heavy to show much.
fn fuzz(sample: &[u8], mut accepts: impl FnMut(&[u8]) -> bool) {
    let rounds = std::env::var("ORBVOX_FUZZ_ROUNDS").map_or(3000, |text| text.parse().unwrap());
    assert!(accepts(sample));
    let mut rng = Rng::with_seed(17);
    let accepted = (0..rounds).filter(|_| {
        let mut bytes = sample.to_vec();
        (0..rng.u8(1..4)).for_each(|_| damage(&mut bytes, &mut rng));
        accepts(&bytes)
    });
    let accepted = accepted.count();
    assert!(accepted > rounds / 200 && accepted < rounds * 9 / 10, "{accepted} of {rounds}");
}

fn check_is_legal(settings: &Settings) {
    assert!(settings.iter().all(|(param, value)| param.spec().sanitise(value) == value));
}

fn check_plays(cues: Vec<Cue>) {
    let mut scene = Scene::new(Settings::default());
    for cue in &cues {
        assert!((0.0..f64::INFINITY).contains(&cue.seconds), "{cue}");
        scene.apply(cue.action);
    }
    check_is_legal(scene.settings());
    scene.set(Param::Resolution, 32.0);
    scene.tick(&[0.1; 800]);
    let is_finite = |planes: &[f32]| planes.iter().all(|value| value.is_finite());
    assert!(scene.frame(0.0).mesh().is_none_or(|mesh| is_finite(mesh.planes())), "{cues:?}");
}

fn no_presets() -> Library {
    Library { folder: "/nonexistent".into() }
}

#[test]
fn plugin_state() {
    let sample = fs::read(fixture("plugin-state-1.json")).unwrap();
    for format in Format::ALL {
        let mut host = format.load();
        fuzz(&sample, |bytes| {
            let (before, is_accepted) =
                (host.save(), host.restore(&String::from_utf8_lossy(bytes)));
            let after = host.save();
            assert!(is_accepted || after == before, "a refused state changed something");
            assert!(host.restore(&after) && host.save() == after, "{after}");
            is_accepted
        });
    }
}

#[test]
fn presets() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fuzz(&fs::read(fixture("preset-1.toml")).unwrap(), |bytes| {
        fs::write(&file, bytes).unwrap();
        let outcome = Preset::load(file.path());
        let outcome = outcome.inspect_err(|error| {
            assert!(
                format!("{error:#}").contains("line ") || format!("{error:#}").contains("version"),
                "{error:#}"
            )
        });
        outcome.map(|preset| check_is_legal(&preset.settings)).is_ok()
    });
}

#[test]
fn timelines() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fuzz(TIMELINE.as_bytes(), |bytes| {
        fs::write(&file, bytes).unwrap();
        let outcome = timeline::load(file.path(), &no_presets(), &|_| true);
        outcome
            .map(check_plays)
            .inspect_err(|error| assert!(format!("{error:#}").contains("line ")))
            .is_ok()
    });
}

#[test]
fn takes() {
    let folder = tempfile::tempdir().unwrap();
    let [audio, changes] = ["audio.au", "changes.txt"]
        .map(|name| fs::read(fixture("take-1.take").join(name)).unwrap());
    let accepts = |audio: &[u8], changes: &[u8]| {
        fs::write(folder.path().join("audio.au"), audio).unwrap();
        fs::write(folder.path().join("changes.txt"), changes).unwrap();
        let take = Take::open(folder.path());
        let take = take
            .inspect(|take| assert!(take.seconds.is_finite() && take.start_seconds.is_finite()));
        take.and_then(|take| take.cues()?.collect()).map(check_plays).is_ok()
    };
    fuzz(&audio[..64], |audio| accepts(audio, &changes));
    fuzz(&changes, |changes| accepts(&audio[..64], changes));
}

#[test]
fn osc_packets() {
    let name = b"/orbvox/skin\0\0\0\0,s\0\0jade\0\0\0\0";
    let bundle = b"#bundle\0\0\0\0\0\0\0\0\x01\0\0\0\x18/orbvox/scale\0\0\0,f\0\0\x3f\xc0\0\0";
    let nested = [&bundle[..16], &(bundle.len() as u32).to_be_bytes(), bundle].concat();
    let hub = Hub::default();
    for sample in [&name[..], bundle, &nested] {
        fuzz(sample, |bytes| {
            let is_accepted = osc::receive(bytes, &hub, &no_presets()).is_ok();
            check_is_legal(&hub.values.settings());
            is_accepted
        });
    }
}

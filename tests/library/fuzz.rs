//! Damaged copies of all that we read. Each is refused in words, or gives a legal picture.

use crate::common::damage::fuzz;
use crate::common::fixture;
use orbvox::remote::osc;
use orbvox::settings::Action;
use orbvox::settings::{Kind, Param, Settings};
use orbvox::show::Show;
use orbvox::store::document::Document;
use orbvox::store::episode::Episode;
use orbvox::store::files::read_text;
use orbvox::store::preset::{Library, Preset};
use orbvox::store::timeline::{self, Cue};
use orbvox::takes::Take;
use orbvox::tap::Hub;
use std::fs;

const TIMELINE: &str = "version 1\n0 preset=ember state=listening\n2.5 gain=-6 dB # soft\n\
    1:04 dent=0,0.5,1 hold=thinking\n1:00:00 color1=#40c0ff lost=0.5 dent=1,0,0\n";

/// For a value as it was read, before `Settings` has had the chance to mend it.
fn check_is_legal(param: Param, value: f32) {
    let spec = param.spec();
    assert!((spec.lane.min..=spec.lane.max).contains(&value), "{}={value}", spec.id);
    assert!(
        matches!(spec.kind, Kind::Number { .. }) || value.fract() == 0.0,
        "{}={value}",
        spec.id
    );
}

fn check_draws(settings: Settings, actions: impl IntoIterator<Item = Action>) {
    let mut show = Show::solo(settings);
    let coarse = Action::Set(Param::Resolution, 32.0);
    actions.into_iter().chain([coarse]).for_each(|action| show.apply(0, action));
    show.tick([&[0.1; 800]]);
    let speaker = &show.frame(0.0).speakers[0];
    let planes = speaker.sphere().map_or(&[][..], |sphere| sphere.mesh.planes());
    assert!(planes.iter().chain([&speaker.look.scale]).all(|value| value.is_finite()));
}

fn check_plays(cues: Vec<Cue>) {
    for cue in &cues {
        assert!((0.0..f64::INFINITY).contains(&cue.seconds), "{cue}");
        if let Action::Set(param, value) = cue.action {
            check_is_legal(param, value);
        }
    }
    check_draws(Settings::default(), cues.into_iter().map(|cue| cue.action));
}

fn no_presets() -> Library {
    Library { folder: "/nonexistent".into() }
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
        let Ok(preset) = outcome else { return false };
        let document = Document::parse(&read_text(file.path(), u32::MAX.into()).unwrap()).unwrap();
        document
            .values()
            .unwrap()
            .into_iter()
            .for_each(|(param, value)| check_is_legal(param, value));
        check_draws(preset.settings, []);
        true
    });
}

#[test]
fn show_files() {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(fixture("")).unwrap().map(Result::unwrap) {
        std::os::unix::fs::symlink(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let [file, again] = ["fuzzed.toml", "again.toml"].map(|name| folder.path().join(name));
    fuzz(&fs::read(fixture("show-1.toml")).unwrap(), |bytes| {
        fs::write(&file, bytes).unwrap();
        match Episode::load(&file, &no_presets()) {
            Ok(episode) => {
                episode.save(&again).unwrap();
                let reread = Episode::load(&again, &no_presets()).unwrap();
                assert_eq!(
                    (reread.title, reread.speakers.len()),
                    (episode.title, episode.speakers.len())
                );
                true
            }
            Err(error) => {
                let message = format!("{error:#}");
                assert!(message.contains("line ") || message.contains("version"), "{message}");
                false
            }
        }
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
            let before = hub.values.settings();
            let is_accepted = osc::receive(bytes, &hub, &no_presets()).is_ok();
            let after = hub.values.settings();
            assert!(
                is_accepted || sample != name || after == before,
                "a refused message changed something"
            );
            if after != before {
                check_draws(after, []);
            }
            is_accepted
        });
    }
}

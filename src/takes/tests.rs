use super::writer::Writer;
use super::*;
use crate::settings::Action;
use crate::settings::Param;
use crate::tap::{Event, Item};

const RATE: f32 = 1000.0;

fn writer(folder: &Path) -> Writer {
    let mut writer = Writer::new(folder.to_owned(), "Lead/Voice.");
    send(&mut writer, Event::Start { sample_rate: RATE, lost_frames: 0 });
    writer
}

fn send(writer: &mut Writer, event: Event) {
    writer.receive(Item::Event(event)).unwrap();
}

fn run(writer: &mut Writer, position: Option<i64>, frames: usize) {
    send(writer, Event::Transport { position });
    writer.receive(Item::Sound(&[vec![[0.5, -0.5]; frames]])).unwrap();
}

/// Oldest first.
fn starts_and_lengths(folder: &Path) -> Vec<(f64, f64)> {
    Take::list(folder).iter().rev().map(|take| (take.start_seconds, take.seconds)).collect()
}

fn later_cues(take: &Take) -> Vec<(f64, Action)> {
    take.cues()
        .unwrap()
        .map(Result::unwrap)
        .skip(Param::COUNT)
        .map(|cue| (cue.seconds, cue.action))
        .collect()
}

#[test]
fn a_pause_continues_the_take_and_a_jump_or_loop_starts_another() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = writer(folder.path());
    run(&mut writer, None, 700);
    run(&mut writer, Some(2000), 1000);
    run(&mut writer, None, 700);
    send(&mut writer, Event::Change(Action::Set(Param::Glow, 2.0)));
    run(&mut writer, Some(3000), 500);
    run(&mut writer, Some(90_000), 20);
    run(&mut writer, Some(2000), 250);
    writer.close().unwrap();
    assert_eq!(starts_and_lengths(folder.path()), [(2.0, 1.5), (2.0, 0.25)]);
    let takes = Take::list(folder.path());
    assert!(takes[1].folder.ends_with("0001 Lead Voice.take"));
    assert_eq!(later_cues(&takes[1]), [(1.0, Action::Set(Param::Glow, 2.0))]);
    assert!(
        takes[0].cues().unwrap().any(|cue| cue.unwrap().action == Action::Set(Param::Glow, 2.0))
    );
}

#[test]
fn two_writers_never_share_a_take() {
    let folder = tempfile::tempdir().unwrap();
    let mut writers = [writer(folder.path()), writer(folder.path())];
    for (index, writer) in writers.iter_mut().enumerate() {
        run(writer, Some(0), 500 * (index + 1));
        writer.flush().unwrap();
    }
    assert_eq!(starts_and_lengths(folder.path()), [(0.0, 0.5), (0.0, 1.0)]);
}

#[test]
fn an_overrun_becomes_marked_silence_so_that_the_rest_stays_in_time() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = writer(folder.path());
    run(&mut writer, Some(0), 1000);
    send(&mut writer, Event::Start { sample_rate: RATE, lost_frames: 500 });
    send(&mut writer, Event::Transport { position: Some(1500) });
    send(&mut writer, Event::Change(Action::Set(Param::Glow, 2.0)));
    run(&mut writer, Some(1500), 500);
    writer.close().unwrap();
    assert_eq!(starts_and_lengths(folder.path()), [(0.0, 2.0)]);
    let expected = [(1.0, Action::Lost(0.5)), (1.5, Action::Set(Param::Glow, 2.0))];
    assert_eq!(later_cues(&Take::list(folder.path())[0]), expected);
}

#[test]
fn files_that_a_crash_cut_anywhere_still_read() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = writer(folder.path());
    run(&mut writer, Some(0), 1000);
    send(&mut writer, Event::Change(Action::Set(Param::Gain, -12.5)));
    writer.close().unwrap();
    let take = Take::list(folder.path()).remove(0);
    for name in [AUDIO, CHANGES] {
        let file = File::options().write(true).open(take.folder.join(name)).unwrap();
        file.set_len(file.metadata().unwrap().len() - 4).unwrap();
    }
    assert_eq!(starts_and_lengths(folder.path()), [(0.0, 0.999)]);
    assert_eq!(later_cues(&take), []);
}

#[test]
fn the_fixture_of_each_version_opens_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for (name, id, track, shows) in [
        ("take-1.take", "take-1", "", (0.0, "anything")),
        ("take-2.take", "5d1c0e6a9b7f3482", "Host / Åsa", (0.7, "voice")),
    ] {
        let take = Take::open(&fixtures.join(name)).unwrap();
        assert_eq!(
            (&*take.id, &*take.track, take.start_seconds, take.seconds),
            (id, track, 12.5, 0.5)
        );
        let sets = take.cues().unwrap().filter_map(|cue| match cue.unwrap().action {
            Action::Set(param, value) => Some((param, value)),
            _ => None,
        });
        let settings = crate::settings::Settings::default().with(sets);
        assert_eq!((settings[Param::Expression], settings.hears().id()), shows);
        let dent = Action::Dent(glam::Vec3::new(0.0, -1.0, 0.0));
        assert_eq!(
            later_cues(&take),
            [(0.1, Action::Set(Param::Skin, 13.0)), (0.2, dent), (0.3, Action::Lost(0.05))]
        );
    }
}

#[test]
fn sound_is_kept_when_the_host_never_plays_or_stays_before_zero() {
    for (position, start) in [(None, 0.0), (Some(-60_000), -59.7)] {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = writer(folder.path());
        send(&mut writer, Event::Transport { position });
        for frame in [[0.0; 2], [0.5; 2], [0.0; 2]] {
            writer.receive(Item::Sound(&[vec![frame; 300]])).unwrap();
        }
        writer.close().unwrap();
        assert_eq!(starts_and_lengths(folder.path()), [(start, 0.6)]);
        assert!(writer.takes().eq([&Take::list(folder.path())[0].id]));
    }
}

#[test]
fn each_other_voice_keeps_its_place_however_late_it_joins() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = writer(folder.path());
    run(&mut writer, Some(0), 100);
    let voices = [0.5, 0.0, 0.25, 0.0].map(|sample| vec![[sample; 2]; 100]);
    writer.receive(Item::Sound(&voices)).unwrap();
    writer.receive(Item::Sound(&voices[..1])).unwrap();
    writer.close().unwrap();
    let read = |file| -> Vec<f32> {
        let bytes = std::fs::read(file).unwrap();
        bytes[32..].as_chunks().0.iter().step_by(100).copied().map(f32::from_be_bytes).collect()
    };
    let others = Vec::from_iter(Take::list(folder.path())[0].others().map(read));
    assert_eq!(others, [[0.0; 3], [0.0, 0.25, 0.0]]);
}

#[test]
fn pre_roll_is_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = writer(folder.path());
    run(&mut writer, Some(-300), 200);
    run(&mut writer, Some(-100), 600);
    writer.close().unwrap();
    assert_eq!(starts_and_lengths(folder.path()), [(0.0, 0.5)]);
}

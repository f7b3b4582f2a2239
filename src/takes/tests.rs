use super::writer::Writer;
use super::*;
use crate::settings::Action;
use crate::settings::Param;
use crate::tap::{Event, Item};

const RATE: f32 = 1000.0;

fn writer(folder: &Path) -> Writer {
    writer_beside(folder, false)
}

fn writer_beside(folder: &Path, has_company: bool) -> Writer {
    let track = HostTrack { name: "Lead/Voice.".into(), number: None }.into();
    let seat = Seat { track, has_company: has_company.into(), ..Seat::default() };
    let mut writer = Writer::new(folder.to_owned(), seat.into());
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
        let origin = take.origin.as_ref().map(|it| (it.track_number, it.has_sound, it.ended_at));
        assert_eq!(origin, (take.version == 2).then_some((Some(2), true, Some(1_799_080_101.0))));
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

#[test]
fn linked_tracks_line_up_though_the_host_never_plays_and_a_silent_one_is_no_speaker() {
    let folder = tempfile::tempdir().unwrap();
    let mut writers = [(); 3].map(|()| writer_beside(folder.path(), true));
    for (writer, (quiet, level)) in writers.iter_mut().zip([(100, 0.5), (400, 0.5), (0, 1e-5)]) {
        let sound = [vec![[0.0; 2]; quiet], vec![[level; 2]; 1000 - quiet]].concat();
        writer.receive(Item::Sound(&[sound])).unwrap();
        writer.close().unwrap();
    }
    let takes = Take::list(folder.path());
    let pass = takes[0].pass_among(&takes);
    assert_eq!(Vec::from_iter(pass.iter().map(|take| take.start_seconds)), [0.1, 0.4]);
}

fn copy_of_fixture(name: &str, folder: PathBuf) -> Take {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    std::fs::create_dir(&folder).unwrap();
    for file in std::fs::read_dir(fixture).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    Take::open(&folder).unwrap()
}

#[test]
fn a_renamed_take_of_any_version_keeps_all_else_and_its_name_stays_text() {
    for fixture in ["take-1.take", "take-2.take"] {
        let folder = tempfile::tempdir().unwrap();
        let mut take = copy_of_fixture(fixture, folder.path().join("0007 Host.take"));
        for (name, plain) in
            [("../\"Åsa\" $(x)\\", "0007 Åsa    x.take"), ("???", "0007.take"), ("!", "0007.take")]
        {
            let renamed = take.rename(name).unwrap();
            assert_eq!(
                renamed,
                Take { folder: folder.path().join(plain), track: name.into(), ..take }
            );
            assert_eq!(Take::list(folder.path()), std::slice::from_ref(&renamed));
            take = renamed;
        }
    }
}

#[test]
fn a_rename_is_refused_for_a_bad_name_or_one_that_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    let take = copy_of_fixture("take-2.take", folder.path().join("0007 Host.take"));
    copy_of_fixture("take-2.take", folder.path().join("0007 Copy.take"));
    copy_of_fixture("take-1.take", folder.path().join("0007 Guest.take"));
    std::fs::create_dir(folder.path().join("0007 Empty.take")).unwrap();
    let before = Take::list(folder.path());
    for name in ["Copy", "Guest", "Empty", " ", "two\nlines", &"x".repeat(101)] {
        assert!(take.rename(name).is_err(), "{name}");
        assert_eq!(Take::list(folder.path()), before, "{name}");
    }
}

#[test]
fn only_a_finished_takes_own_files_are_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = writer(folder.path());
    run(&mut writer, Some(0), 500);
    writer.receive(Item::Sound(&vec![vec![[0.5; 2]; 100]; 2])).unwrap();
    writer.flush().unwrap();
    let take = Take::list(folder.path()).remove(0);
    for refusal in [take.clone().delete().unwrap_err(), take.rename("Host").unwrap_err()] {
        assert!(refusal.to_string().contains("still being recorded"));
    }
    writer.close().unwrap();
    // As a crash leaves it.
    File::create_new(take.folder.join(in_use::FILE)).unwrap();
    take.clone().delete().unwrap();
    assert!(!take.folder.exists());

    let successor = copy_of_fixture("take-2.take", take.folder.clone());
    assert!(take.clone().delete().is_err());
    std::fs::write(take.folder.join("clip.mp4"), "mine").unwrap();
    successor.delete().unwrap();
    let left = std::fs::read_dir(&take.folder).unwrap().map(|file| file.unwrap().file_name());
    assert!(left.eq(["clip.mp4"]));
}

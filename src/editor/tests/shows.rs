//! Making a show in the Video tab, and keeping it in a project or a file.

use super::*;
use crate::settings::Theme;
use crate::store::episode::Episode;
use glam::UVec2;

fn load(file: &Path) -> Episode {
    Episode::load(file, &Library::of_user()).unwrap()
}

#[test]
fn a_pass_is_offered_as_a_show_whose_speakers_can_be_left_out() {
    let mut rig = Rig::after_a_pass();
    assert_eq!(rig.sources(), ["0002 Host", "0003 Guest", "0004 Caller"]);
    rig.click("Use the current look");
    let restyled = rig.episode().speakers.into_iter().map(|role| !role.values.is_empty());
    assert!(restyled.eq([false, true, false]));
    for label in ["Include Host", "Include Caller", "Include Guest"] {
        rig.click(label);
    }
    assert_eq!(rig.sources(), ["0003 Guest"]);
    assert_eq!(rig.status().selection.unwrap().name, "0003 Guest");
}

#[test]
fn a_take_with_guests_is_offered_with_all_of_them() {
    let mut rig = Rig::after_a_pass();
    let (take, guest) = (rig.file("0001 Guest.take"), rig.file("0001 Guest.take/audio.au"));
    let role = |source: &Path, name: &str| crate::store::episode::Role {
        source: Some(source.into()),
        name: Some(name.into()),
        ..Default::default()
    };
    let show =
        Episode { speakers: vec![role(&take, "Ada"), role(&guest, "Bo")], ..Episode::default() };
    show.save(&take.join(crate::takes::SHOW_FILE)).unwrap();
    rig.pick("0003 Guest: 0:04, from 0:00", "0001 Guest: 0:04, from 0:00");
    assert_eq!(rig.episode().speakers, show.speakers);
    assert_eq!(rig.status().selection.unwrap().name, "0001 show");
}

#[test]
fn the_export_has_the_size_rate_and_cut_that_were_set() {
    let mut rig = Rig::after_a_pass();
    rig.fill_in("Size value", "96x64");
    rig.pick("30 a second", "25 a second");
    rig.preview();
    rig.fill_in("Time of in point", "1");
    rig.fill_in("Time of out point", "1.2");
    for label in ["PNG", "Export video"] {
        rig.click(label);
    }
    rig.wait_until(|rig| rig.shows("Wrote"));
    let frames = Vec::from_iter(rig.file("0002 show 96x64").read_dir().unwrap().flatten());
    assert_eq!(frames.len(), 5);
    assert_eq!(image::image_dimensions(frames[0].path()).unwrap(), (96, 64));
}

#[test]
fn the_choices_outlast_the_project_and_a_new_bounce_but_for_the_cut() {
    let mut rig = Rig::after_a_pass();
    rig.fill_in("Name of Host", "Ada");
    rig.fill_in("Show's title", "Episode \"12\"");
    rig.pick("No theme", "Night");
    for label in ["Include Caller", "Tall"] {
        rig.click(label);
    }
    rig.preview();
    rig.fill_in("Time of in point", "1");
    std::fs::write(rig.file("cover.PNG"), "").unwrap();
    rig.drop_file(&rig.file("cover.PNG"));
    let episode = rig.episode();
    assert_eq!(episode.speakers[0].name.as_deref(), Some("Ada"));
    assert_eq!((episode.theme, episode.from), (Some(Theme::Night), Some(1.0)));
    assert_eq!(episode.art, Some(rig.file("cover.PNG")));

    let memory = lock(&rig.instance.videos).memory(&lock(&rig.instance.takes));
    let (project, reopened) = (serde_json::to_string(&memory).unwrap(), Instance::default());
    assert!(project.len() < 1000, "{project}");
    lock(&reopened.takes).folder = rig.file("");
    let memory = serde_json::from_str(&project).unwrap();
    lock(&reopened.videos).restore(memory, &mut lock(&reopened.takes));
    assert_eq!(reopened.video_status(&rig.settings()).selection.unwrap().episode, episode);

    for (number, track) in [(5, "Host"), (6, "Guest"), (7, "Caller")] {
        rig.write_take(number, track, 300);
    }
    lock(&rig.instance.takes).restore(vec!["take 6".into()]);
    assert_eq!(rig.sources(), ["0005 Host", "0006 Guest"]);
    let again = rig.episode();
    assert_eq!(again.speakers[0].name.as_deref(), Some("Ada"));
    assert_eq!((again.title, again.from), (Some("Episode \"12\"".into()), None));
}

#[test]
fn saving_replaces_a_file_only_by_a_button_that_says_so() {
    let mut rig = Rig::after_a_pass();
    std::fs::write(rig.file("mine.toml"), "precious").unwrap();
    rig.click("Save show");
    rig.fill_in("File name", "mine");
    assert_eq!(std::fs::read_to_string(rig.file("mine.toml")).unwrap(), "precious");
    rig.click("Replace the file of this name");
    assert!(rig.shows("Saved"));
    assert_eq!(load(&rig.file("mine.toml")).speakers.len(), 3);

    let unasked = VideoCommand::SaveShow { file: rig.file("mine.toml"), may_replace: false };
    assert!(rig.instance.obey(Command::Video(unasked), &rig.settings()).is_err());
}

#[test]
fn an_opened_show_keeps_what_the_editor_has_no_control_for() {
    let mut rig = Rig::after_a_pass();
    let text = "version = 1\ntitle = 'Old'\nsize = '640x360'\nfps = 12.5\nto = 3\nglow = 0.5\n\
        [[speaker]]\nsource = '0001 Guest.take'\nname = 'Bo'\npreset = 'ember'\nstart = 0.5\n\
        [[speaker]]\nsource = '0002 Host.take'\nchannel = 2\nskin = 'jade'\n";
    std::fs::write(rig.file("old.toml"), text).unwrap();
    for label in ["Open show", "old.toml"] {
        rig.click(label);
    }
    let old = load(&rig.file("old.toml"));
    assert_eq!((rig.episode(), old.size), (old.clone(), Some(UVec2::new(640, 360))));
    rig.fill_in("Show's title", "New");
    rig.click("Save show");
    rig.fill_in("File name", "new");
    assert_eq!(load(&rig.file("new.toml")), Episode { title: Some("New".into()), ..old });
}

#[test]
fn a_dropped_toml_file_is_a_preset_or_a_show_and_a_damaged_show_changes_nothing() {
    let mut rig = Rig::after_a_pass();
    std::fs::write(rig.file("look.toml"), "# For a speaker\nversion = 1\nglow = 2").unwrap();
    rig.drop_file(&rig.file("look.toml"));
    assert_eq!(rig.settings()[Param::Glow], 2.0);

    let before = rig.episode();
    std::fs::write(rig.file("bad.toml"), "version = 1\n[[speaker]]\nsource = 'gone.wav'").unwrap();
    rig.drop_file(&rig.file("bad.toml"));
    (0..15).for_each(|_| rig.wait());
    assert!(rig.shows("bad.toml: line 3") && !rig.shows("Back to live"));
    assert_eq!(rig.episode(), before);
}

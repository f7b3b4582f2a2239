//! Recording, picking and tidying takes in the Video tab.

use super::*;
use crate::export::Format;
use crate::hearing::demo_voice;
use crate::store::episode::Episode;
use crate::takes::{Take, au_header};
use std::path::PathBuf;

impl Rig {
    /// The Video tab of the Guest's instance, after two passes. The earlier had only the Guest.
    pub(super) fn after_a_pass() -> Self {
        let mut rig = Self::sized(vec2(DEFAULT_SIZE.x, 1000.0));
        rig.write_take(1, "Guest", 100);
        for (number, track) in [(2, "Host"), (3, "Guest"), (4, "Caller")] {
            rig.write_take(number, track, 200);
        }
        lock(&rig.instance.takes).restore(vec!["take 1".into(), "take 3".into()]);
        rig.click("Video");
        rig
    }

    /// Four seconds of speech, in which the glow changes.
    pub(super) fn write_take(&self, number: usize, track: &str, began_at: u32) {
        let folder = self.file(&format!("{number:04} {track}.take"));
        std::fs::create_dir_all(&folder).unwrap();
        let voice = demo_voice().into_iter().cycle().skip(30_000 * number).take(4 * 48_000);
        let sound = voice.flat_map(|sample| [sample.to_be_bytes(); 2]).flatten();
        let label = format!(
            "version = 2\nid = 'take {number}'\ntrack = '{track}'\nstart_seconds = 0.0\n\
             instance = '{track}'\ninstance_created_at = {number}.0\nprocess = 1\nlap = 0\n\
             had_company = true\nhas_sound = true\nbegan_at = {began_at}.0\nended_at = {began_at}.5\n"
        );
        let audio = Vec::from_iter(au_header(48_000, 2).into_iter().chain(sound));
        std::fs::write(folder.join("audio.au"), audio).unwrap();
        std::fs::write(folder.join("changes.txt"), "0 resolution=32\n1 glow=1.5\n").unwrap();
        std::fs::write(folder.join("take.toml"), label).unwrap();
    }

    /// In the folder of takes.
    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.presets.path().join("videos").join(name)
    }

    pub(super) fn status(&self) -> VideoStatus {
        self.instance.video_status(&self.settings())
    }

    pub(super) fn episode(&self) -> Episode {
        self.status().selection.unwrap().episode
    }

    pub(super) fn sources(&self) -> Vec<String> {
        let roles = self.episode().speakers.into_iter();
        roles.map(|role| crate::live::stem(&role.source.unwrap())).collect()
    }

    /// Replaces what a field holds.
    pub(super) fn fill_in(&mut self, label: &str, text: &str) {
        self.click(label);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.enter(text);
    }

    pub(super) fn pick(&mut self, shown: &str, row: &str) {
        self.harness.get_by_value(shown).click();
        self.wait();
        self.click(row);
    }

    pub(super) fn drop_file(&mut self, file: &Path) {
        assert!(self.editor.borrow_mut().as_mut().unwrap().open_file(file));
        self.wait();
    }
}

#[test]
fn with_no_take_the_tab_holds_nothing_of_shows_but_opening_one() {
    let mut rig = Rig::new();
    rig.click("Video");
    assert!(rig.shows("Record take") && rig.shows("Open show"));
    assert!(!["SHOW", "SPEAKERS", "Captions", "Delete"].iter().any(|label| rig.shows(label)));
}

#[test]
fn a_take_is_renamed_and_deleted_only_after_a_question() {
    let mut rig = Rig::after_a_pass();
    let names = |rig: &Rig| Vec::from_iter(Take::list(&rig.file("")).into_iter().map(|t| t.track));
    rig.fill_in("Rename take", "Åsa");
    assert_eq!(rig.sources(), ["0002 Host", "0003 Åsa", "0004 Caller"]);
    for label in ["Delete take", "Keep it", "Delete take"] {
        rig.click(label);
        assert_eq!(names(&rig), ["Caller", "Åsa", "Host", "Guest"]);
    }
    rig.click("Delete for good");
    assert_eq!(names(&rig), ["Caller", "Host", "Guest"]);
    assert!(!rig.shows("Delete for good"));
}

#[test]
fn a_new_take_replaces_one_that_was_picked_though_record_was_pressed_elsewhere() {
    let mut rig = Rig::after_a_pass();
    rig.pick("0003 Guest: 0:04, from 0:00", "0001 Guest: 0:04, from 0:00");
    assert_eq!(rig.sources(), ["0001 Guest"]);
    let mut tap = rig.instance.hub.new_tap(1);
    lock(&rig.instance.takes).record();
    let (voices, transport) = (&[[&[0.1; 9600][..]; 2]], crate::tap::Transport::Free);
    tap.write(crate::tap::Block { voices, sample_rate: 48_000.0, transport });
    lock(&rig.instance.takes).stop_recording();
    rig.wait_until(|rig| rig.sources() == ["0005"]);
}

#[test]
fn a_transparent_take_gets_a_format_with_alpha_or_a_warning_before_the_export() {
    let mut rig = Rig::new();
    let mut tap = rig.instance.hub.new_tap(1);
    for label in ["Video", "Record take", "Stop recording"] {
        rig.click(label);
    }
    rig.wait_until(|rig| rig.shows("Nothing was recorded"));
    for label in ["Stage", "Transparent", "Video", "Record take"] {
        rig.click(label);
    }
    let (voices, transport) = (&[[&[0.1; 9600][..]; 2]], crate::tap::Transport::Free);
    tap.write(crate::tap::Block { voices, sample_rate: 48_000.0, transport });
    rig.click("Stop recording");
    rig.wait_until(|rig| rig.shows("Record take"));
    for label in ["Stage", "Solid", "Video"] {
        rig.click(label);
    }
    let status = rig.status();
    assert_eq!(status.selection.unwrap().format, Format::Mov);
    assert!(!rig.shows("will be black"));
    rig.click("MP4");
    assert!(rig.shows("will be black"));
}

#[test]
fn a_files_track_and_channel_are_picked_from_lists() {
    let mut rig = Rig::new();
    let file = rig.presets.path().join("two.mkv");
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    ffmpeg.args(
        "-v error -f lavfi -i anullsrc=cl=mono:d=1 -f lavfi -i anullsrc=cl=quad:d=1".split(' '),
    );
    assert!(
        ffmpeg.args("-map 0 -map 1 -c:a flac".split(' ')).arg(&file).status().unwrap().success()
    );
    rig.editor.borrow_mut().as_mut().unwrap().offer_for_export(&file);
    for (list, row) in [("Find the track", "Track 2"), ("Find the channel", "Channel 4")] {
        rig.wait_until(|rig| rig.harness.query_by_value(list).is_some());
        rig.harness.get_by_value(list).click();
        rig.wait();
        rig.click(row);
    }
    let pick = rig.status().pick;
    assert_eq!((pick.track, pick.channel), (Some(1), Some(3)));
}

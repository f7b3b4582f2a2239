//! The preview and its transport.

use super::*;
use crate::export::{Performance, Replay, Report};
use crate::media::Cancel;
use crate::render::{Alpha, Offscreen};

impl Rig {
    pub(super) fn preview(&mut self) {
        self.click("Preview");
        self.settle();
    }

    fn previewed(&self) -> PreviewStatus {
        let mut editor = self.editor.borrow_mut();
        editor.as_mut().unwrap().video_state(true, 0.0).unwrap().preview.unwrap()
    }

    fn settle(&mut self) {
        self.wait_until(|rig| rig.previewed().sight.is_settled);
        self.wait();
    }

    #[track_caller]
    fn assert_previews_the_exports_frame(&mut self, offscreen: &mut Offscreen, seconds: f64) {
        self.settle();
        let (cancel, sight) = (Cancel::default(), self.previewed().sight);
        assert_eq!((sight.problem, sight.frame_seconds), (None, seconds));
        let performance = Performance::open(&self.episode(), &Library::of_user(), &cancel).unwrap();
        let mut replay = Replay::new(&performance, &cancel, &mut Report::default()).unwrap();
        replay.add_captions(&performance, 0.0..f64::INFINITY, &cancel).unwrap();
        let frames = [&sight.frame.unwrap(), replay.frame_at(seconds).unwrap().unwrap()];
        let [previewed, exported] = frames.map(|frame| offscreen.draw(frame).unwrap());
        assert!(previewed == exported);
    }
}

#[test]
fn the_previewed_frame_is_the_exports_after_any_seek_or_change() {
    let mut rig = Rig::after_a_pass();
    let offscreen = &mut Offscreen::new(glam::UVec2::new(320, 180), Alpha::Straight).unwrap();
    rig.preview();
    rig.assert_previews_the_exports_frame(offscreen, 0.0);
    for (typed, seconds) in [("2.49", 2.5), ("0:03", 3.0), ("0.5", 0.5), ("99", 119.0 / 30.0)] {
        rig.fill_in("Time of playhead", typed);
        rig.assert_previews_the_exports_frame(offscreen, seconds);
    }
    rig.fill_in("Time of playhead", "2");
    rig.fill_in("Show's title", "Episode 12");
    rig.fill_in("Name of Guest", "Bo");
    rig.assert_previews_the_exports_frame(offscreen, 2.0);
    image::RgbaImage::from_pixel(8, 8, [250, 240, 200, 255].into())
        .save(rig.file("a.png"))
        .unwrap();
    for label in ["Include Host", "Include Caller"] {
        rig.click(label);
        rig.assert_previews_the_exports_frame(offscreen, 2.0);
    }
    let captions = "1\n00:00:01,000 --> 00:00:03,500\nOne two three four five\n";
    std::fs::write(rig.file("a.srt"), captions).unwrap();
    for file in ["a.png", "a.srt"] {
        rig.drop_file(&rig.file(file));
        rig.assert_previews_the_exports_frame(offscreen, 2.0);
    }
    assert!(rig.previewed().sight.frame.unwrap().caption.is_some());
}

#[test]
fn the_frame_has_the_videos_shape_and_there_are_three_ways_back() {
    let mut rig = Rig::after_a_pass();
    for (shape, ratio, way_back) in [
        ("Tall", 9.0 / 16.0, "Back to live"),
        ("Square", 1.0, "Preview"),
        ("Wide", 16.0 / 9.0, "Look"),
    ] {
        rig.click("Preview");
        rig.click(shape);
        let frame = rig.harness.get_by_label("Previewed frame").rect();
        assert!((frame.aspect_ratio() - ratio).abs() < 0.01 && !rig.shows("Picture"), "{frame}");
        rig.click(way_back);
        assert!(rig.shows("Picture") && rig.shows("Sensitivity") && !rig.shows("Scrub bar"));
    }
}

#[test]
fn it_plays_from_the_in_point_to_the_out_point_and_pauses() {
    let mut rig = Rig::after_a_pass();
    rig.preview();
    rig.click("Scrub bar");
    let middle = rig.previewed().seconds;
    assert!((middle - 2.0).abs() < 0.04, "{middle}");
    rig.click("Set out");
    let quarter = (rig.harness.get_by_label("Scrub bar").rect().width() - 20.0) / 4.0;
    rig.drag("In point", vec2(quarter, 0.0));
    let episode = rig.episode();
    assert!((episode.from.unwrap() - 1.0).abs() < 0.01 && episode.to.unwrap() <= middle);
    assert!(rig.shows("Only from 0:01 to 0:02"));

    rig.harness.get_by_label("Play").click();
    rig.wait_until(|rig| (1.1..1.5).contains(&rig.previewed().sight.frame_seconds));
    rig.click("Pause");
    let paused = rig.previewed().seconds;
    rig.wait();
    assert!(rig.previewed().seconds == paused && paused < 1.9);
    rig.click("Play");
    rig.wait_until(|rig| !rig.previewed().is_playing);
    assert!((middle - rig.previewed().seconds - 1.0 / 30.0).abs() < 1e-6);
    rig.click("Use all");
    assert_eq!((rig.episode().from, rig.episode().to), (None, None));
}

#[test]
fn a_file_that_is_chosen_in_the_browser_opens_the_preview() {
    let mut rig = Rig::after_a_pass();
    std::fs::write(rig.file("bad.srt"), "1\n00:00:01,000 --> soon\nHello\n").unwrap();
    let art = VideoCommand::Attach(Attachment::Art, rig.file("gone.png"));
    rig.instance.obey(Command::Video(art), &rig.settings()).unwrap();
    rig.wait();
    for label in ["Captions", "bad.srt", "Remove art"] {
        rig.click(label);
    }
    rig.settle();
    assert!(rig.shows("bad.srt: line 2") && rig.shows("Back to live"));
}

#[test]
fn a_bad_file_is_named_in_the_tab_until_it_is_removed() {
    let mut rig = Rig::after_a_pass();
    std::fs::write(rig.file("cover.png"), "no picture").unwrap();
    rig.drop_file(&rig.file("cover.png"));
    rig.settle();
    assert!(rig.shows("cover.png") && rig.previewed().sight.frame.is_none());
    rig.click("Remove art");
    rig.settle();
    assert!(!rig.shows("cover.png") && rig.previewed().sight.frame.is_some());
}

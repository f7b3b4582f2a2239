//! The standalone on a virtual screen and a virtual microphone.

use crate::rig::host::HOLD_STILL;
use crate::rig::microphone::{Microphone, client};
use crate::rig::screen::{
    EXPORT, NOTICE, PICTURE, RECORD, Screen, Server, Shot, VIDEO_TAB, settled_shot,
};
use crate::rig::{Running, TURN, orbvox, prints, speech, status_field, wait_until};
use orbvox::lock;
use orbvox::store::episode::Episode;
use orbvox::store::preset::Library;
use orbvox::takes::Take;
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;
use std::time::{Duration, Instant};

pub struct Desk {
    pub screen: Screen,
    server: Server,
    home: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Desk {
    pub fn new() -> Self {
        let (turn, server) = (lock(&TURN), Server::start());
        let screen = Screen::connect(&server.display);
        Self { screen, server, home: tempfile::tempdir().unwrap(), _turn: turn }
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn settings_file(&self) -> PathBuf {
        self.home().join(".config/orbvox/settings.toml")
    }

    /// Remembers settings that hold the picture still, and these lines.
    pub fn remember(&self, lines: &str) {
        let still = orbvox::store::document::compose(&[], HOLD_STILL.into_iter());
        std::fs::create_dir_all(self.settings_file().parent().unwrap()).unwrap();
        std::fs::write(self.settings_file(), still + lines).unwrap();
    }

    pub fn display(&self) -> &str {
        &self.server.display
    }

    pub fn command(&self) -> std::process::Command {
        let mut command = orbvox();
        client(&mut command, self.home()).env("DISPLAY", self.display());
        command
    }

    pub fn launch(&self, arguments: &[&str]) -> Running {
        Running::start(self.command().args(arguments))
    }

    /// A minute of speech. `mix` is an ffmpeg filter that lays it out in channels.
    pub fn speech_file(&self, mix: &str) -> PathBuf {
        let file = self.home().join("speech.wav");
        speech::write(&speech::speech(-24.0).repeat(8), &file, &["-y", "-af", mix]);
        file
    }

    pub fn settled(&self) -> Shot {
        settled_shot(&self.screen, PICTURE, || ())
    }

    #[track_caller]
    pub fn wait_for_motion(&self, from: &Shot) {
        wait_until("the body moves", || self.screen.shot(PICTURE).difference(from) > 0.03);
    }

    fn shows_notice(&self) -> bool {
        self.screen.shot(NOTICE).lit() > 0.005
    }
}

pub fn quit(mut app: Running) {
    app.signal("TERM");
    assert!(app.wait().success());
}

#[test]
fn it_follows_the_default_microphone_and_plays_nothing() {
    for (format, mix) in [
        ("channels=1 rate=16000 format=s16le", "anull"),
        ("channels=4 rate=44100", "pan=quad|c1=c0"),
    ] {
        let desk = Desk::new();
        let microphone = Microphone::plug_in(desk.home(), format);
        desk.remember("");
        let app = desk.launch(&[]);
        let rest = desk.settled();
        assert!(!desk.shows_notice());
        assert_eq!(
            (microphone.streams("source-outputs"), microphone.streams("sink-inputs")),
            (1, 0)
        );
        let _speaker = microphone.speak(&desk.speech_file(mix));
        desk.wait_for_motion(&rest);
        quit(app);
    }
}

#[test]
fn the_picked_device_and_channel_are_used_and_remembered() {
    let desk = Desk::new();
    let microphone = Microphone::plug_in(desk.home(), "channels=2");
    assert!(
        prints(client(&mut orbvox(), desk.home()).args(["list", "devices"]))
            .contains("alsa:pulse ")
    );
    desk.remember("device = \"alsa:pulse\"\nchannel = 1\n");
    let app = desk.launch(&[]);
    let _speaker = microphone.speak(&desk.speech_file("pan=stereo|c1=c0"));
    std::thread::sleep(Duration::from_secs(2));
    let rest = desk.settled();

    desk.screen.click(890, 124);
    desk.screen.click(830, 226);
    desk.wait_for_motion(&rest);
    quit(app);
    let saved = std::fs::read_to_string(desk.settings_file()).unwrap();
    for line in ["device = \"alsa:pulse\"", "channel = 2", "drift_x = 0"] {
        assert!(saved.lines().any(|saved| saved == line), "{line} is not in\n{saved}");
    }
}

#[test]
fn quitting_keeps_the_browser_source_and_its_port() {
    let (desk, port) = (Desk::new(), crate::rig::browser::free_port());
    let lines = format!("serve = true\nport = {port}\n");
    desk.remember(&lines);
    let app = desk.launch(&["--demo"]);
    crate::rig::screen::wait_for_a_moving_body(&desk.screen);
    quit(app);
    let saved = std::fs::read_to_string(desk.settings_file()).unwrap();
    assert!(saved.contains(&lines), "{saved}");
}

/// How often the threads that deal with sound have run, by choice or not.
fn input_activity(app: &Running) -> u64 {
    let tasks = std::fs::read_dir(format!("/proc/{}/task", app.0.id())).unwrap();
    let is_input = |task: &PathBuf| {
        let name = std::fs::read_to_string(task.join("comm")).unwrap_or_default();
        name.starts_with("input") || name.starts_with("cpal")
    };
    let runs = |task: PathBuf| {
        let fields = ["voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"];
        fields.map(|name| status_field(task.join("status"), name)).iter().sum::<u64>()
    };
    tasks.map(|task| task.unwrap().path()).filter(is_input).map(runs).sum()
}

#[test]
fn it_recovers_from_unplugging_with_and_without_an_error() {
    let desk = Desk::new();
    let mut microphone = Microphone::plug_in(desk.home(), "");
    let file = desk.speech_file("anull");
    desk.remember("");
    let app = desk.launch(&[]);
    let rest = desk.settled();
    for signal in ["KILL", "STOP"] {
        microphone.server.signal(signal);
        wait_until("a notice shows", || desk.shows_notice());
        assert!(desk.settled().difference(&rest) < 0.001);
        let before = input_activity(&app);
        std::thread::sleep(Duration::from_secs(2));
        assert!(input_activity(&app).saturating_sub(before) < 150, "it spins while it waits");

        match signal {
            "KILL" => microphone = Microphone::plug_in(desk.home(), ""),
            _ => microphone.server.signal("CONT"),
        }
        let returned = Instant::now();
        wait_until("the notice goes", || !desk.shows_notice());
        println!("back {:?} after {signal}", returned.elapsed());
        let _speaker = microphone.speak(&file);
        desk.wait_for_motion(&rest);
    }
    microphone.server.signal("STOP");
    wait_until("a notice shows", || desk.shows_notice());
    quit(app);
}

#[test]
fn the_labelled_demo_plays_on_request_and_when_there_is_no_microphone() {
    for arguments in [&["--demo"][..], &[]] {
        let desk = Desk::new();
        let microphone = (!arguments.is_empty()).then(|| Microphone::plug_in(desk.home(), ""));
        desk.remember("");
        let app = desk.launch(arguments);
        wait_until("the label shows", || desk.shows_notice());
        desk.wait_for_motion(&desk.screen.shot(PICTURE));
        assert!(microphone.is_none_or(|microphone| microphone.streams("source-outputs") == 0));
        quit(app);
    }
}

#[test]
fn a_take_from_the_microphone_survives_a_crash() {
    let desk = Desk::new();
    let microphone = Microphone::plug_in(desk.home(), "");
    let mut app = desk.launch(&[]);
    let _speaker = microphone.speak(&desk.speech_file("anull"));
    wait_until("it draws", || desk.screen.shot(PICTURE).lit() > 0.05);
    desk.screen.press(&[VIDEO_TAB, RECORD]);
    let takes = || Take::list(&desk.home().join("Videos/Orbvox"));
    wait_until("two seconds are on disk", || {
        takes().first().is_some_and(|take| take.seconds > 2.0)
    });
    app.signal("KILL");
    app.wait();
    let lines = prints(orbvox().arg("analyse").arg(&takes()[0].folder));
    assert!(lines.lines().count() >= 120 && lines.contains("\"active\":true"));
}

#[test]
fn a_dropped_file_plays_and_exports_and_a_dropped_preset_loads() {
    let desk = Desk::new();
    let microphone = Microphone::plug_in(desk.home(), "");
    desk.remember("");
    let app = desk.launch(&[]);
    let (rest, window) = (desk.settled(), desk.screen.window_of_size([1040, 680]));
    desk.screen.drop_file(window, &desk.speech_file("anull"));
    desk.wait_for_motion(&rest);
    assert_eq!((microphone.streams("source-outputs"), microphone.streams("sink-inputs")), (0, 1));

    let short = desk.home().join("short.flac");
    speech::write(&speech::speech(-20.0)[..9600], &short, &[]);
    desk.screen.drop_file(window, &short);
    wait_until("the microphone is back", || microphone.streams("source-outputs") == 1);
    desk.screen.press(&[EXPORT]);
    let video = desk.home().join("Videos/Orbvox/short wide.mp4");
    wait_until("the video is written", || video.exists());
    assert!(
        crate::rig::media::probe(&video, "width,nb_frames")
            .starts_with("width=1920\nnb_frames=6\n")
    );

    let rest = desk.settled();
    desk.screen.drop_file(window, &crate::rig::fixture("preset-1.toml"));
    desk.wait_for_motion(&rest);
    quit(app);
}

/// A busy computer may be slow to start the speech, so the seconds count from its first sound.
fn wait_for_other_voices(desk: &Desk, count: usize, seconds: f64) -> Take {
    let takes = || Take::list(&desk.home().join("Videos/Orbvox")).into_iter();
    let heard = || takes().find(|take| take.others().count() == count);
    wait_until("the others are heard", || heard().is_some());
    let end = heard().unwrap().seconds + seconds;
    wait_until("enough is on disk", || heard().is_some_and(|take| take.seconds > end));
    heard().unwrap()
}

#[test]
fn a_second_channel_or_device_carries_the_other_speaker_into_a_take() {
    for other in ["", "other_device = \"alsa:pulse\"\n"] {
        let desk = Desk::new();
        let microphone = Microphone::plug_in(desk.home(), "channels=2");
        desk.remember(&format!("channel = 1\nother = true\nother_channel = 2\n{other}"));
        let app = desk.launch(&[]);
        desk.settled();
        assert_eq!(microphone.streams("source-outputs"), if other.is_empty() { 1 } else { 2 });
        let _speaker = microphone.speak(&desk.speech_file("pan=stereo|c1=c0"));
        desk.screen.press(&[VIDEO_TAB, RECORD]);
        let take = wait_for_other_voices(&desk, 1, 3.0);
        quit(app);
        let lines = prints(orbvox().arg("analyse").arg(take.folder));
        assert!(lines.matches("listening").count() > 60 && !lines.contains("speaking"), "{other}");
    }
}

#[test]
fn a_speaker_is_added_named_remembered_and_removed_in_the_voice_tab() {
    let (add, name, remove) = ((890, 157), (850, 315), (990, 315));
    let desk = Desk::new();
    let microphone = Microphone::plug_in(desk.home(), "channels=2");
    desk.remember("resolution = 32\n");
    let saved = || std::fs::read_to_string(desk.settings_file()).unwrap();
    let app = desk.launch(&[]);
    let alone = desk.settled();
    desk.screen.press(&[add]);
    wait_until("the speaker is saved", || saved().contains("[[speaker]]"));
    desk.screen.press(&[name]);
    desk.screen.input(&format!("windowfocus {} type Bo", desk.screen.window_of_size([1040, 680])));
    wait_until("the name is saved", || saved().ends_with("name = \"Bo\"\nchannel = 2\n"));
    assert!(saved().contains("\nchannel = 1\n"));
    assert_eq!(microphone.streams("source-outputs"), 1);
    quit(app);

    let app = desk.launch(&[]);
    assert!(desk.settled().difference(&alone) > 0.03);
    desk.screen.press(&[remove]);
    wait_until("the first is alone", || desk.screen.shot(PICTURE).difference(&alone) < 0.001);
    quit(app);
    assert!(!saved().contains("[[speaker]]"));
}

/// The middle pitch of a recording's voiced ticks.
fn usual_pitch(file: &Path) -> f64 {
    let lines = prints(orbvox().arg("analyse").arg(file));
    let pitch = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["pitch"].as_f64();
    let mut voiced = Vec::from_iter(lines.lines().filter_map(pitch).filter(|&pitch| pitch > 0.0));
    assert!(voiced.len() > 60, "{} voiced ticks in {}", voiced.len(), file.display());
    voiced.sort_by(f64::total_cmp);
    voiced[voiced.len() / 2]
}

#[test]
fn a_take_with_guests_holds_their_voices_and_a_show_file_that_renders() {
    let desk = Desk::new();
    let microphone = Microphone::plug_in(desk.home(), "channels=2");
    desk.remember("resolution = 32\n");
    let flags =
        "--speaker Ann=1 --speaker Bo=2 --speaker Cy=alsa:pulse@2 --speaker-preset Cy=ember";
    let app = desk.launch(&Vec::from_iter(flags.split(' ')));
    wait_until("it draws", || desk.screen.shot(PICTURE).lit() > 0.02);
    wait_until("both streams are open", || microphone.streams("source-outputs") == 2);
    let _speaker = microphone.speak(&desk.speech_file("pan=stereo|c1=c0"));
    desk.screen.press(&[VIDEO_TAB, RECORD]);
    let take = wait_for_other_voices(&desk, 2, 6.0);
    quit(app);

    let file = take.folder.join("show.toml");
    let episode = Episode::load(&file, &Library { folder: desk.home().into() }).unwrap();
    let names = Vec::from_iter(episode.speakers.iter().flat_map(|role| role.name.as_deref()));
    assert_eq!(names, ["Ann", "Bo", "Cy"]);
    let [same_stream, own_stream] =
        [1, 2].map(|index| usual_pitch(episode.speakers[index].source.as_ref().unwrap()));
    assert!((own_stream / same_stream - 1.0).abs() < 0.06, "{own_stream} and {same_stream} Hz");
    let still = desk.home().join("still.png");
    // The status is 3, since the first speaker said nothing.
    crate::rig::finish(
        orbvox().arg("render").arg(file).args(["--at", "1", "--size", "160x90", "-o"]).arg(&still),
    );
    assert!(still.exists());
}

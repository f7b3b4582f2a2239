//! Several instances of the built plugins: one press, one pass, and projects that stay apart.

use crate::rig::host::{Format, Host, Processor, Setup};
use crate::rig::media::{Pixel, frames};
use crate::rig::player::pass_through;
use crate::rig::screen::{PICTURE, RECORD, Screen, VIDEO_TAB};
use crate::rig::speech::speech;
use crate::rig::{Running, as_own_host, orbvox, succeeds, threads_named, wait_until};
use orbvox::live::Instance;
use orbvox::settings::{Action, Param};
use orbvox::takes::{Playhead, Take, user_folder};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

const SECOND: usize = 48_000;
const BLOCK: usize = 960;
const START: usize = 10 * SECOND;

struct Track {
    processor: Box<dyn Processor>,
    host: Box<dyn Host>,
    sound: Vec<f32>,
    /// From this block of each run on, the glow is full.
    glows_from: usize,
}

impl Track {
    fn new(format: Format, name: &'static str, number: i64) -> Self {
        let mut host = format.load();
        host.set_track(name, number);
        let sound = speech(-20.0)[SECOND / 10 * number as usize..][..SECOND].to_vec();
        let glows_from = 10 * number as usize;
        Self { processor: host.activate(Setup::default()), host, sound, glows_from }
    }

    /// The button is Stop while the instance is armed.
    fn press_record(&mut self) {
        let screen = Screen::from_environment();
        assert!(self.host.open_editor(screen.window([0, 0, 1040, 680]), 1.0));
        wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
        let before = armed();
        screen.press(&[VIDEO_TAB, RECORD]);
        wait_until("the press arrives", || armed() != before);
        self.host.close_editor();
    }

    /// `None` is a stopped transport, under which the sound is still monitored.
    fn process(&mut self, block: usize, start: Option<usize>) {
        let sound = &self.sound[block * BLOCK % SECOND..][..BLOCK];
        let glow = [(0, Param::Glow, if block < self.glows_from { 0.0 } else { 2.0 })];
        let position = start.map(|start| (start + block * BLOCK) as i64);
        pass_through(&mut *self.processor, &[sound, sound], &glow, position);
    }

    fn assert_is_in(&self, take: &Take) {
        assert_eq!((take.start_seconds, take.seconds), (10.0, 1.0), "{take:?}");
        let bytes = std::fs::read(take.audio()).unwrap();
        let left = bytes[32..].as_chunks().0.iter().step_by(2).copied().map(f32::from_be_bytes);
        assert!(left.eq(self.sound.iter().copied()), "{take:?}");
        let mut cues = take.cues().unwrap().map(Result::unwrap);
        let glow = cues.find(|cue| cue.action == Action::Set(Param::Glow, 2.0)).unwrap();
        assert_eq!((glow.seconds * SECOND as f64).round() as usize, self.glows_from * BLOCK);
    }
}

fn armed() -> usize {
    threads_named("take writer").len()
}

fn bounce(tracks: &mut [Track]) {
    tracks.iter_mut().for_each(|track| track.host.set_offline(true));
    for block in 0..SECOND / BLOCK {
        tracks.iter_mut().for_each(|track| track.process(block, Some(START)));
    }
}

/// The passes in the takes folder, each once, by their speakers' names and then oldest first.
fn passes() -> Vec<Vec<Take>> {
    let (takes, mut passes) = (Take::list(&user_folder()), Vec::new());
    for pass in takes.iter().rev().map(|take| take.pass_among(&takes)) {
        if !passes.contains(&pass) {
            passes.push(pass);
        }
    }
    passes.sort_by_key(|pass| names(pass));
    passes
}

fn names(pass: &[Take]) -> String {
    Vec::from_iter(pass.iter().map(|take| &*take.track)).join(" ")
}

fn names_of_passes() -> Vec<String> {
    passes().iter().map(|pass| names(pass)).collect()
}

fn render(pass: &[Take], options: &[&str]) -> Vec<Vec<Pixel>> {
    let folder = tempfile::tempdir().unwrap();
    let (mut command, output) = (orbvox(), folder.path().join("%02d.png"));
    command.arg("render").args(pass.iter().map(|take| &take.folder)).args(options);
    succeeds(command.args(["--size", "192x108", "--set", "resolution=32", "-o"]).arg(&output));
    frames(&output, 192, 108)
}

#[test]
fn one_press_records_every_track_as_one_pass() {
    as_own_host(&[], || {
        for (format, order) in [(Format::Clap, [0, 1, 2]), (Format::Vst3, [1, 2, 0])] {
            _ = std::fs::remove_dir_all(user_folder());
            let named = [("Åsa/2", 3), ("Host", 1), ("Guest", 2), ("Silent", 4), ("Gone", 5)];
            let mut tracks = Vec::from(named.map(|(name, at)| Track::new(format, name, at)));
            tracks[3].sound.fill(0.0);
            tracks[4].press_record();
            assert_eq!(armed(), 5);
            tracks.pop();
            wait_until("the removed instance has left", || armed() == 4);

            bounce(&mut tracks);
            bounce(&mut tracks);
            tracks[1].press_record();
            wait_until("all have stopped", || armed() == 0);
            let expected = order.map(|index| named[index].0).join(" ");
            assert_eq!(names_of_passes(), [expected.clone(), expected], "{format:?}");
            let passes = passes();
            assert!(passes[0].iter().all(|take| !passes[1].contains(take)));
            for (take, &index) in passes.iter().flat_map(|pass| pass.iter().zip(&order)) {
                tracks[index].assert_is_in(take);
            }
            if format == Format::Vst3 {
                // The first track's lane is the first to move, at 0.2 s.
                let [whole, unlit] =
                    [&[][..], &["--set", "glow=0"]].map(|set| render(&passes[0], set));
                let differs = whole.iter().zip(&unlit).position(|(a, b)| a != b);
                assert_eq!((whole.len(), differs), (30, Some(6)));
            }
        }
    });
}

#[test]
fn a_copy_of_the_project_in_the_same_process_is_not_recorded() {
    as_own_host(&[], || {
        for format in Format::ALL {
            _ = std::fs::remove_dir_all(user_folder());
            let project = |names: [_; 2]| [0, 1].map(|at| Track::new(format, names[at], at as i64));
            let (mut first, mut copy) = (project(["A1", "A2"]), project(["B1", "B2"]));
            for (original, copy) in first.iter_mut().zip(&mut copy) {
                assert!(copy.host.restore(&original.host.save()));
            }
            // Its project is in a tab that the host stops running.
            let mut suspended = Track::new(format, "C", 1);
            first[0].press_record();
            assert_eq!(armed(), 5);
            (0..20).for_each(|block| suspended.process(block, None));

            let mut blocks = 0..;
            wait_until("the copy is let go", || {
                let block = blocks.next().unwrap();
                first.iter_mut().for_each(|track| track.process(block, Some(START)));
                copy.iter_mut().for_each(|track| track.process(block, None));
                armed() == 3
            });
            // The copy now records for itself, and its Stop is its own.
            copy[1].press_record();
            assert_eq!(armed(), 5);
            for block in blocks.take(20) {
                first.iter_mut().for_each(|track| track.process(block, Some(START)));
                copy.iter_mut().for_each(|track| track.process(block, Some(6 * START)));
            }
            copy[0].press_record();
            wait_until("the copy has stopped", || armed() == 3);
            first[1].press_record();
            wait_until("all have stopped", || armed() == 0);
            assert_eq!(names_of_passes(), ["A1 A2", "B1 B2"], "{format:?}");
            assert_eq!(Take::list(&user_folder()).len(), 4);
        }
    });
}

/// One process of the next test. Files in the home folder tell it when to go on.
fn host_tracks(names: &'static str) {
    let home = std::env::home_dir().unwrap();
    let format = if names.starts_with(['B', 'C']) { Format::Clap } else { Format::Vst3 };
    let mut tracks = Vec::from_iter(names.split(' ').map(|name| Track::new(format, name, 1)));
    tracks[0].press_record();
    std::fs::write(home.join(names), "").unwrap();
    while !home.join("bounce").exists() {
        std::thread::sleep(Duration::from_millis(5));
    }
    bounce(&mut tracks);
}

#[test]
fn instances_in_processes_of_their_own_are_one_pass_and_other_projects_are_not() {
    as_own_host(&[], || {
        if let Ok(names) = std::env::var("ORBVOX_TEST_TRACKS") {
            return host_tracks(names.leak());
        }
        let home = std::env::home_dir().unwrap();
        let hosts = ["A", "B", "C1 C2", "D1 D2"].map(|names| {
            let mut command = Command::new(std::env::current_exe().unwrap());
            command.args(std::env::args().skip(1)).env("ORBVOX_TEST_TRACKS", names);
            let host = Running::start(&mut command);
            wait_until("it is armed", || home.join(names).exists());
            host
        });
        std::fs::write(home.join("bounce"), "").unwrap();
        hosts.into_iter().for_each(|mut host| assert!(host.wait().success()));
        assert_eq!(names_of_passes(), ["A B", "C1 C2", "D1 D2"]);
    });
}

#[test]
fn a_watched_instance_listens_to_its_own_project_and_keeps_no_removed_one_alive() {
    as_own_host(&[], || {
        let [watched, peer, stranger] = [(); 3].map(|()| Instance::default());
        let playheads = [(&watched, 0), (&peer, 0), (&stranger, 60_000)];
        playheads.iter().for_each(|(instance, _)| instance.link.join());
        assert!(!peer.hub.voice.has_listeners());

        let viewer = watched.show.viewer();
        viewer.advance();
        assert!(peer.hub.voice.has_listeners() && stranger.hub.voice.has_listeners());
        wait_until("the other project is let go", || {
            for (instance, position_ms) in playheads {
                instance.link.seat.beacon.show(Playhead { is_playing: false, position_ms }, BLOCK);
            }
            viewer.advance();
            !stranger.hub.voice.has_listeners()
        });
        assert!(peer.hub.voice.has_listeners());

        let (hub, voice) = (Arc::downgrade(&peer.hub), Arc::downgrade(&peer.hub.voice));
        drop(peer);
        assert_eq!(hub.strong_count(), 0);
        viewer.advance();
        assert_eq!(voice.strong_count(), 0);
    });
}

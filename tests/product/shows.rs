//! Episodes of several speakers, from the command line.

use crate::conversation::dialogue;
use crate::rig::media::{difference, frames, pixels};
use crate::rig::speech::{self, decode};
use crate::rig::{ffmpeg, fixture, orbvox, prints, refuses, succeeds};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const SECOND: usize = 48_000;
const SKETCH: &str = "--size 96x54 --fps 10 --set resolution=32";

struct Studio(tempfile::TempDir);

impl Studio {
    /// The guest talks from 2 to 6 s, and the host from 9 to 13 s.
    fn new() -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        for (samples, name) in dialogue().iter().zip(["host.wav", "guest.wav"]) {
            speech::write(&samples[..14 * SECOND], &studio.path(name), &[]);
        }
        studio
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn orbvox(&self, arguments: &str) -> Command {
        let mut command = orbvox();
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    fn render(&self, output: &str, arguments: &str) -> PathBuf {
        succeeds(&mut self.orbvox(&format!("render {arguments} {SKETCH} -o {output}")));
        self.path(output)
    }

    /// The states of all speakers at each of these seconds.
    fn states(&self, arguments: &str, seconds: &[u64]) -> Vec<String> {
        let text = prints(&mut self.orbvox(&format!("analyse {arguments}")));
        let lines: Vec<Value> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let at = |&second: &u64| {
            let of_tick = lines.iter().filter(|line| line["tick"] == 60 * second);
            Vec::from_iter(of_tick.map(|line| line["state"].as_str().unwrap())).join(" ")
        };
        seconds.iter().map(at).collect()
    }
}

#[test]
fn speakers_come_from_files_tracks_channels_or_the_names_in_captions() {
    let studio = Studio::new();
    for options in [
        "-map 0 -map 1 -c:a flac tracks.mkv",
        "-filter_complex amerge channels.wav",
        "-filter_complex amix mixed.wav",
    ] {
        succeeds(
            ffmpeg()
                .current_dir(&studio.0)
                .args(format!("-i host.wav -i guest.wav {options}").split(' ')),
        );
    }
    let captions = "WEBVTT\n\n00:02.000 --> 00:06.000\n<v Guest>A question\n\n00:09.000 --> 00:13.000\n<v Host>An answer\n";
    fs::write(studio.path("named.vtt"), captions).unwrap();
    for inputs in [
        "guest.wav host.wav",
        "tracks.mkv --track 2 --track 1",
        "channels.wav --channel 2 --channel 1",
        "mixed.wav --captions named.vtt",
    ] {
        assert_eq!(
            studio.states(inputs, &[4, 11]),
            ["speaking listening", "listening speaking"],
            "{inputs}"
        );
    }
}

#[test]
fn the_sound_is_everyone_without_clipping_or_the_finished_mix() {
    let studio = Studio::new();
    let [host, guest] = ["host.wav", "guest.wav"].map(|name| decode(&studio.path(name)));
    let heard = decode(&studio.render("both.mov", "host.wav guest.wav"));
    assert_eq!(heard.len(), host.len());
    assert!((0..heard.len()).all(|at| (heard[at] - host[at] - guest[at]).abs() < 1e-4));

    let peak = host.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    let loud = Vec::from_iter(host[9 * SECOND..].iter().map(|sample| 0.95 * sample / peak));
    speech::write(&loud, &studio.path("loud.wav"), &[]);
    speech::write(&loud[..2 * SECOND], &studio.path("mix.wav"), &[]);
    let heard = decode(&studio.render("loud.mov", "loud.wav loud.wav loud.wav"));
    assert!(heard.iter().zip(&loud).all(|(heard, loud)| (heard - loud * 0.89 / 0.95).abs() < 1e-3));

    let mixed = studio.render("mixed.mov", "host.wav guest.wav --sound mix.wav");
    assert_eq!((frames(&mixed, 96, 54).len(), decode(&mixed).len()), (20, 2 * SECOND));
}

#[test]
fn takes_line_up_by_the_hosts_timeline_and_keep_their_automation() {
    let studio = Studio::new();
    let voice = &speech::speech(-20.0)[..3 * SECOND];
    for (name, start, changes) in [("a.take", 100, ""), ("b.take", 105, "2.5 state=thinking\n")] {
        let take = studio.path(name);
        fs::create_dir(&take).unwrap();
        let samples = voice.iter().flat_map(|sample| [sample.to_be_bytes(); 2]).flatten();
        let audio = Vec::from_iter(orbvox::takes::au_header(48_000, 2).into_iter().chain(samples));
        fs::write(take.join("audio.au"), audio).unwrap();
        fs::write(take.join("changes.txt"), format!("version 1\n0 state=auto\n{changes}")).unwrap();
        let label = fs::read_to_string(fixture("take-2.take/take.toml")).unwrap();
        let label = label.replace("start_seconds = 12.5", &format!("start_seconds = {start}.0"));
        fs::write(take.join("take.toml"), label).unwrap();
    }
    assert_eq!(
        studio.states("a.take b.take", &[1, 7]),
        ["speaking listening", "listening speaking"]
    );
    let last =
        prints(&mut studio.orbvox("analyse a.take b.take")).lines().last().unwrap().to_owned();
    assert!(last.contains("\"tick\":479,\"speaker\":2") && last.contains("thinking"), "{last}");
}

#[test]
fn a_show_file_gives_what_its_flags_give_from_any_folder_and_a_clip_is_part_of_the_whole() {
    let studio = Studio::new();
    fs::create_dir(studio.path("shows")).unwrap();
    fs::copy(fixture("snapshots/iris.png"), studio.path("art.png")).unwrap();
    fs::write(studio.path("a.srt"), "1\n00:00:02,000 --> 00:00:06,000\nFront centre front left\n")
        .unwrap();
    let show = "version = 1\ntitle = 'Twelve'\nart = '../art.png'\ncaptions = '../a.srt'\nto = 4\n\
        [[speaker]]\nsource = '../host.wav'\nname = 'H'\n[[speaker]]\nsource = '../guest.wav'\nname = 'G'\nskin = 'jade'\n";
    fs::write(studio.path("shows/12.toml"), show).unwrap();
    let flags = "host.wav guest.wav --name H --name G --set 2:skin=jade --title Twelve --art art.png --captions a.srt";
    let whole = frames(&studio.render("whole/%03d.png", "shows/12.toml"), 96, 54);
    assert_eq!(whole.len(), 40);
    assert!(
        difference(&pixels(&studio.render("flags.png", &format!("{flags} --at 3"))), &whole[30])
            < 0.01
    );
    studio.render("clip/%d.png", "shows/12.toml --from 3.5 --to 3.6");
    assert!(difference(&pixels(&studio.path("clip/35.png")), &whole[35]) < 0.01);
}

#[test]
fn what_is_wrong_with_a_show_is_said_before_any_drawing() {
    let studio = Studio::new();
    fs::write(studio.path("bad.toml"), "version = 1\n[[speaker]]\nsource = 'gone.wav'\n").unwrap();
    fs::write(studio.path("bad.srt"), "1\n00:00:01,000 --> soon\nHello\n").unwrap();
    fs::copy(fixture("snapshots/iris.png"), studio.path("art.png")).unwrap();
    for (arguments, cause) in [
        ("bad.toml", "bad.toml: line 3: cannot read"),
        ("host.wav --captions bad.srt", "bad.srt: line 2"),
        ("host.wav --art guest.wav", "guest.wav"),
        ("host.wav --font guest.wav", "guest.wav"),
        ("host.wav gone.wav", "cannot read gone.wav"),
        ("host.wav --name A --name B", "2 times, for 1 speaker"),
        ("host.wav guest.wav --set 3:glow=1", "no speaker 3"),
        (
            "host.wav guest.wav guest.wav --preset jade --preset ember",
            "once for all, or once for each",
        ),
        ("host.wav bad.toml", "must be the only input"),
        (&"host.wav ".repeat(7), "at most 6 speakers"),
    ] {
        // With no graphics driver, drawing would be what fails.
        let mut command = studio.orbvox(&format!("render {arguments} -o new.mp4"));
        let message = refuses(command.env("WGPU_BACKEND", "noop"));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    let message =
        refuses(&mut studio.orbvox("render host.wav --art art.png --at 1 -o art.png --force"));
    assert!(message.contains("is the input") && !studio.path("new.mp4").exists(), "{message}");
}

//! Files as people really have them: joined, paused, cut short, or with the voice tucked away.
//!
//! `ORBVOX_FFMPEG_DIR` runs these against another version of ffmpeg.

use crate::rig::media::{Folder, SKETCH, probe};
use crate::rig::speech::decode;
use crate::rig::{Running, ffmpeg, fixture, orbvox, refuses, succeeds, wait_until};
use orbvox::playhead::LiveShow;
use orbvox::tap::{Block, Hub, Transport};
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Arc;

const SECOND: usize = 48_000;
const PICTURE: &str = "-f lavfi -i color=s=16x16:r=10";
const HISS: &str = "-f lavfi -i anoisesrc=a=0.003:r=48000:d=2:seed=1";

struct Outcome {
    status: i32,
    said: String,
    printed: String,
}

fn run(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [said, printed] =
        [output.stderr, output.stdout].map(|text| String::from_utf8(text).unwrap());
    Outcome { status: output.status.code().unwrap(), said, printed }
}

fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum()
}

fn share(ticks: &[bool]) -> f64 {
    ticks.iter().filter(|&&is_active| is_active).count() as f64 / ticks.len() as f64
}

impl Folder {
    fn ffmpeg(&self, arguments: &str) -> Vec<u8> {
        succeeds(ffmpeg().current_dir(&self.0).arg("-y").args(arguments.split_whitespace()))
    }

    /// Encodes the voice once with each of these options, and joins the results byte for byte.
    fn join(&self, name: &str, parts: &[&str]) {
        let parts = parts.iter().map(|options| self.ffmpeg(&format!("-i voice.wav {options} -")));
        fs::write(self.path(name), parts.collect::<Vec<_>>().concat()).unwrap();
    }

    /// A WAV file that does not say what its channels are. Each is a multiple of the voice.
    fn field_recording(&self, name: &str, gains: &[f32]) {
        let voice = self.voice();
        let samples = voice.iter().flat_map(|sample| gains.iter().map(move |gain| gain * sample));
        let data: Vec<u8> = samples.flat_map(|x| ((x * 32_768.0) as i16).to_le_bytes()).collect();
        let (count, size, tag) = (gains.len() as u32, data.len() as u32, u32::from_le_bytes);
        let start = [tag(*b"RIFF"), size + 36, tag(*b"WAVE"), tag(*b"fmt "), 16, count << 16 | 1];
        let rest = [48_000, 96_000 * count, 16 << 16 | (2 * count), tag(*b"data"), size];
        let header = start.into_iter().chain(rest).flat_map(u32::to_le_bytes);
        fs::write(self.path(name), Vec::from_iter(header.chain(data))).unwrap();
    }

    fn voice(&self) -> Vec<f32> {
        decode(&self.path("voice.wav"))
    }

    fn analyse(&self, arguments: &str) -> Outcome {
        run(orbvox().current_dir(&self.0).arg("analyse").args(arguments.split(' ')))
    }

    /// Whether each tick is active, in an analysis that must be a plain success.
    fn activity(&self, arguments: &str) -> Vec<bool> {
        let Outcome { status, said, printed } = self.analyse(arguments);
        assert_eq!(status, 0, "{arguments}: {said}");
        printed.lines().map(|line| line.contains(r#""active":true"#)).collect()
    }

    fn film(&self, arguments: &str) -> Outcome {
        run(&mut self.command(&format!("{arguments} -o out.mov --force --fps 2 {SKETCH}")))
    }

    /// Each channel of the sound in a video that must be a plain success.
    fn soundtrack(&self, arguments: &str) -> Vec<Vec<f32>> {
        let Outcome { status, said, .. } = self.film(arguments);
        assert_eq!(status, 0, "{arguments}: {said}");
        let count = if probe(&self.path("out.mov"), "channels").contains("=1") { 1 } else { 2 };
        let all: Vec<f32> = bytemuck::pod_collect_to_vec(&self.ffmpeg("-i out.mov -f f32le -"));
        (0..count).map(|side| all[side..].iter().step_by(count).copied().collect()).collect()
    }

    /// Checks that the picture and the video's sound hold the voice at these times and no other.
    fn assert_speaks_at(&self, name: &str, starts: &[f64], tolerance: f64) {
        let (voice, sound) = (self.voice(), &self.soundtrack(name)[0]);
        let (ticks, seconds) = (self.activity(name), sound.len() as f64 / SECOND as f64);
        assert_eq!(ticks.len(), sound.len() / 800, "{name}");
        assert!((seconds - starts[starts.len() - 1] - 2.0).abs() <= tolerance, "{name}: {seconds}");
        let mut quiet_from = 0.0;
        for &start in starts {
            let tick_at = |seconds: f64| ((seconds * 60.0) as usize).min(ticks.len());
            assert!(share(&ticks[tick_at(start)..tick_at(start + 2.0)]) > 0.3, "{name}, {start}");
            let pause = ticks.get(tick_at(quiet_from)..tick_at(start - 0.1)).unwrap_or_default();
            assert!(!pause.contains(&true), "{name} moves before {start} s");
            quiet_from = start + 2.5;

            let [from, to] = [-tolerance, tolerance].map(|by| ((start + by) * 48e3) as usize);
            let likeness = |at: usize| -> f32 {
                voice.iter().zip(&sound[at..]).step_by(16).map(|(a, b)| 16.0 * a * b).sum()
            };
            let level = (from..to).step_by(4).map(likeness).fold(0.0, f32::max) / energy(&voice);
            assert!((0.6..1.2).contains(&level), "{name} has {level} of the voice at {start} s");
        }
    }

    fn assert_holds_the_voice(&self, arguments: &str) {
        let (voice, sound) = (self.voice(), self.soundtrack(arguments));
        let error: Vec<f32> = voice.iter().zip(&sound[0]).map(|(a, b)| a - b).collect();
        assert!(
            sound[0].len() == voice.len() && energy(&error) < 0.01 * energy(&voice),
            "{arguments}"
        );
        let gap = share(&self.activity(arguments)) - share(&self.activity("voice.wav"));
        assert!(gap.abs() < 0.03, "{arguments}: {gap}");
    }
}

#[test]
fn a_change_of_rate_or_channels_loses_and_adds_nothing() {
    let folder = Folder::new();
    for (name, first, second) in [
        ("channels.mp3", "-ac 2 -f mp3", "-f mp3"),
        ("rate.mp3", "-ar 24000 -f mp3", "-ar 44100 -f mp3"),
        ("rate.aac", "-ar 32000 -f adts", "-ar 48000 -ac 2 -f adts"),
        ("down.ogg", "-c:a libvorbis -f ogg", "-ar 22050 -c:a libvorbis -f ogg"),
        ("up.ogg", "-ar 22050 -c:a libvorbis -f ogg", "-ac 2 -c:a libopus -f ogg"),
        ("up.ts", "-ar 22050 -c:a aac -f mpegts", "-c:a aac -f mpegts"),
        ("mp2.ts", "-ar 32000 -c:a mp2 -f mpegts", "-ac 2 -c:a mp2 -f mpegts"),
        ("surround.ts", "-ac 2 -c:a aac -f mpegts", "-ar 32000 -ac 6 -c:a aac -f mpegts"),
    ] {
        folder.join(name, &[first, second]);
        folder.assert_speaks_at(name, &[0.0, 2.0], 0.13);
        let whole = folder.soundtrack(name);
        let part = folder.soundtrack(&format!("{name} --from 2.5 --to 3.5"));
        assert!(part[0] == whole[0][5 * SECOND / 2..7 * SECOND / 2], "{name}");
    }
}

#[test]
fn a_pause_in_the_timestamps_is_kept() {
    let folder = Folder::new();
    folder.ffmpeg("-stream_loop 1 -i voice.wav twice.wav");
    for (name, pause) in
        [("a.webm", 4.0), ("a.mkv", 0.3), ("a.mp4", 4.0), ("a.ts", 12.0), ("a.flv", 4.0)]
    {
        let filter = format!("asetnsamples=960,asetpts='PTS+gte(T,2)*{pause}/TB'");
        folder.ffmpeg(&format!("-i twice.wav -af {filter} {name}"));
        folder.assert_speaks_at(name, &[0.0, 2.0 + pause], 0.06);
    }
}

#[test]
fn sound_that_starts_after_its_picture_stays_in_time() {
    let folder = Folder::new();
    for (name, late) in [
        ("a.mp4", 2.0),
        ("a.webm", 0.1),
        ("a.mkv", 2.0),
        ("a.ts", 2.0),
        ("b.ts", 9.0),
        ("a.flv", 9.0),
    ] {
        folder.ffmpeg(&format!("{PICTURE}:d=12 -itsoffset {late} -i voice.wav {name}"));
        folder.assert_speaks_at(name, &[late], 0.06);
    }
}

#[test]
fn a_broadcast_clock_that_starts_late_wraps_or_jumps_adds_nothing() {
    let folder = Folder::new();
    let at = |seconds| format!("-output_ts_offset {seconds} -f mpegts");
    for (name, start) in [("late.ts", 600), ("wraps.ts", 95_441)] {
        folder.join(name, &[&at(start)]);
        folder.assert_speaks_at(name, &[0.0], 0.03);
    }
    for (name, first, second) in [("back.ts", 600, 0), ("on.ts", 0, 600)] {
        folder.join(name, &[&at(first), &at(second)]);
        folder.assert_speaks_at(name, &[0.0, 2.0], 0.06);
    }
    let paused = "-af aloop=1:96000,asetnsamples=960,asetpts='N/SR/TB+gte(N,96000)*3/TB' -f mpegts";
    folder.join("both.ts", &[&at(600), paused]);
    folder.assert_speaks_at("both.ts", &[0.0, 2.0, 7.0], 0.08);
}

#[test]
fn wobbling_timestamps_and_an_encoders_delay_add_nothing() {
    let folder = Folder::new();
    let wobble = "asetnsamples=960,asetpts='PTS+gt(N,0)*(random(0)-0.5)*0.06/TB'";
    folder.ffmpeg(&format!("-i voice.wav -af {wobble} -c:a pcm_s16le wobbly.mkv"));
    assert!(folder.soundtrack("wobbly.mkv") == [folder.voice()]);
    for name in ["a.mp3", "a.opus", "a.m4a", "a.webm"] {
        folder.ffmpeg(&format!("-i voice.wav {name}"));
        let (sound, voice) = (&folder.soundtrack(name)[0], folder.voice());
        let error: Vec<f32> = voice.iter().zip(sound).map(|(a, b)| a - b).collect();
        assert!(energy(&error) < 0.05 * energy(&voice), "{name}");
    }
}

#[test]
fn the_default_track_is_taken_if_it_has_sound_and_otherwise_the_voice() {
    let folder = Folder::new();
    let mux = |first: &str, default: usize| {
        folder.ffmpeg(&format!(
            "{first} -i voice.wav -map 0 -map 1 -c:a flac -metadata:s:a:1 title=Mic \
             -disposition:a:{} 0 -disposition:a:{default} default a.mkv",
            1 - default
        ))
    };
    let (silence, tone) = ("-f lavfi -i anullsrc=d=2", "-f lavfi -i sine=d=1");
    for (first, default) in [(silence, 1), (tone, 1), (silence, 0), (HISS, 0)] {
        mux(first, default);
        folder.assert_holds_the_voice("a.mkv");
        let said = folder.analyse("a.mkv").said;
        assert_eq!(said.contains("Took track 2: Mic of a.mkv"), default == 0, "{said}");
    }
    assert_eq!(folder.analyse("a.mkv --track 1").status, 3);
    mux(tone, 0);
    assert_eq!(folder.activity("a.mkv").len(), 60);
    folder.assert_holds_the_voice("a.mkv --track 2");
    for (options, cause) in [
        ("--track 3", "no track 3, only 2"),
        ("--track 2 --channel 2", "track 2 has no channel 2, only 1"),
        ("--track 0", "invalid value"),
    ] {
        let message = refuses(&mut folder.command(&format!("a.mkv -o a.mov {options}")));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_voice_is_found_on_any_of_64_channels() {
    let folder = Folder::new();
    for (count, channel) in [(3, 3), (6, 4), (8, 4), (10, 1), (64, 57)] {
        let gains = Vec::from_iter((1..=count).map(|at| f32::from(at == channel)));
        folder.field_recording("a.wav", &gains);
        folder.assert_holds_the_voice("a.wav");
        assert!(
            folder.analyse("a.wav").said.contains(&format!("channel {channel} of the {count}"))
        );
    }
    folder.assert_holds_the_voice("a.wav --channel 57");
    assert_eq!(folder.analyse("a.wav --channel 56").status, 3);
    folder.field_recording("copies.wav", &[0.0, 1.0, -1.0, 1.0, 0.0]);
    folder.assert_holds_the_voice("copies.wav");
    // The voice on what claims to be the subwoofer, beside a loud tone and hiss.
    folder.ffmpeg(&format!(
        "-i voice.wav -f lavfi -i sine=r=48000:d=2 {HISS} \
         -filter_complex amerge=3,pan=5.1|FL=4*c1|FR=c2|LFE=c0 masked.wav"
    ));
    folder.assert_holds_the_voice("masked.wav");
    folder.field_recording("a.wav", &[1.0; 65]);
    assert!(refuses(&mut folder.command("a.wav -o a.mov")).contains("65 channels; the most is 64"));
}

#[test]
fn two_people_on_a_field_recorder_are_both_heard() {
    let folder = Folder::new();
    folder.ffmpeg("-i voice.wav -af pan=7.1|c4=c0|c6=c0,adelay=0|0|0|0|0|0|3000 -f f32le a.raw");
    folder.ffmpeg("-f f32le -ar 48000 -ac 8 -i a.raw -c:a pcm_s16le a.mka");
    folder.assert_speaks_at("a.mka", &[0.0, 3.0], 0.01);
}

#[test]
fn a_stereo_or_surround_mix_keeps_its_sides() {
    let folder = Folder::new();
    let inputs = "-i voice.wav -f lavfi -i sine=r=48000:d=2 -f lavfi -i sine=50:r=48000:d=2";
    let mix =
        |layout| folder.ffmpeg(&format!("{inputs} -filter_complex amerge=3,pan={layout} a.wav"));
    for layout in ["stereo|c0=c0|c1=0.05*c1", "stereo|c1=c0", "stereo|c0=c0|c1=c0"] {
        mix(layout);
        let sides = folder.soundtrack("a.wav");
        assert!(folder.ffmpeg("-i out.mov -f f32le -") == folder.ffmpeg("-i a.wav -f f32le -"));
        assert!(sides.len() == 2 && share(&folder.activity("a.wav")) > 0.3, "{layout}");
    }
    mix("5.1|FC=c0|FR=c1|LFE=6*c2");
    let (sides, voice) = (folder.soundtrack("a.wav"), folder.voice());
    assert!(sides[0] == voice, "the left side is the centre alone, with no subwoofer");
    assert!(energy(&sides[1]) > 1.5 * energy(&voice));
}

#[test]
fn sides_that_cancel_move_the_body_and_are_heard_in_mono() {
    let folder = Folder::new();
    folder.field_recording("inverted.wav", &[1.0, -1.0]);
    folder.assert_holds_the_voice("inverted.wav");
    assert!(folder.soundtrack("inverted.wav") == [folder.voice(), folder.voice()]);
}

#[test]
fn live_sides_that_cancel_are_heard_too_also_on_the_sidechain() {
    let voice = Folder::new().voice();
    let inverted: Vec<f32> = voice.iter().map(|sample| -sample).collect();
    let silence = vec![0.0; voice.len()];
    let states_of = |own: [&[f32]; 2], other: [&[f32]; 2]| {
        let hub = Arc::<Hub>::default();
        let (mut tap, mut live) = (hub.new_tap(2), LiveShow::new(hub));
        live.advance(0.0);
        Vec::from_iter((0..120).map(|tick| {
            let voices = &[own, other].map(|sides| sides.map(|side| &side[800 * tick..][..800]));
            tap.write(Block { voices, sample_rate: 48e3, transport: Transport::Free });
            live.advance((tick + 1) as f64 / 60.0);
            (
                live.show().lead().state().id(),
                live.show().lead().bins().iter().any(|&bin| bin > 100),
            )
        }))
    };
    let own = states_of([&voice, &inverted], [&silence; 2]);
    assert!(own.iter().filter(|(_, is_loud)| *is_loud).count() > 60);
    let other = states_of([&silence; 2], [&voice, &inverted]);
    assert!(other.iter().filter(|(state, _)| *state == "listening").count() > 60);
}

#[test]
fn floats_over_full_scale_are_lowered_alike_in_a_part_and_in_the_whole() {
    let folder = Folder::new();
    let rising = "aeval='val(0)*if(lt(t,1),1,20)'";
    folder.ffmpeg(&format!("-i voice.wav -af {rising} -c:a pcm_f32le hot.wav"));
    let (hot, whole) = (decode(&folder.path("hot.wav")), &folder.soundtrack("hot.wav")[0]);
    let peak = hot.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    assert!(peak > 4.0 && hot.iter().zip(whole).all(|(a, b)| (a * 0.89 / peak - b).abs() < 1e-5));
    assert!(folder.soundtrack("hot.wav --to 0.5")[0] == whole[..SECOND / 2]);

    let glitches = "aeval='if(eq(n,900),sqrt(-1),if(eq(n,901),500,val(0)))'";
    folder.ffmpeg(&format!("-i voice.wav -af {glitches} -c:a pcm_f32le glitch.wav"));
    assert!(folder.soundtrack("glitch.wav")[0][902..] == folder.voice()[902..]);
}

#[test]
fn a_cut_file_is_rendered_and_says_where_it_broke_off() {
    let folder = Folder::new();
    folder.ffmpeg("-stream_loop 3 -i voice.wav long.wav");
    let film = format!("{PICTURE}:d=8");
    for (name, options) in [
        ("a.m4a", "-movflags +faststart"),
        ("a.mp3", "-q:a 4"),
        ("a.wav", ""),
        ("b.wav", "-rf64 always"),
        ("a.aiff", ""),
        ("a.flac", ""),
        ("a.ogg", ""),
        ("a.mkv", &film),
        ("a.flv", &film),
        ("a.ts", ""),
        ("a.m2ts", ""),
        ("a.webm", ""),
        ("b.webm", "-live 1"),
    ] {
        folder.ffmpeg(&format!("-i long.wav {options} {name}"));
        assert!(folder.activity(name).len() >= 479, "{name}");
        let whole = fs::read(folder.path(name)).unwrap();
        fs::write(folder.path(name), &whole[..whole.len() * 3 / 5 + 1]).unwrap();
        let Outcome { status, said, printed } = folder.analyse(name);
        let place = said.split_once(&format!("{name} broke off at ")).map(|(_, rest)| &rest[..4]);
        let seconds: f64 = place.unwrap_or_else(|| panic!("{name}: {said}")).parse().unwrap();
        assert!(status == 3 && (seconds - printed.lines().count() as f64 / 60.0).abs() < 0.03);
    }
    let Outcome { status, said, .. } = folder.film("a.m4a");
    assert!(status == 3 && said.matches("broke off at 4.").count() == 1, "{said}");
    assert!(decode(&folder.path("out.mov")).len() > 4 * SECOND);
    assert_eq!(folder.soundtrack("a.m4a --to 3")[0].len(), 3 * SECOND);
    assert_eq!(folder.analyse("long.wav --other a.m4a").status, 3);
    assert!(refuses(&mut folder.command("a.m4a --at 7 -o a.png")).contains("broke off at 4."));
}

#[test]
fn sound_that_cannot_be_decoded_is_not_dropped_in_silence() {
    let folder = Folder::new();
    folder.join("a.ts", &["-c:a mp2 -f mpegts", "-c:a aac -f mpegts"]);
    let Outcome { status, said, .. } = folder.analyse("a.ts");
    assert!(status == 3 && said.contains("or is damaged"), "{said}");
}

#[test]
fn a_whole_file_of_unknown_or_misleading_length_is_a_plain_success() {
    let folder = Folder::new();
    // Its quiet start makes a guess from the bitrate far too long.
    folder.ffmpeg("-i voice.wav -af adelay=3000 -q:a 0 -write_xing 0 guessed.mp3");
    assert!(folder.activity("guessed.mp3").len() >= 300);
    folder.join("words.mp3", &["-t 0.3 -f mp3"; 5]);
    assert!(folder.activity("words.mp3").len() >= 90);
    for format in ["wav", "flac", "mp3", "webm", "flv", "ogg", "caf"] {
        folder.join("streamed", &[&format!("-f {format}")]);
        assert!(folder.activity("streamed").len() >= 119, "{format}");
    }
    for name in ["a.mp4", "a.mkv", "a.flv", "a.ts", "a.avi"] {
        folder.ffmpeg(&format!("{PICTURE}:d=9 -i voice.wav {name}"));
        assert!((119..130).contains(&folder.activity(name).len()), "{name}");
    }
}

#[test]
fn silence_is_no_plain_success_but_a_quiet_part_of_good_sound_is() {
    let folder = Folder::new();
    for source in ["-f lavfi -i anullsrc=d=2", HISS] {
        folder.ffmpeg(&format!("{source} nothing.wav"));
        let still = run(&mut folder.command("nothing.wav --at 1 -o a.png --size 16x16 --force"));
        for Outcome { status, said, .. } in
            [folder.analyse("nothing.wav"), folder.film("nothing.wav"), still]
        {
            assert!(status == 3 && said.contains("Nothing was heard in nothing.wav"), "{said}");
        }
        assert!(folder.path("a.png").exists() && folder.path("out.mov").exists());
    }
    for arguments in ["nothing.wav --other voice.wav", "voice.wav --other nothing.wav"] {
        let Outcome { status, said, .. } = folder.analyse(arguments);
        assert!(status == 0 && said.contains("Nothing was heard in nothing.wav"), "{said}");
    }
    folder.ffmpeg("-i voice.wav -af adelay=3000 later.wav");
    assert_eq!(folder.soundtrack("later.wav --to 1"), [[0.0; SECOND]]);
    folder.render("b.png", "later.wav --at 0 --size 16x16");
    folder.ffmpeg("-i voice.wav -af volume=-30dB faint.wav");
    assert!(share(&folder.activity("faint.wav")) > 0.3);
}

#[test]
fn no_input_is_ever_the_output() {
    let folder = Folder::new();
    let contents = fs::read(folder.path("voice.wav")).unwrap();
    for name in ["guest.mp4", "guest.png", "f-00003.png"] {
        fs::write(folder.path(name), &contents).unwrap();
    }
    fs::write(folder.path("timeline.gif"), "0 glow=1\n").unwrap();
    fs::write(folder.path("preset.gif"), "version = 1\n").unwrap();
    fs::create_dir(folder.path("a.take")).unwrap();
    for name in ["audio.au", "changes.txt"] {
        fs::copy(fixture("take-1.take").join(name), folder.path("a.take").join(name)).unwrap();
    }
    fs::hard_link(folder.path("voice.wav"), folder.path("hard.mp4")).unwrap();
    fs::hard_link(folder.path("voice.wav"), folder.path("g-00001.png")).unwrap();
    std::os::unix::fs::symlink("guest.mp4", folder.path("soft.wav")).unwrap();
    std::os::unix::fs::symlink("a.take/audio.au", folder.path("take.mp4")).unwrap();
    for arguments in [
        "voice.wav --other guest.mp4 -o ./guest.mp4",
        "soft.wav -o guest.mp4",
        "voice.wav -o hard.mp4",
        "guest.png --at 1 -o guest.png",
        "f-00003.png -o f.png",
        "voice.wav -o g.png",
        "voice.wav --timeline timeline.gif -o timeline.gif",
        "voice.wav --preset preset.gif -o preset.gif",
        "a.take --channel 1 -o take.mp4",
        "- -o guest.mp4",
    ] {
        let mut command = folder.command(&format!("{arguments} --force --size 16x16"));
        let message = refuses(command.stdin(fs::File::open(folder.path("guest.mp4")).unwrap()));
        assert!(message.contains("is the input"), "{arguments}: {message}");
    }
    assert_eq!(fs::read(folder.path("guest.mp4")).unwrap(), contents);
}

#[test]
fn ctrl_c_on_a_pipe_leaves_nothing() {
    let (folder, temporary) = (Folder::new(), tempfile::tempdir().unwrap());
    let files_kept = || fs::read_dir(&temporary).unwrap().count();
    let sound = fs::read(folder.path("voice.wav")).unwrap();
    // In the last case the input ends, and it is the output that nobody reads.
    for (arguments, input_ends) in
        [("render - -o a.mp4", false), ("analyse -", false), ("analyse - --bins", true)]
    {
        let mut command = orbvox();
        command.args(arguments.split(' ')).current_dir(&folder.0).env("TMPDIR", temporary.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut program = Running(command.spawn().unwrap());
        program.0.stdin.as_mut().unwrap().write_all(&sound).unwrap();
        wait_until("the sound is kept", || files_kept() == 1);
        if input_ends {
            program.0.stdin = None;
            std::io::Read::read_exact(program.0.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        }
        program.signal("INT");
        assert_eq!((program.wait().code(), files_kept()), (Some(1), 0), "{arguments}");
        assert_eq!(folder.names(), ["voice.wav"]);
    }
}

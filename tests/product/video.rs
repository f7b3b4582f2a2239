//! `orbvox render`, from audio files to every format.

use crate::rig::media::{Folder, SKETCH, difference, frames, laid_over, pixels, probe};
use crate::rig::speech::decode;
use crate::rig::{Running, ffmpeg, prints, refuses, status_field, succeeds, wait_until};
use std::path::Path;
use std::process::{Command, Stdio};

const SECOND: usize = 48_000;

#[test]
fn each_ending_picks_its_format_and_videos_carry_the_sound() {
    let folder = Folder::new();
    for (name, codecs) in [
        ("-a b:c%d.MP4", "h264 aac"),
        ("a.mov", "prores pcm_s24le"),
        ("a.webm", "vp9 opus"),
        ("a.gif", "gif"),
    ] {
        let file = folder.render(name, "voice.wav --size 64x36 --fps 23.976 --set resolution=32");
        assert_eq!(
            probe(&file, "codec_name").replace("codec_name=", "").replace('\n', " ").trim(),
            codecs
        );
        assert_eq!(frames(&file, 64, 36).len(), 48, "{name}");
        if codecs != "gif" {
            assert!(probe(&file, "r_frame_rate").starts_with("r_frame_rate=24000/1001"));
            let (heard, spoken) = (decode(&file), decode(&folder.path("voice.wav")));
            let error: f32 = heard.iter().zip(&spoken).map(|(a, b)| (a - b).powi(2)).sum();
            assert!(
                heard.len() >= spoken.len() - 100 && error < 0.05 * 0.01 * spoken.len() as f32,
                "{name}: {error}"
            );
        }
    }
    let default = folder.render("default.mp4", "--demo --to 0.1");
    assert!(
        probe(&default, "width,height,r_frame_rate")
            .starts_with("width=1920\nheight=1080\nr_frame_rate=30/1")
    );
}

#[test]
fn a_range_and_a_still_match_the_whole_and_a_timeline_drives_all_three() {
    let folder = Folder::new();
    std::fs::write(folder.path("t.txt"), "1.5 skin=chrome\n0.2 state=thinking dent=0,-1,0\n")
        .unwrap();
    let common = "voice.wav --size 64x64 --fps 29.97 --timeline t.txt";
    folder.render("all/f.png", common);
    folder.render("part/%d.png", &format!("{common} --from 1.4 --to 1.7"));
    let whole = frames(&folder.path("all/f-%05d.png"), 64, 64);
    assert_eq!((whole.len(), std::fs::read_dir(folder.path("part")).unwrap().count()), (60, 9));
    for (frame, expected) in whole.iter().enumerate().take(51).skip(42) {
        assert!(
            difference(&pixels(&folder.path(&format!("part/{frame}.png"))), expected) < 0.01,
            "{frame}"
        );
    }
    assert!(
        difference(&pixels(&folder.render("at.png", &format!("{common} --at 1.5015"))), &whole[45])
            < 0.01
    );
    let plain = pixels(&folder.render("plain.png", "voice.wav --size 64x64 --at 1.9686"));
    assert!(difference(&plain, &whole[59]) > 5.0);

    assert!(refuses(&mut folder.command(&format!("{common} -o all/f.png"))).contains("--force"));
    let sound = decode(&folder.render("part.mov", "voice.wav --size 16x16 --from 1 --to 1.5"));
    let spoken = &decode(&folder.path("voice.wav"))[SECOND..3 * SECOND / 2];
    assert!(
        sound.len() == spoken.len() && sound.iter().zip(spoken).all(|(a, b)| (a - b).abs() < 1e-4)
    );
}

/// Renders bursts at these times, and checks that picture and sound show each within a frame.
fn assert_in_time(length_seconds: usize, bursts: [f64; 3]) {
    let folder = Folder::new();
    let is_on = bursts.map(|at| format!("between(t,{at},{at}+0.02)")).join("+");
    let source = format!("aevalsrc='({is_on})*(random(0)-0.5)':s=48000:d={length_seconds}");
    succeeds(ffmpeg().args(["-f", "lavfi", "-i", &source]).arg(folder.path("clicks.flac")));
    let file = folder.render(
        "a.mp4",
        &format!("clicks.flac --fps 29.97 --set auto_level=off --set hears=anything {SKETCH}"),
    );
    let (shown, heard) = (frames(&file, 32, 32), decode(&file));
    let frame_seconds = 1001.0 / 30_000.0;
    assert_eq!(shown.len(), (length_seconds as f64 / frame_seconds).ceil() as usize);
    for burst in bursts {
        let before = ((burst - 0.3) / frame_seconds) as usize;
        let moved =
            shown[before..].iter().position(|frame| difference(frame, &shown[before]) > 1.5);
        let quiet = ((burst - 0.3) * SECOND as f64) as usize;
        let sounded = quiet + heard[quiet..].iter().position(|sample| sample.abs() > 0.1).unwrap();
        let lag = (before + moved.unwrap()) as f64 * frame_seconds - sounded as f64 / SECOND as f64;
        assert!(lag.abs() <= frame_seconds, "the picture is {lag} s late at {burst} s");
    }
}

#[test]
fn the_picture_is_in_time_with_the_sound() {
    assert_in_time(20, [1.0, 10.01, 19.02]);
}

#[test]
#[ignore = "renders an hour; run with `cargo xtask test -- --ignored`"]
fn an_hour_at_29_97_does_not_drift() {
    assert_in_time(3600, [1.0, 1800.0, 3540.0]);
}

/// The peak memory, in KiB, of the program and its two ffmpegs together.
fn peak_memory(seconds: u32) -> u64 {
    let folder = Folder::new();
    let looped = ["-stream_loop", "-1", "-i"];
    succeeds(
        ffmpeg()
            .args(looped)
            .arg(folder.path("voice.wav"))
            .args(["-t", &seconds.to_string()])
            .arg(folder.path("long.wav")),
    );
    let mut render = Running::start(
        folder.command(&format!("long.wav -o a.mp4 {SKETCH}")).stderr(Stdio::null()),
    );
    let (id, mut peak) = (render.0.id(), 0);
    while render.0.try_wait().unwrap().is_none() {
        let children =
            std::fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
        let family = children.split_whitespace().map(str::to_owned).chain([id.to_string()]);
        let lasting = family.filter(|id| {
            std::fs::read(format!("/proc/{id}/comm")).is_ok_and(|name| name != b"ffprobe\n")
        });
        peak =
            peak.max(lasting.map(|id| status_field(format!("/proc/{id}/status"), "VmHWM")).sum());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(render.wait().success());
    peak
}

#[test]
#[ignore = "renders an hour; run with `cargo xtask test -- --ignored`"]
fn an_hour_takes_no_more_memory_than_a_minute() {
    let (minute, hour) = (peak_memory(60), peak_memory(3600));
    println!("a minute: {minute} KiB, an hour: {hour} KiB");
    assert!(hour as f64 <= 1.1 * minute as f64);
}

#[test]
fn odd_sizes_and_padded_rows_give_the_right_picture() {
    let folder = Folder::new();
    for (name, size) in [("a.mov", "1081x721"), ("a.webm", "1081x721"), ("a.mp4", "1080x720")] {
        let still =
            pixels(&folder.render("still.png", &format!("voice.wav --force --at 0 --size {size}")));
        let video = pixels(&folder.render(name, &format!("voice.wav --to 0.03 --size {size}")));
        assert!(difference(&video, &still) < 2.0, "{name}");
    }
}

#[test]
fn each_alpha_format_over_white_and_black_matches_a_direct_render() {
    let folder = Folder::new();
    let look = "voice.wav --size 256x256 --to 0.03 --set glow=2 --force";
    for name in ["a.mov", "a.webm", "a%d.png", "a.mp4"] {
        let clear = pixels(&folder.render(name, &format!("{look} --set background=transparent")));
        // An .mp4 has no alpha, and shows the picture over black.
        let backdrops = [(0.0, "000000"), (255.0, "ffffff")];
        for (grey, hex) in &backdrops[..if name == "a.mp4" { 1 } else { 2 }] {
            let direct =
                pixels(&folder.render(
                    "d%d.png",
                    &format!("{look} --set background=solid --set backdrop={hex}"),
                ));
            assert!(difference(&laid_over(&clear, *grey), &direct) < 1.5, "{name} over {hex}");
        }
    }
}

#[test]
fn a_background_that_was_set_outlasts_a_timelines_presets_and_its_loss_is_told_first() {
    let folder = Folder::new();
    std::fs::write(folder.path("t.txt"), "0.1 preset=ember\n").unwrap();
    let look = "voice.wav --size 32x32 --timeline t.txt --set background=transparent";
    assert_eq!(pixels(&folder.render("a.png", &format!("{look} --at 1")))[0][3], 0);
    let said = folder.command(&format!("{look} --to 0.1 -o a.mp4")).output().unwrap().stderr;
    assert!(said.starts_with(b"This format has no alpha"), "{}", String::from_utf8_lossy(&said));
}

#[test]
fn flat_colours_come_back_within_3_steps_and_are_tagged_bt709() {
    let folder = Folder::new();
    let patches: [[u8; 3]; 6] =
        [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 0, 102], [16, 16, 16], [255; 3]];
    let cues = patches
        .iter()
        .enumerate()
        .map(|(index, [r, g, b])| format!("{index} backdrop=#{r:02x}{g:02x}{b:02x}\n"));
    std::fs::write(folder.path("t.txt"), cues.collect::<String>()).unwrap();
    for name in ["a.mp4", "a.mov", "a.webm"] {
        let file = folder.render(
            name,
            &format!(
                "--demo --fps 10 {SKETCH} --timeline t.txt --set opacity=0 --set background=solid"
            ),
        );
        let tags = probe(&file, "color_space,color_transfer,color_primaries");
        assert_eq!(tags.matches("=bt709").count(), 3, "{name}: {tags}");
        for (frame, patch) in frames(&file, 32, 32).iter().skip(9).step_by(10).zip(patches) {
            assert!(
                (0..3).all(|part| frame[528][part].abs_diff(patch[part]) <= 3),
                "{name}: {patch:?} is {:?}",
                frame[528]
            );
        }
    }
}

/// A folder whose `ffmpeg` runs this shell code when asked to encode.
fn failing_encoder(code: &str) -> tempfile::TempDir {
    let real = prints(Command::new("sh").args(["-c", "command -v ffmpeg"]));
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *rawvideo*) {code};; esac\nexec {} \"$@\"\n",
        real.trim()
    );
    let folder = tempfile::tempdir().unwrap();
    // A file that this process held open could still be busy when it is run.
    let write = "printf %s \"$0\" > ffmpeg && chmod +x ffmpeg";
    succeeds(Command::new("sh").args(["-c", write, &script]).current_dir(&folder));
    folder
}

#[test]
fn a_failed_or_cancelled_render_is_reported_and_leaves_the_old_file() {
    let folder = Folder::new();
    std::fs::write(folder.path("a.mp4"), "precious").unwrap();
    assert!(refuses(&mut folder.command("voice.wav -o a.mp4")).contains("--force"));
    let arguments = "voice.wav -o a.mp4 --force --size 320x240";
    for (code, cause) in [
        ("exit 0", "stopped before the last frame"),
        ("echo out of luck >&2; exit 3", "out of luck"),
        ("trap '' XFSZ; ulimit -f 8", "File too large"),
    ] {
        let encoder = failing_encoder(code);
        let path = std::env::join_paths([encoder.path(), Path::new("/usr/bin"), Path::new("/bin")])
            .unwrap();
        let message = refuses(folder.command(arguments).env("PATH", path));
        assert!(message.contains(cause), "{code}: {message}");
    }
    for output in ["a.mp4", "frames/%d.png"] {
        let mut command = folder.command(&format!("voice.wav -o {output} --force"));
        let mut render = Running::start(command.stderr(Stdio::piped()));
        wait_until("it has begun", || folder.names().len() > 2);
        render.signal("INT");
        assert_eq!(render.wait().code(), Some(1));
        assert!(
            std::io::read_to_string(render.0.stderr.take().unwrap()).unwrap().contains("cancelled")
        );
        assert_eq!(folder.names(), ["a.mp4", "voice.wav"]);
    }
    assert_eq!(std::fs::read(folder.path("a.mp4")).unwrap(), b"precious");
    succeeds(&mut folder.command(arguments));
    assert!(refuses(&mut folder.command("a.mp4 -o a.mp4 --force")).contains("is the input"));
    assert_eq!(frames(&folder.path("a.mp4"), 320, 240).len(), 60);
}

#[test]
fn every_kind_of_audio_file_gives_its_true_length() {
    let folder = Folder::new();
    folder.render("cover.png", "--demo --at 0 --size 16x16");
    for (name, options) in [
        ("extensible.wav", "-c:a pcm_s24le -ac 6"),
        ("float.wav", "-c:a pcm_f32le -ar 44100"),
        ("broadcast.wav", "-write_bext 1 -metadata description=take"),
        ("rf64.wav", "-rf64 always"),
        (
            "vbr.mp3",
            "-i cover.png -map 0 -map 1 -c:v copy -disposition:v attached_pic -q:a 5 -ar 22050",
        ),
        ("late-index.m4a", "-c:a aac"),
        ("speech.opus", "-c:a libopus"),
        ("film.mkv", "-f lavfi -i color=s=16x16:d=3 -c:a flac"),
    ] {
        succeeds(
            ffmpeg()
                .current_dir(&folder.0)
                .args(["-i", "voice.wav"])
                .args(options.split(' '))
                .arg(name),
        );
        let shown = frames(&folder.render("a.mp4", &format!("{name} --force {SKETCH}")), 32, 32);
        assert!((60..=61).contains(&shown.len()), "{name} gave {} frames", shown.len());
        assert!(difference(&shown[0], &shown[8]) > 1.0, "{name} is silent");
    }
    let mut piped = ffmpeg()
        .arg("-i")
        .arg(folder.path("voice.wav"))
        .args(["-f", "wav", "-"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    succeeds(
        folder.command(&format!("- -o piped.mov {SKETCH}")).stdin(piped.stdout.take().unwrap()),
    );
    assert!(piped.wait().unwrap().success());
    assert_eq!(
        (frames(&folder.path("piped.mov"), 32, 32).len(), decode(&folder.path("piped.mov")).len()),
        (60, 2 * SECOND)
    );
}

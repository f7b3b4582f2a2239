//! The `orbvox` program on files.

use super::rig::{Running, ffmpeg, orbvox, speech, status_field, succeeds};
use super::{Figures, milliseconds};
use orbvox::export::Format;
use orbvox::hearing::demo_voice;
use std::path::PathBuf;
use std::process::Stdio;

pub fn analyse(out: &mut Figures) {
    let folder = tempfile::tempdir().unwrap();
    let (phrase, long) = (folder.path().join("phrase.wav"), folder.path().join("long.wav"));
    speech::write(&speech::speech(-22.0), &phrase, &["-ar", "44100"]);
    for (name, seconds) in [("minute", 60.0), ("hour", 3600.0)] {
        succeeds(
            ffmpeg()
                .args(["-y", "-stream_loop", "-1", "-i"])
                .arg(&phrase)
                .args(["-c", "copy", "-t", &seconds.to_string()])
                .arg(&long),
        );
        let mut peak_kib = 0;
        let ms = milliseconds(|| {
            let mut run = Running::start(orbvox().arg("analyse").arg(&long).stdout(Stdio::null()));
            while run.0.try_wait().unwrap().is_none() {
                peak_kib =
                    peak_kib.max(status_field(format!("/proc/{}/status", run.0.id()), "VmHWM"));
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            assert!(run.wait().success());
        });
        out.add(format!("{name}_times_real_time"), seconds * 1e3 / ms);
        out.add(format!("{name}_peak_mib"), peak_kib as f64 / 1024.0);
    }
}

pub fn export(out: &mut Figures, file: Option<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    let voice = file.unwrap_or_else(|| {
        speech::write(&demo_voice().repeat(2), &folder.path().join("demo.wav"), &[]);
        folder.path().join("demo.wav")
    });
    let mut ours = orbvox();
    ours.arg("render").arg(&voice).arg("-o").arg(folder.path().join("a.mp4"));
    let mut theirs = ffmpeg();
    theirs.arg("-i").arg(&voice);
    theirs.args([
        "-filter_complex",
        "[0:a]showcqt=s=1920x1080:r=30[v]",
        "-map",
        "[v]",
        "-map",
        "0:a",
    ]);
    theirs.args(Format::Mp4.encoder_options(false)).arg(folder.path().join("b.mp4"));
    let [orbvox_s, showcqt_s] =
        [ours, theirs].map(|mut command| milliseconds(|| drop(succeeds(&mut command))) / 1e3);
    out.add("orbvox_s", orbvox_s);
    out.add("showcqt_s", showcqt_s);
    out.add("ratio", orbvox_s / showcqt_s);
}

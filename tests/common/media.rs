//! Renders in a folder, reads back what was rendered, and compares pictures.

use super::{ffmpeg, orbvox, prints, speech, succeeds};
use std::path::{Path, PathBuf};
use std::process::Command;

pub type Pixel = [u8; 4];

/// Tiny and quick, and still unless there is sound.
pub const SKETCH: &str = "--size 32x32 --set resolution=32 --set glow=0 --set spin_z=0 --set breathing=0 \
    --set drift_x=0 --set drift_y=0 --set drift_z=0";

pub struct Folder(pub tempfile::TempDir);

impl Folder {
    /// It holds two seconds of speech, as `voice.wav`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        speech::write(&speech::speech(-20.0)[..96_000], &folder.path("voice.wav"), &[]);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = orbvox();
        command.current_dir(&self.0).arg("render").args(arguments.split_whitespace());
        command
    }

    pub fn render(&self, output: &str, arguments: &str) -> PathBuf {
        succeeds(self.command(arguments).arg(format!("--output={output}")));
        self.path(output)
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// Every frame's pixels, end to end, converted as the file's own tags say.
pub fn pixels(file: &Path) -> Vec<Pixel> {
    let mut command = ffmpeg();
    // Only this decoder of VP9 reads its alpha.
    if file.extension().is_some_and(|ending| ending == "webm") {
        command.args(["-c:v", "libvpx-vp9"]);
    }
    command.arg("-i").arg(file).args([
        "-vf",
        "scale=flags=accurate_rnd+full_chroma_int",
        "-vsync",
        "0",
    ]);
    succeeds(command.args(["-f", "rawvideo", "-pix_fmt", "rgba", "-"])).as_chunks().0.to_vec()
}

pub fn frames(file: &Path, width: usize, height: usize) -> Vec<Vec<Pixel>> {
    pixels(file).chunks(width * height).map(<[_]>::to_vec).collect()
}

/// These fields of each stream, as `name=value` lines.
pub fn probe(file: &Path, fields: &str) -> String {
    let entries = format!("stream={fields}");
    prints(
        Command::new("ffprobe")
            .args(["-v", "error", "-of", "default=nw=1", "-show_entries", &entries])
            .arg(file),
    )
}

/// The mean difference of a colour channel, in 8-bit steps.
pub fn difference(first: &[Pixel], second: &[Pixel]) -> f64 {
    assert_eq!(first.len(), second.len());
    let gap = |(a, b): (&Pixel, &Pixel)| {
        (0..3).map(|part| f64::from(a[part].abs_diff(b[part]))).sum::<f64>()
    };
    first.iter().zip(second).map(gap).sum::<f64>() / (3 * first.len()) as f64
}

pub fn laid_over(pixels: &[Pixel], grey: f32) -> Vec<Pixel> {
    let mix = |part: u8, alpha: u8| {
        (grey + (f32::from(part) - grey) * f32::from(alpha) / 255.0).round() as u8
    };
    pixels.iter().map(|&[r, g, b, a]| [mix(r, a), mix(g, a), mix(b, a), 255]).collect()
}

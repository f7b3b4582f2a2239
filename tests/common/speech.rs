//! Real speech: the spoken channel names that alsa-utils ships, at 48 kHz.

use super::{ffmpeg, succeeds};
use std::path::Path;

const CLIPS: [&str; 6] =
    ["Front_Center", "Front_Left", "Rear_Right", "Side_Left", "Front_Right", "Rear_Center"];

pub fn decode(file: &Path) -> Vec<f32> {
    let bytes = succeeds(
        ffmpeg().arg("-i").arg(file).args(["-ac", "1", "-ar", "48000", "-f", "f32le", "-"]),
    );
    bytemuck::pod_collect_to_vec(&bytes)
}

/// About eight seconds, at this RMS level.
pub fn speech(rms_db: f32) -> Vec<f32> {
    let clip = |name| decode(Path::new(&format!("/usr/share/sounds/alsa/{name}.wav")));
    at_level(&CLIPS.map(clip).concat(), rms_db)
}

pub fn at_level(samples: &[f32], rms_db: f32) -> Vec<f32> {
    let power = samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>();
    let gain = 10f32.powf(rms_db / 20.0) / (power / samples.len() as f64).sqrt() as f32;
    samples.iter().map(|sample| sample * gain).collect()
}

/// The file's ending and `options` choose its format.
pub fn write(samples: &[f32], file: &Path, options: &[&str]) {
    let raw = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&raw, bytemuck::cast_slice(samples)).unwrap();
    let input = ["-f", "f32le", "-ar", "48000", "-ac", "1", "-i"];
    succeeds(ffmpeg().args(input).arg(raw.path()).args(options).arg(file));
}

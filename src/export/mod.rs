//! From audio files to numbers and pictures, with no display.

mod decode;
mod ffmpeg;

pub use decode::Voice;

use crate::analysis::{TICK_SECONDS, TICKS_PER_SECOND};
use crate::render::{Offscreen, Picture};
use crate::scene::Scene;
use crate::settings::Settings;
use anyhow::{Result, bail};
use glam::UVec2;

/// Replays the voice from its start, and draws the moment `seconds` into it.
pub fn still(mut voice: Voice, settings: Settings, seconds: f64, size: UVec2) -> Result<Picture> {
    let mut scene = Scene::new(settings);
    // The nudge keeps a time such as 0.35 s from falling just short of its tick.
    let ticks = (seconds * TICKS_PER_SECOND as f64 + 1e-6) as u64;
    while scene.ticks() < ticks {
        let Some(hop) = voice.next_hop()? else {
            bail!("{seconds} s is past the end of the sound, at {:.2} s", voice.seconds_read());
        };
        scene.tick(&hop);
    }
    Offscreen::new(size)?.draw(&scene.frame(seconds - ticks as f64 * TICK_SECONDS))
}

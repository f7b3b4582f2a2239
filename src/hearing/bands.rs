//! Four bands, their smoothing, and the push that they give.

use super::spectrum::RANGE_DB;
use super::{BINS, Mouth};
use crate::settings::{Param, Settings};
use glam::{Vec3, Vec4};

/// Low, mid, high and ultra lie between these bins.
pub const BAND_EDGES: [usize; 5] = [0, 102, 409, 716, BINS];
const LEVEL_WEIGHTS: Vec4 = Vec4::new(0.40, 0.35, 0.20, 0.05);
const PUSH_WEIGHTS: Vec3 = Vec3::new(0.7, 0.9, 0.5);
const MAX_PUSH: f32 = 3.0;
/// A hum fills so few bins that their mean misses it. So a voice's note counts as a low band that
/// rises from this level, which is still well under what a vowel gives.
const SILENT_NOTE_DB: f32 = -41.0;

/// How the bands single out a voice.
#[derive(Clone, Copy)]
pub struct Focus {
    /// From 0 to 1. It scales the result after smoothing, so that opening adds no delay.
    pub openness: f32,
    /// The level after gain, while a voice has a pitch.
    pub note_db: Option<f32>,
}

impl Focus {
    pub const ON_ANYTHING: Self = Self { openness: 1.0, note_db: None };
}

/// What one tick heard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// The raw mean of each band, 0 … 1.
    pub bands: [f32; 4],
    /// Low, mid and high, after smoothing.
    pub mixed: Vec3,
    pub level: f32,
    pub active: bool,
    pub push: f32,
    /// The level before any gain, and whether it stands over the room's noise.
    pub input_db: f32,
    pub has_sound: bool,
    /// 0 … 1: how sure it is that this is a voice.
    pub voice: f32,
    /// 0 when there is none.
    pub pitch_hz: f32,
    /// The pitch within this speaker's own range, from −1 to 1. It is 0 when there is none.
    pub intonation: f32,
    pub mouth: Mouth,
}

#[derive(Default)]
pub struct Bands {
    /// Low, mid, high and the level.
    smoothed: Vec4,
}

impl Bands {
    pub fn tick(&mut self, bins: &[u8; BINS], focus: Focus, settings: &Settings) -> Reading {
        let Focus { openness, note_db } = focus;
        let bands: [f32; 4] = std::array::from_fn(|band| {
            let bytes = &bins[BAND_EDGES[band]..BAND_EDGES[band + 1]];
            bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>() as f32
                / (255 * bytes.len()) as f32
        });
        let least_low = note_db.map_or(0.0, |db| ((db - SILENT_NOTE_DB) / RANGE_DB).min(1.0));
        let raw = Vec4::from(bands).with_x(bands[0].max(least_low));
        let raw = raw.with_w(raw.dot(LEVEL_WEIGHTS));
        let smoothed = self.smoothed.lerp(raw, 0.12 + 0.35 * settings[Param::Response]);
        self.smoothed = smoothed.map(|value| if value < 1e-9 { 0.0 } else { value });
        let mixed = openness * self.smoothed.lerp(raw, 0.15 + 0.5 * settings[Param::Transients]);

        let (level, mixed) = (mixed.w, mixed.truncate());
        let active = level > settings.threshold();
        let weights = PUSH_WEIGHTS * settings.vector([Param::Bass, Param::Mid, Param::Treble]);
        let push = (settings[Param::Reactivity] * weights.dot(mixed)).min(MAX_PUSH);
        Reading {
            bands: bands.map(|band| openness * band),
            mixed,
            level,
            active,
            push: if active { push } else { 0.0 },
            ..Reading::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_tick_of_a_full_low_band_gives_the_defined_figures() {
        let mut bins = [0; BINS];
        bins[..102].fill(255);
        let reading = Bands::default().tick(&bins, Focus::ON_ANYTHING, &Settings::default());
        // α = 0.3475 and β = 0.325, so the mix is α + β·(1 − α) of the input.
        let mix = 0.559_562_5;
        assert_eq!(reading.bands, [1.0, 0.0, 0.0, 0.0]);
        assert!((reading.level - 0.4 * mix).abs() < 1e-6);
        assert!((reading.push - 1.8 * 0.7 * 0.55 * mix).abs() < 1e-6);
    }
}

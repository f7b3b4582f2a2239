//! From sound to numbers: resampling, auto level, the spectrum, bands and push.

mod articulation;
mod auto_level;
mod bands;
mod demo_voice;
mod fold;
mod intonation;
mod mouth;
mod narrow;
pub mod network;
mod noise_floor;
mod pitch;
mod presence;
mod resample;
mod spectrum;
mod voice;

pub use bands::{BAND_EDGES, Reading};
pub use demo_voice::demo_voice;
pub use fold::{Fold, Likeness};
pub use mouth::{Mouth, Viseme};
pub use presence::Presence;
pub use resample::Resampler;
pub use spectrum::{BINS, WINDOW};
pub use voice::{CUE_SAMPLES, Cues};

use crate::settings::{Param, Settings};
use articulation::Articulation;
use auto_level::AutoLevel;
use bands::Bands;
use narrow::Narrow;
use pitch::PitchTracker;
use spectrum::Spectrum;

pub const SAMPLE_RATE: usize = 48_000;
pub const TICKS_PER_SECOND: usize = 60;
pub const TICK_SAMPLES: usize = SAMPLE_RATE / TICKS_PER_SECOND;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// Small enough for an FFT in f32.
pub const LOUDEST_SAMPLE: f32 = 1e4;

/// The mono samples of one tick.
pub type Hop = [f32; TICK_SAMPLES];

#[derive(Default)]
pub struct Analyser {
    spectrum: Spectrum,
    auto_level: AutoLevel,
    bands: Bands,
    narrow: Narrow,
    pitch: PitchTracker,
    articulation: Articulation,
}

impl Analyser {
    pub fn tick(&mut self, hop: &Hop, settings: &Settings) -> Reading {
        self.spectrum.advance(hop);
        // It keeps listening while off, so that switching it on needs no time to settle.
        let loudness = self.spectrum.loudness();
        let (auto_gain_db, has_sound) = self.auto_level.gain_db(loudness);
        let auto_gain_db = if settings.is_on(Param::AutoLevel) { auto_gain_db } else { 0.0 };
        self.spectrum.smooth(10f32.powf((auto_gain_db + settings[Param::Gain]) / 20.0));
        let mut reading = Reading {
            input_db: loudness.rms_db,
            has_sound,
            ..self.bands.tick(&self.spectrum.bytes, settings)
        };
        self.narrow.advance(hop);
        let pitch = self.pitch.tick(&self.narrow);
        self.articulation.tick(&self.narrow, pitch, has_sound, &mut reading);
        reading
    }

    pub fn bins(&self) -> &[u8; BINS] {
        &self.spectrum.bytes
    }
}

/// Silences what is not finite, and limits the rest.
#[inline]
pub fn tame(sample: f32) -> f32 {
    if sample.is_finite() { sample.clamp(-LOUDEST_SAMPLE, LOUDEST_SAMPLE) } else { 0.0 }
}

//! From sound to numbers: resampling, voice detection, auto level, the spectrum, bands and push.

mod articulation;
mod auto_level;
mod bands;
mod demo_voice;
mod fold;
mod mel;
mod mouth;
mod narrow;
pub mod network;
mod noise_floor;
mod pitch;
mod presence;
mod resample;
mod spectrum;
mod voice;

pub use articulation::MouthCues;
pub use bands::{BAND_EDGES, Reading};
pub use demo_voice::demo_voice;
pub use fold::{Fold, Likeness};
pub use mouth::{Mouth, Viseme};
pub use narrow::{NARROW_RATE, Narrow};
pub use pitch::{Pitch, PitchTracker};
pub use presence::Presence;
pub use resample::Resampler;
pub use spectrum::{BINS, WINDOW};
pub use voice::{CUE_SAMPLES, Cues};

use crate::settings::{Hears, Param, Settings};
use articulation::Articulation;
use auto_level::AutoLevel;
use bands::{Bands, Focus};
use spectrum::Spectrum;
use voice::{Detector, Gate, Heard, LOWEST_VOICE_HZ, VoiceLevel};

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
    detector: Detector,
    gate: Gate,
    voice_level: VoiceLevel,
    pitch: PitchTracker,
    articulation: Articulation,
}

impl Analyser {
    pub fn tick(&mut self, hop: &Hop, settings: &Settings) -> Reading {
        self.spectrum.advance(hop);
        self.narrow.advance(hop);
        let pitch = self.pitch.tick(&self.narrow);
        let voice = self.detector.tick(&self.narrow);
        self.gate.tick(voice, pitch.hz);

        // Both auto levels always listen, so that switching needs no time to settle.
        let loudness = self.spectrum.loudness();
        let (any_gain_db, has_any_sound) = self.auto_level.gain_db(loudness);
        let (voice_gain_db, is_over_floor) = self.voice_level.gain_db(Heard {
            rms_db: loudness.rms_db,
            floor_db: self.auto_level.floor_db(),
            has_voice: self.gate.has_voice,
            has_pitch: pitch.hz >= LOWEST_VOICE_HZ,
        });
        let is_voice = self.gate.has_voice && is_over_floor;
        let hears_voice = settings.hears() == Hears::Voice;

        let is_auto = settings.is_on(Param::AutoLevel);
        let auto_gain_db = if hears_voice { voice_gain_db } else { any_gain_db };
        let gain_db = settings[Param::Gain] + if is_auto { auto_gain_db } else { 0.0 };
        self.spectrum.smooth(10f32.powf(gain_db / 20.0));
        let focus = if hears_voice {
            let note_db = (is_voice && pitch.hz > 0.0).then_some(loudness.rms_db + gain_db);
            Focus { openness: self.gate.openness, note_db }
        } else {
            Focus::ON_ANYTHING
        };
        let mut reading = Reading {
            input_db: loudness.rms_db,
            has_sound: has_any_sound || (hears_voice && is_voice),
            voice,
            ..self.bands.tick(&self.spectrum.bytes, focus, settings)
        };
        // Without auto level, the bins stay those of a browser's analyser.
        if is_auto {
            self.spectrum.fade_bytes(focus.openness);
        }
        self.articulation.tick(&self.narrow, pitch, is_voice, &mut reading);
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

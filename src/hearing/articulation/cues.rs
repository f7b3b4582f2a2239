//! What the mouth's network is told about each tick. A change here needs a newly trained model.

use crate::hearing::mel::{SILENT_POWER, Transform, bels, mel_edges};
use crate::hearing::narrow::Narrow;
use crate::hearing::pitch::Pitch;

/// 32 ms, weighted towards the newest.
const SAMPLES: usize = 512;
const BANDS: usize = 40;
pub const CUES: usize = BANDS + 4;
/// A band this far under the whole is as good as empty, so that the level does not matter.
const DEPTH_BELS: f32 = 5.5;
const PEAK_FALL_BELS: f32 = 0.01;
const MIDDLE_PITCH_HZ: f32 = 180.0;

pub struct MouthCues {
    transform: Transform,
    edges: Vec<usize>,
    peak_bels: f32,
}

impl Default for MouthCues {
    fn default() -> Self {
        Self {
            transform: Transform::new(SAMPLES, 0.62),
            edges: mel_edges(BANDS, SAMPLES),
            peak_bels: SILENT_POWER.log10(),
        }
    }
}

impl MouthCues {
    /// The outline of the spectrum, how quiet it is, and the pitch, which hints at a throat's size.
    pub fn tick(&mut self, narrow: &Narrow, pitch: Pitch) -> [f32; CUES] {
        let (spectrum, edges) = (self.transform.of(narrow.last(SAMPLES)), &self.edges);
        let level = bels(&spectrum[edges[0]..edges[BANDS]]);
        self.peak_bels = level.max(self.peak_bels - PEAK_FALL_BELS);
        let mut cues = [0.0; CUES];
        for (cue, band) in cues.iter_mut().zip(edges.windows(2)) {
            *cue = (bels(&spectrum[band[0]..band[1]]) - level).max(-DEPTH_BELS);
        }
        let is_voiced = pitch.hz > 0.0;
        cues[BANDS..].copy_from_slice(&[
            (self.peak_bels - level).min(4.0),
            pitch.periodicity,
            f32::from(is_voiced),
            if is_voiced { (pitch.hz / MIDDLE_PITCH_HZ).log2() } else { 0.0 },
        ]);
        cues
    }
}

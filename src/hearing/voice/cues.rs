//! What the voice detector is told about each tick. A change here needs a newly trained model.
//!
//! Beside the spectrum's outline and how it rises, the cues describe its partials. A voice's lie
//! evenly and glide together, an instrument's stand still, and a click has none.

use crate::hearing::mel::{SILENT_POWER, Transform, bels, mel_edges};
use std::array::from_fn;

/// 48 ms at 16 kHz, which parts the partials of a deep voice.
pub const CUE_SAMPLES: usize = 768;
/// 16 ms, in which an onset shows at once.
const SHORT_SAMPLES: usize = 256;
const OUTLINE_BANDS: usize = 32;
const ONSET_BANDS: usize = 16;

/// Partials are compared between these bins, of 21 Hz each.
const PARTIAL_EDGES: [usize; 7] = [0, 24, 48, 80, 128, 192, PARTIAL_BINS];
const PARTIAL_BINS: usize = 256;
/// A bin is measured against this many neighbours on each side.
const NEIGHBOURS: usize = 8;
const COMPARED_TICKS_AGO: [usize; 3] = [1, 3, 8];
const COMB_SIZE: usize = 512;
/// Combs from 890 Hz down to 60 Hz.
const COMB_RANGE: std::ops::Range<usize> = 12..180;

pub const CUES: usize = OUTLINE_BANDS + 2 * ONSET_BANDS + 5 * (PARTIAL_EDGES.len() - 1) + 11;

/// Both lengths are multiples of 8. Sums side by side compile to SIMD.
fn dot(first: &[f32], second: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (first, second) in first.as_chunks::<8>().0.iter().zip(second.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += first[lane] * second[lane];
        }
    }
    sums.iter().sum()
}

fn likeness(first: &[f32], second: &[f32]) -> f32 {
    dot(first, second) / (dot(first, first) * dot(second, second) + 1e-3).sqrt()
}

pub struct Cues {
    long: Transform,
    short: Transform,
    comb: Transform,
    outline_edges: Vec<usize>,
    onset_edges: Vec<usize>,
    last_onset_bels: Option<[f32; ONSET_BANDS]>,
    floor_bels: [f32; ONSET_BANDS],
    peak_bels: f32,
    /// How far each bin stands over its neighbours. Newest first.
    partials: Vec<[f32; PARTIAL_BINS]>,
    last_octaves: f32,
}

impl Default for Cues {
    fn default() -> Self {
        Self {
            long: Transform::new(CUE_SAMPLES, 0.7),
            short: Transform::new(SHORT_SAMPLES, 0.7),
            comb: Transform::new(COMB_SIZE, 0.02),
            outline_edges: mel_edges(OUTLINE_BANDS, CUE_SAMPLES),
            onset_edges: mel_edges(ONSET_BANDS, SHORT_SAMPLES),
            last_onset_bels: None,
            floor_bels: [0.0; ONSET_BANDS],
            peak_bels: SILENT_POWER.log10(),
            partials: vec![[0.0; PARTIAL_BINS]; COMPARED_TICKS_AGO[2] + 1],
            last_octaves: 0.0,
        }
    }
}

impl Cues {
    /// Takes the newest samples at 16 kHz, once a tick.
    pub fn tick(&mut self, samples: &[f32; CUE_SAMPLES]) -> [f32; CUES] {
        let mut cues = [0.0; CUES];
        let mut slots = cues.iter_mut();
        let mut tell = |cue| *slots.next().expect("CUES counts them all") = cue;
        let newest = &samples[CUE_SAMPLES - SHORT_SAMPLES..];
        self.outline(samples, &mut tell);
        self.onsets(newest, &mut tell);
        self.partials(&mut tell);
        self.pitch(&mut tell);
        envelope(newest, &mut tell);
        cues
    }

    fn outline(&mut self, samples: &[f32], tell: &mut impl FnMut(f32)) {
        let (spectrum, edges) = (self.long.of(samples), &self.outline_edges);
        let level = bels(&spectrum[edges[0]..edges[OUTLINE_BANDS]]);
        // A glitch over full scale must not be remembered for long.
        self.peak_bels = level.min(0.0).max(self.peak_bels - 0.005);
        tell(level);
        tell(self.peak_bels - level);
        edges.windows(2).for_each(|band| tell(bels(&spectrum[band[0]..band[1]]) - level));
    }

    fn onsets(&mut self, newest: &[f32], tell: &mut impl FnMut(f32)) {
        let (spectrum, edges) = (self.short.of(newest), &self.onset_edges);
        let now = from_fn(|band| bels(&spectrum[edges[band]..edges[band + 1]]));
        let before = self.last_onset_bels.replace(now).unwrap_or_else(|| {
            self.floor_bels = now;
            now
        });
        for ((now, before), floor) in now.into_iter().zip(before).zip(&mut self.floor_bels) {
            tell((now - before).clamp(-3.0, 3.0));
            tell(now - *floor);
            *floor += (now - *floor) * if now < *floor { 0.2 } else { 0.02 };
        }
    }

    fn partials(&mut self, tell: &mut impl FnMut(f32)) {
        // Below the first bin, the spectrum is its own mirror image.
        let heights: [f32; PARTIAL_BINS + 2 * NEIGHBOURS] = from_fn(|at| {
            (self.long.output[at.abs_diff(NEIGHBOURS)].norm_sqr() + SILENT_POWER).sqrt()
        });
        let mut around = [0.0; PARTIAL_BINS];
        for shifted in heights.windows(PARTIAL_BINS) {
            around.iter_mut().zip(shifted).for_each(|(sum, height)| *sum += height);
        }
        self.partials.rotate_right(1);
        let count = (2 * NEIGHBOURS + 1) as f32;
        self.partials[0] = from_fn(|bin| count * heights[bin + NEIGHBOURS] / around[bin] - 1.0);

        // Partials that glide change by their slope.
        let (now, before) = (&self.partials[0], &self.partials[1]);
        let (mut change, mut slope) = ([0.0; PARTIAL_BINS], [0.0; PARTIAL_BINS]);
        for bin in 1..PARTIAL_BINS - 1 {
            change[bin] = now[bin] - before[bin];
            slope[bin] = now[bin + 1] + before[bin + 1] - now[bin - 1] - before[bin - 1];
        }
        for edges in PARTIAL_EDGES.windows(2) {
            let band = || edges[0]..edges[1];
            tell((dot(&now[band()], &now[band()]) / band().len() as f32).sqrt());
            tell(likeness(&change[band()], &slope[band()]));
            for ago in COMPARED_TICKS_AGO {
                tell(likeness(&now[band()], &self.partials[ago][band()]));
            }
        }
    }

    /// Finds the comb that fits the partials best.
    fn pitch(&mut self, tell: &mut impl FnMut(f32)) {
        let fits = self.comb.of(&self.partials[0]);
        let better =
            |best: usize, next: usize| if fits[next].re > fits[best].re { next } else { best };
        let best = COMB_RANGE.fold(COMB_RANGE.start, better);
        let [below, fit, above] = [best - 1, best, best + 1].map(|at| fits[at].re);
        let between = 0.5 * (above - below) / (2.0 * fit - below - above).max(1e-6);
        let octaves = -(best as f32 + between.clamp(-0.5, 0.5)).log2();
        let step = octaves - std::mem::replace(&mut self.last_octaves, octaves);
        tell(fit);
        tell(octaves);
        tell(if step.abs() < 0.1 { step } else { 0.0 });
        tell(step.abs().min(0.2).sqrt());
    }
}

/// How the energy lies within the newest samples, which tells a click from a breath.
fn envelope(newest: &[f32], tell: &mut impl FnMut(f32)) {
    let energy = dot(newest, newest) + 1e-7;
    let peak = newest.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    tell((peak * peak / energy).sqrt());
    newest.chunks(SHORT_SAMPLES / 4).for_each(|part| tell((dot(part, part) / energy).sqrt()));
}

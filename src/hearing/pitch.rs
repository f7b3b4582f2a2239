//! Pitch by YIN: the delay at which the newest 20 ms best repeat what came before them.

use super::narrow::{NARROW_RATE, Narrow};
use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use std::sync::Arc;

const FRAME: usize = 640;
const COMPARED: usize = 320;
const START: usize = FRAME - COMPARED;
/// About 1,070 Hz and 52 Hz.
const SHORTEST_LAG: usize = 15;
const LONGEST_LAG: usize = 306;
/// Poles at about 1.3 kHz and 60 Hz keep the low harmonics, and shed hiss and rumble.
const LOW_PASS: f32 = 0.4;
const HIGH_PASS: f32 = 0.023;
/// The energy of a frame at about −110 dBFS.
const SILENT: f32 = 6e-9;

/// Whatever repeats after one period also repeats after two, so a longer lag must fit better.
const COST_PER_OCTAVE_DOWN: f32 = 0.03;
const COST_PER_OCTAVE_JUMPED: f32 = 0.3;
/// A pitch must be clearer to start than to go on.
const PERIODICITY_TO_START: f32 = 0.55;
const PERIODICITY_TO_GO_ON: f32 = 0.35;
/// And clearer still when it is this share of the recent energy, like an echo or a room's hum.
const FAINT: f32 = 0.001;
const PERIODICITY_IF_FAINT: f32 = 0.9;
const PEAK_KEPT: f32 = 0.975;
const CANDIDATES: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pitch {
    /// 0 when the sound has none.
    pub hz: f32,
    /// From 0 for noise to 1 for a sound that repeats exactly, whether or not `hz` is 0.
    pub periodicity: f32,
}

/// A lag at which the sound nearly repeats.
#[derive(Clone, Copy)]
struct Candidate {
    octave: f32,
    periodicity: f32,
    /// Of the cheapest path through the ticks that ends here.
    cost: f32,
}

const NO_CANDIDATE: Candidate = Candidate { octave: 0.0, periodicity: 0.0, cost: f32::INFINITY };

pub struct PitchTracker {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    filter: [f32; 3],
    frame: [f32; FRAME],
    scratch: Vec<Complex32>,
    /// The last tick's, cheapest first.
    candidates: [Candidate; CANDIDATES],
    peak_energy: f32,
    pitch: Pitch,
}

impl Default for PitchTracker {
    fn default() -> Self {
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(FRAME), planner.plan_fft_inverse(FRAME));
        let scratch_len = forward.get_scratch_len().max(inverse.get_scratch_len());
        Self {
            forward,
            inverse,
            filter: [0.0; 3],
            frame: [0.0; FRAME],
            scratch: vec![Complex32::ZERO; scratch_len],
            candidates: [NO_CANDIDATE; CANDIDATES],
            peak_energy: 0.0,
            pitch: Pitch::default(),
        }
    }
}

impl PitchTracker {
    pub fn tick(&mut self, narrow: &Narrow) -> Pitch {
        self.take_in(narrow.fresh());
        let energy: f32 = self.frame[START..].iter().map(|sample| sample * sample).sum();
        self.peak_energy = energy.max(PEAK_KEPT * self.peak_energy).max(SILENT);
        self.candidates = match self.differences(energy) {
            Some(differences) => self.cheapest_dips(&differences),
            None => [NO_CANDIDATE; CANDIDATES],
        };
        let Candidate { octave, periodicity, .. } = self.candidates[0];
        let goes_on = (self.pitch.hz.log2() - octave).abs() < 0.25;
        let needed = if energy < FAINT * self.peak_energy {
            PERIODICITY_IF_FAINT
        } else if goes_on {
            PERIODICITY_TO_GO_ON
        } else {
            PERIODICITY_TO_START
        };
        let hz = if periodicity > needed { octave.exp2() } else { 0.0 };
        self.pitch = Pitch { hz, periodicity };
        self.pitch
    }

    fn take_in(&mut self, fresh: &[f32]) {
        self.frame.copy_within(fresh.len().., 0);
        let [mut rumble, mut once, mut twice] = self.filter;
        for (slot, &sample) in self.frame[FRAME - fresh.len()..].iter_mut().zip(fresh) {
            rumble = (1.0 - HIGH_PASS) * rumble + HIGH_PASS * sample;
            // The offset keeps the filter out of the subnormals, which are slow.
            once = (1.0 - LOW_PASS) * once + LOW_PASS * (sample - rumble + 1e-12);
            twice = (1.0 - LOW_PASS) * twice + LOW_PASS * once;
            *slot = twice;
        }
        self.filter = [if rumble.abs() < 1e-12 { 0.0 } else { rumble }, once, twice];
    }

    /// For each lag, how unlike the sound is to itself: 0 is the same, and 1 unrelated.
    fn differences(&mut self, energy: f32) -> Option<[f32; LONGEST_LAG + 2]> {
        if energy < SILENT {
            return None;
        }
        let (mut whole, mut newest) = (self.frame, [0.0; FRAME]);
        newest[..COMPARED].copy_from_slice(&self.frame[START..]);
        let [mut spectrum, mut of_newest] = [[Complex32::ZERO; FRAME / 2 + 1]; 2];
        self.forward.process_with_scratch(&mut whole, &mut spectrum, &mut self.scratch).ok()?;
        self.forward.process_with_scratch(&mut newest, &mut of_newest, &mut self.scratch).ok()?;
        spectrum.iter_mut().zip(&of_newest).for_each(|(bin, other)| *bin *= other.conj());
        let products = &mut whole;
        self.inverse.process_with_scratch(&mut spectrum, products, &mut self.scratch).ok()?;

        let mut differences = [1.0; LONGEST_LAG + 2];
        let (mut earlier_energy, mut sum) = (energy, 1e-6);
        for (lag, slot) in differences.iter_mut().enumerate().skip(1) {
            earlier_energy += self.frame[START - lag].powi(2) - self.frame[FRAME - lag].powi(2);
            // The geometric mean lets a swelling or fading note match itself.
            let scale = energy.sqrt() * earlier_energy.max(0.05 * energy).sqrt() * FRAME as f32;
            let difference = (1.0 - products[START - lag] / scale).max(0.0);
            sum += difference;
            *slot = difference * lag as f32 / sum;
        }
        Some(differences)
    }

    fn cheapest_dips(&self, differences: &[f32]) -> [Candidate; CANDIDATES] {
        let mut cheapest = [NO_CANDIDATE; CANDIDATES];
        let around_each = differences[SHORTEST_LAG - 1..].array_windows();
        for (lag, &[before, here, after]) in (SHORTEST_LAG..).zip(around_each) {
            if here >= before || here > after || here > 0.9 {
                continue;
            }
            // The bottom of the parabola through the three.
            let shift = 0.5 * (before - after) / ((before - here) + (after - here));
            let depth = (here - 0.25 * (before - after) * shift).max(0.0);
            let octave = (NARROW_RATE as f32 / (lag as f32 + shift)).log2();
            let cost = depth - COST_PER_OCTAVE_DOWN * octave + self.cost_of_reaching(octave);
            if let Some(place) = cheapest.iter().position(|other| cost < other.cost) {
                cheapest[place..].rotate_right(1);
                cheapest[place] = Candidate { octave, periodicity: 1.0 - depth, cost };
            }
        }
        cheapest
    }

    fn cost_of_reaching(&self, octave: f32) -> f32 {
        if self.pitch.hz == 0.0 {
            return 0.0;
        }
        // Only part of the past counts, so that a wrong start or a true leap is soon left behind.
        let by_way_of = |last: &Candidate| {
            0.9 * (last.cost - self.candidates[0].cost)
                + COST_PER_OCTAVE_JUMPED * (octave - last.octave).abs().min(1.0)
        };
        self.candidates.iter().map(by_way_of).fold(f32::INFINITY, f32::min)
    }
}

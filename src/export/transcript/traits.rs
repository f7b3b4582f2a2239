//! How much each step of a cue sounds like each kind of sound. All is measured against the cue's own
//! levels, so the microphone and the gain do not matter.

use super::levels::Levels;
use super::spelling::Kind;

const KINDS: usize = Kind::Consonant as usize + 1;
/// A sound whose level moves less than this holds no syllables.
const LEAST_RANGE_DB: f32 = 6.0;
const MOST_RANGE_DB: f32 = 45.0;
/// To each side, about half a syllable.
const NEARBY_STEPS: usize = 8;

/// Loudness from 0 to 1, loudness against the loudest step nearby, hiss, and hum.
pub type Traits = [f32; 4];

struct Profile {
    usual: Traits,
    spread: Traits,
}

/// For each `Kind`, as measured in read English and Russian, with and without music behind it.
const PROFILES: [Profile; KINDS] = [
    Profile { usual: [0.03, -0.18, 0.00, 0.00], spread: [0.12, 0.22, 0.40, 0.34] },
    Profile { usual: [0.84, -0.05, 0.03, 0.01], spread: [0.12, 0.07, 0.30, 0.25] },
    Profile { usual: [0.53, -0.25, -0.05, 0.51], spread: [0.14, 0.13, 0.34, 0.23] },
    Profile { usual: [0.68, -0.19, -0.05, 0.20], spread: [0.14, 0.12, 0.33, 0.24] },
    Profile { usual: [0.31, -0.51, 0.35, 0.20], spread: [0.16, 0.19, 0.53, 0.36] },
    Profile { usual: [0.39, -0.47, 0.13, 0.50], spread: [0.15, 0.19, 0.46, 0.33] },
    Profile { usual: [0.34, -0.41, 1.43, 0.07], spread: [0.15, 0.19, 0.57, 0.43] },
    Profile { usual: [0.36, -0.47, 0.60, 0.16], spread: [0.15, 0.18, 0.42, 0.35] },
    Profile { usual: [0.42, -0.37, 0.27, 0.30], spread: [0.19, 0.19, 0.64, 0.36] },
];

fn percentile(values: impl Iterator<Item = f32>, percent: usize) -> Option<f32> {
    let mut values = Vec::from_iter(values);
    let rank = values.len().checked_sub(1)? * percent / 100;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// `None` for silence or a steady noise.
pub fn of(levels: &[Levels]) -> Option<Vec<Traits>> {
    let middles = || levels.iter().map(|step| step.middle);
    let peak = percentile(middles(), 98)?;
    let range = (peak - percentile(middles(), 3)?).min(MOST_RANGE_DB);
    if range < LEAST_RANGE_DB {
        return None;
    }
    let floor = peak - range;
    let loudness = Vec::from_iter(middles().map(|db| ((db - floor) / range).clamp(0.0, 1.0)));
    let vowels = || levels.iter().filter(|step| step.middle >= peak - 0.3 * range);
    let usual_hiss = percentile(vowels().map(|step| step.high - step.middle), 50)?;
    let usual_hum = percentile(vowels().map(|step| step.low - step.middle), 50)?;
    let traits = levels.iter().enumerate().map(|(index, step)| {
        let nearby = &loudness
            [index.saturating_sub(NEARBY_STEPS)..(index + NEARBY_STEPS + 1).min(levels.len())];
        let against_middle = |db: f32| (db.max(floor) - step.middle.max(floor)) / 20.0;
        [
            loudness[index],
            loudness[index] - nearby.iter().copied().fold(0.0, f32::max),
            against_middle(step.high - usual_hiss),
            against_middle(step.low - usual_hum),
        ]
    });
    Some(traits.collect())
}

/// For each `Kind`, how much worse it explains the step than the best kind does. One odd trait
/// costs little, since spelling misleads.
pub fn misfits(traits: &Traits) -> [f32; KINDS] {
    let costs = PROFILES.each_ref().map(|Profile { usual, spread }| {
        let unlikeliness = |index: usize| {
            let distance = (traits[index] - usual[index]) / spread[index];
            spread[index] * (1.0 + distance * distance / 3.0).powi(2)
        };
        (0..traits.len()).map(unlikeliness).product::<f32>().ln()
    });
    let least = costs.into_iter().fold(f32::INFINITY, f32::min);
    costs.map(|cost| cost - least)
}

//! Fits the sounds that a cue's words should have to those that were heard, by dynamic programming.
//! Each sound pays for the steps that do not suit it and for an unusual length. A pause may fall
//! between any two words, and is cheapest after punctuation.

use super::levels::{Levels, STEPS_PER_SECOND};
use super::spelling::{Kind, Sound};
use super::traits;
use std::ops::Range;

const LENGTH_WEIGHT: f32 = 5.0;
const PAUSE_COST: f32 = 12.0;
const PAUSE_COST_AFTER_PUNCTUATION: f32 = 2.0;
/// The last two sounds before punctuation are drawn out by this much.
const DRAWL: f32 = 1.4;
/// No step costs more, so that a cough or another voice in a pause does not attract a word.
const MOST_MISFIT: f32 = 6.0;
/// A sound is looked for within this much speech of where an even pace would put it.
const REACH_STEPS: f32 = 300.0;
/// Against that reach, a step of silence counts this much.
const SILENCE_WEIGHT: f32 = 0.05;

pub struct Spoken {
    pub sounds: Vec<Sound>,
    pub is_punctuated: bool,
}

/// A sound or a pause, in the order in which they must come.
struct Link {
    kind: Kind,
    /// Its usual length. A pause has none.
    steps: f32,
    may_be_silent: bool,
    /// What a pause costs for being there at all.
    toll: f32,
}

/// The steps that each word takes. `None` if the sound has no speech, or too little for the words.
pub fn fit(words: &[Spoken], levels: &[Levels]) -> Option<Vec<Range<usize>>> {
    let misfits = Vec::from_iter(traits::of(levels)?.iter().map(traits::misfits));
    let is_speech = Vec::from_iter(misfits.iter().map(|misfit| misfit[Kind::Pause as usize] > 0.0));
    let speech_steps = is_speech.iter().filter(|is_speech| **is_speech).count();
    let links = chain(words, speech_steps);
    let ends = best_ends(&links, &windows(&links, &is_speech), |step, kind| {
        misfits[step][kind as usize].min(MOST_MISFIT)
    })?;
    let mut pause = 0;
    let steps_of = |word: &Spoken| {
        let start = ends[pause];
        pause += word.sounds.len() + 1;
        start..ends[pause - 1]
    };
    Some(words.iter().map(steps_of).collect())
}

/// A pause, and then each word's sounds and a pause, at the pace that fills the speech.
fn chain(words: &[Spoken], speech_steps: usize) -> Vec<Link> {
    let pause = |toll| Link { kind: Kind::Pause, steps: 0.0, may_be_silent: true, toll };
    let mut links = vec![pause(0.0)];
    for Spoken { sounds, is_punctuated } in words {
        links.extend(sounds.iter().enumerate().map(
            |(index, &Sound { kind, seconds, may_be_silent })| {
                let drawl = if *is_punctuated && index + 2 >= sounds.len() { DRAWL } else { 1.0 };
                Link {
                    kind,
                    steps: drawl * seconds * STEPS_PER_SECOND as f32,
                    may_be_silent,
                    toll: 0.0,
                }
            },
        ));
        links.push(pause(if *is_punctuated { PAUSE_COST_AFTER_PUNCTUATION } else { PAUSE_COST }));
    }
    links.pop();
    links.push(pause(0.0));
    let slowness = speech_steps as f32 / links.iter().map(|link| link.steps).sum::<f32>();
    links.iter_mut().for_each(|link| link.steps *= slowness.clamp(0.4, 2.5));
    links
}

/// The steps at which each link may end. These keep the work in proportion to the cue's length.
fn windows(links: &[Link], is_speech: &[bool]) -> Vec<Range<usize>> {
    let mut heard = vec![0.0];
    for (step, &is_speech) in is_speech.iter().enumerate() {
        heard.push(heard[step] + if is_speech { 1.0 } else { SILENCE_WEIGHT });
    }
    let scale = heard[is_speech.len()] / links.iter().map(|link| link.steps).sum::<f32>();
    let mut due = 0.0;
    let window = |link: &Link| {
        due += scale * link.steps;
        let step_at = |amount: f32| heard.partition_point(|&heard| heard < amount);
        step_at(due - REACH_STEPS)..step_at(due + REACH_STEPS)
    };
    links.iter().map(window).collect()
}

/// The step at which each link ends on the cheapest way through all steps.
fn best_ends(
    links: &[Link],
    windows: &[Range<usize>],
    misfit: impl Fn(usize, Kind) -> f32,
) -> Option<Vec<usize>> {
    // The cheapest cost of having the links so far end at each step from `first` on.
    let (mut first, mut costs) = (0, vec![0.0]);
    let mut lengths = Vec::with_capacity(links.len());
    for (link, window) in links.iter().zip(windows) {
        // With these sums, the misfit of any stretch is a difference of two.
        let mut sums = vec![0.0];
        (first..window.end - 1)
            .for_each(|step| sums.push(sums[step - first] + misfit(step, link.kind)));
        costs.resize(sums.len(), f32::INFINITY);
        let entries = Vec::from_iter(costs.iter().zip(&sums).map(|(cost, sum)| cost - sum));
        let mut chosen = vec![0; costs.len()];
        if !link.may_be_silent {
            costs.fill(f32::INFINITY);
        }
        if link.kind == Kind::Pause {
            let mut start = 0;
            for end in 0..costs.len() {
                start = if entries[end] < entries[start] { end } else { start };
                let cost = entries[start] + sums[end] + link.toll;
                if cost < costs[end] {
                    (costs[end], chosen[end]) = (cost, (end - start) as u32);
                }
            }
        } else {
            for length in 1..costs.len().min((4.0 * link.steps) as usize + 8) {
                let oddness = LENGTH_WEIGHT * (length as f32 / link.steps).ln().powi(2);
                let ends =
                    costs[length..].iter_mut().zip(&mut chosen[length..]).zip(&sums[length..]);
                for (((best, chosen), sum), entry) in ends.zip(&entries) {
                    let cost = entry + sum + oddness;
                    *chosen = if cost < *best { length as u32 } else { *chosen };
                    *best = if cost < *best { cost } else { *best };
                }
            }
        }
        costs.drain(..window.start - first);
        lengths.push(chosen.split_off(window.start - first));
        first = window.start;
    }
    costs.last().filter(|cost| cost.is_finite())?;
    let mut end = first + costs.len() - 1;
    let mut ends = vec![0; links.len()];
    for (index, window) in windows.iter().enumerate().rev() {
        ends[index] = end;
        end -= lengths[index][end - window.start] as usize;
    }
    Some(ends)
}

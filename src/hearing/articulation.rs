//! What a voice is doing: its intonation and the shape of its mouth.

use super::intonation::Intonation;
use super::narrow::{NARROW_RATE, Narrow};
use super::pitch::Pitch;
use super::{Mouth, Reading, Viseme};
use std::f32::consts::{PI, TAU};

const FRAME: usize = 400;
const ORDER: usize = 18;
/// A man's first two formants, in Hz.
const VOWELS: [(Viseme, [f32; 2]); 5] = [
    (Viseme::A, [730.0, 1250.0]),
    (Viseme::E, [500.0, 1800.0]),
    (Viseme::I, [310.0, 2200.0]),
    (Viseme::O, [510.0, 900.0]),
    (Viseme::U, [330.0, 850.0]),
];

#[derive(Default)]
pub struct Articulation {
    intonation: Intonation,
    mouth: Mouth,
}

impl Articulation {
    /// Fills in the reading's pitch, intonation and mouth. Without a voice, they rest.
    pub fn tick(&mut self, narrow: &Narrow, pitch: Pitch, is_voice: bool, reading: &mut Reading) {
        reading.pitch_hz = if is_voice { pitch.hz } else { 0.0 };
        reading.intonation = self.intonation.tick(reading.pitch_hz);
        let heard = if is_voice { shape(narrow.last(FRAME + 1), pitch.hz) } else { None };
        for (share, heard) in self.mouth.0.iter_mut().zip(heard.unwrap_or_default().0) {
            *share = if heard + *share < 1e-4 { 0.0 } else { 0.5 * (*share + heard) };
        }
        reading.mouth = self.mouth;
    }
}

/// Names a sound by the formants that linear prediction finds in it.
fn shape(samples: &[f32], pitch_hz: f32) -> Option<Mouth> {
    let frame: [f32; FRAME] = std::array::from_fn(|n| {
        (samples[n + 1] - 0.95 * samples[n]) * (PI * n as f32 / FRAME as f32).sin()
    });
    let echoes: [f32; ORDER + 1] =
        std::array::from_fn(|lag| frame.iter().zip(&frame[lag..]).map(|(a, b)| a * b).sum());
    if echoes[0] < 1e-9 {
        return None;
    }
    if pitch_hz == 0.0 {
        return (echoes[1] < 0.3 * echoes[0]).then(|| Mouth::of(Viseme::S));
    }
    let (mut filter, mut error) = ([0.0; ORDER + 1], 1.0001 * echoes[0]);
    filter[0] = 1.0;
    for order in 1..=ORDER {
        let step = -(0..order).map(|n| filter[n] * echoes[order - n]).sum::<f32>() / error;
        let before = filter;
        (1..=order).for_each(|n| filter[n] += step * before[order - n]);
        error *= 1.0 - step * step;
    }
    let valleys: [f32; 70] = std::array::from_fn(|step| {
        let turn = glam::Vec2::from_angle(TAU * 45.0 * step as f32 / NARROW_RATE as f32);
        let add = |sum: glam::Vec2, &tap| sum.rotate(turn) + glam::Vec2::X * tap;
        filter.iter().fold(glam::Vec2::ZERO, add).length()
    });
    let is_peak = |&step: &usize| valleys[step] < valleys[step - 1].min(valleys[step + 1]);
    let mut peaks = (4..69).filter(is_peak);
    let first = peaks.next()?;
    let second = peaks.next().unwrap_or(first + 10);
    if first < 9 && valleys[second.min(69)] > 6.0 * valleys[first] {
        return Some(Mouth::of(Viseme::M));
    }
    let hz_per_step = 45.0 * (120.0 / pitch_hz).powf(0.22);
    let mut mouth = Mouth([0.0; _]);
    for (viseme, formants) in VOWELS {
        let off = |step: usize, hz: f32| (step as f32 * hz_per_step / hz).ln().powi(2);
        let distance = off(first, formants[0]) + off(second, formants[1]);
        mouth.0[viseme as usize] = (0.02 + distance).powi(-3);
    }
    let sum: f32 = mouth.0.iter().sum();
    Some(Mouth(mouth.0.map(|share| share / sum)))
}

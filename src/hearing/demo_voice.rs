//! A short synthetic phrase: a buzz and a hiss, shaped by three moving resonances.

use super::SAMPLE_RATE;
use std::f32::consts::{PI, TAU};

const RATE: f32 = SAMPLE_RATE as f32;
const RMS: f32 = 0.1;

/// "Hello. This is Orbvox. It gives your voice a body." A digit sets the stress of what follows.
const PHRASE: &str = "_5he9lou-._8Dis5iz 9o-b 7vaks._5it 8givz 5io 9vo-is 4e 9ba5di-.__";

#[derive(Clone, Copy)]
struct Sound {
    seconds: f32,
    formants_hz: [f32; 3],
    buzz: f32,
    hiss: f32,
}

fn sound(letter: char, before: Sound) -> Sound {
    let vowel = |formants_hz| Sound { seconds: 0.12, formants_hz, buzz: 1.0, hiss: 0.12 };
    let consonant = |seconds, buzz, hiss| Sound { seconds, buzz, hiss, ..before };
    match letter {
        'a' => vowel([730.0, 1150.0, 2500.0]),
        'e' => vowel([540.0, 1750.0, 2500.0]),
        'i' => vowel([340.0, 2150.0, 2850.0]),
        'o' => vowel([520.0, 880.0, 2450.0]),
        'u' => vowel([290.0, 780.0, 2300.0]),
        'l' => Sound { seconds: 0.07, buzz: 0.4, ..vowel([360.0, 1250.0, 2800.0]) },
        '-' => before,
        's' => consonant(0.11, 0.0, 1.0),
        'z' => consonant(0.08, 0.15, 0.6),
        'v' | 'D' => consonant(0.06, 0.15, 0.15),
        'h' => consonant(0.07, 0.0, 0.15),
        't' | 'k' => consonant(0.06, 0.0, 0.3),
        'b' | 'd' | 'g' => consonant(0.06, 0.05, 0.0),
        ' ' => consonant(0.03, 0.0, 0.0),
        '.' => consonant(0.15, 0.0, 0.0),
        _ => consonant(0.45, 0.0, 0.0),
    }
}

#[derive(Clone, Copy, Default)]
struct Resonator([f32; 2]);

impl Resonator {
    fn filter(&mut self, input: f32, centre_hz: f32, width_hz: f32) -> f32 {
        let decay = (-PI * width_hz / RATE).exp();
        let (near, far) = (2.0 * decay * (TAU * centre_hz / RATE).cos(), -decay * decay);
        let output = (1.0 - near - far) * input + near * self.0[0] + far * self.0[1];
        self.0 = [output, self.0[0]];
        output
    }
}

/// Mono at 48 kHz and −20 dBFS RMS, with silence at both ends so that it loops.
pub fn demo_voice() -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut now =
        Sound { seconds: 0.0, formants_hz: [500.0, 1500.0, 2500.0], buzz: 0.0, hiss: 0.0 };
    let (mut target, mut stress, mut pitch_hz, mut cycle) = (now, 0.5, 120.0, 0.0);
    let (mut mouth, mut teeth) = ([Resonator::default(); 3], Resonator::default());
    let mut samples = Vec::new();
    for letter in PHRASE.chars() {
        if let Some(digit) = letter.to_digit(10) {
            stress = digit as f32 / 9.0;
            continue;
        }
        target = sound(letter, target);
        for _ in 0..(target.seconds * RATE) as usize {
            let ease =
                |value: &mut f32, to: f32, ms: f32| *value += (to - *value) * 1e3 / ms / RATE;
            ease(&mut now.buzz, target.buzz * stress, 12.0);
            ease(&mut now.hiss, target.hiss * stress, 12.0);
            ease(&mut pitch_hz, 90.0 + 60.0 * stress, 90.0);
            cycle = (cycle + pitch_hz / RATE).fract();
            let (noise, glottis) = (rng.f32() - 0.5, cycle * cycle - 1.0 / 3.0);
            let mut voiced = now.buzz * (glottis + 0.05 * noise);
            for (index, resonator) in mouth.iter_mut().enumerate() {
                ease(&mut now.formants_hz[index], target.formants_hz[index], 25.0);
                voiced =
                    resonator.filter(voiced, now.formants_hz[index], 90.0 + 50.0 * index as f32);
            }
            let bright =
                0.35 * teeth.filter(now.hiss * noise + 0.2 * now.buzz * glottis, 5000.0, 3500.0);
            samples.push(voiced + bright);
        }
    }
    let rms =
        (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt();
    samples.into_iter().map(|sample| sample * RMS / rms).collect()
}

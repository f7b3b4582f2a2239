//! The layers of our small neural networks. `training/weights.py` writes the files that they read.
//!
//! Sums are taken in one order and without fused multiplies, so every SIMD level gives the same bits.

use fearless_simd::{Level, dispatch};
use std::array::from_fn;

/// Reads the layers of a built-in weights file, in order. It panics if their sizes differ.
pub struct Weights<'a>(pub &'a [u8]);

impl Weights<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let (bytes, rest) = self.0.split_first_chunk().expect("the file holds every layer");
        self.0 = rest;
        *bytes
    }

    pub fn dense<const IN: usize, const OUT: usize>(&mut self) -> Dense<IN, OUT> {
        let size = [(); 2].map(|()| usize::from(u16::from_le_bytes(self.take())));
        assert_eq!(size, [IN, OUT], "the weights were trained for another network");
        let mut row = || {
            let step = f32::from_le_bytes(self.take());
            from_fn(|_| step * f32::from(i16::from_le_bytes(self.take())))
        };
        Dense { rows: (0..IN).map(|_| row()).collect(), bias: row(), level: Level::new() }
    }

    pub fn gru<const IN: usize, const STATE: usize>(&mut self) -> Gru<IN, STATE> {
        Gru { from_input: from_fn(|_| self.dense()), from_state: from_fn(|_| self.dense()) }
    }
}

pub struct Dense<const IN: usize, const OUT: usize> {
    /// One for each input.
    rows: Vec<[f32; OUT]>,
    bias: [f32; OUT],
    level: Level,
}

impl<const IN: usize, const OUT: usize> Dense<IN, OUT> {
    pub fn apply(&self, input: &[f32; IN]) -> [f32; OUT] {
        dispatch!(self.level, _simd => self.sums(input))
    }

    /// Inlined, so that it is compiled for each SIMD level.
    #[inline(always)]
    fn sums(&self, input: &[f32; IN]) -> [f32; OUT] {
        let mut sums = self.bias;
        for (row, value) in self.rows.iter().zip(input) {
            for (sum, weight) in sums.iter_mut().zip(row) {
                *sum += value * weight;
            }
        }
        sums
    }
}

/// A gated recurrent unit. Each array holds the reset gate, the update gate and the candidate.
pub struct Gru<const IN: usize, const STATE: usize> {
    from_input: [Dense<IN, STATE>; 3],
    from_state: [Dense<STATE, STATE>; 3],
}

impl<const IN: usize, const STATE: usize> Gru<IN, STATE> {
    pub fn step(&self, input: &[f32; IN], state: &mut [f32; STATE]) {
        let new = self.from_input.each_ref().map(|layer| layer.apply(input));
        let old = self.from_state.each_ref().map(|layer| layer.apply(state));
        for (unit, state) in state.iter_mut().enumerate() {
            let reset = sigmoid(new[0][unit] + old[0][unit]);
            let kept = sigmoid(new[1][unit] + old[1][unit]);
            let candidate = tanh(new[2][unit] + reset * old[2][unit]);
            *state = candidate + kept * (*state - candidate);
        }
    }
}

pub fn relu(value: f32) -> f32 {
    value.max(0.0)
}

/// From 0 to 1.
#[inline]
pub fn sigmoid(value: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * value)
}

/// Lambert's continued fraction, within 0.0001 everywhere. Unlike the system's, it compiles to SIMD.
#[inline]
fn tanh(value: f32) -> f32 {
    let x = value.clamp(-5.0, 5.0);
    let square = x * x;
    let above = x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)));
    let below = 135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0));
    (above / below).clamp(-1.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A layer of one output, in steps of a quarter. The last weight is the bias.
    fn layer(quarters: &[i16]) -> Vec<u8> {
        let mut bytes = [quarters.len() as u16 - 1, 1].map(u16::to_le_bytes).concat();
        for weight in quarters {
            bytes.extend(0.25f32.to_le_bytes());
            bytes.extend(weight.to_le_bytes());
        }
        bytes
    }

    #[test]
    fn a_dense_layer_weighs_its_inputs_and_adds_its_bias() {
        assert_eq!(Weights(&layer(&[2, -8, 1])).dense().apply(&[3.0, 5.0]), [-8.25]);
    }

    #[test]
    fn a_recurrent_step_follows_the_usual_equations() {
        let bytes = [[4, 0], [-2, 1], [3, 0], [1, 0], [2, 0], [-4, 2]].map(|w| layer(&w)).concat();
        let mut state = [0.4];
        Weights(&bytes).gru().step(&[1.0], &mut state);
        let [reset, kept] = [1.1f32, -0.05].map(|sum| 1.0 / (1.0 + (-sum).exp()));
        let expected = (1.0 - kept) * (0.75 + reset * 0.1).tanh() + kept * 0.4;
        assert!((state[0] - expected).abs() < 1e-5);
    }

    #[test]
    fn tanh_keeps_its_error_bound() {
        for value in (-2000..2000).map(|step| step as f32 / 100.0) {
            assert!((tanh(value) - value.tanh()).abs() < 1e-4, "{value}");
        }
    }
}

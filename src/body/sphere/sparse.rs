//! Smooth layers, sampled on every second or fourth row. The rows between are interpolated.

use super::field::{Field, Ring, SkewedLayer};
use super::mesh::{Floats, Grid};
use super::relief::{LAYER_COUNT, Shape};
use fearless_simd::prelude::*;
use std::f32::consts::PI;

/// How far interpolation may move a radius, all layers together.
const TOLERANCE: f32 = 9e-4;
/// Between samples h apart, the field is off by less than this × h². It goes by the square, and no
/// higher power, because the field's curvature jumps where a corner's falloff ends.
pub const ERROR_PER_GAP_SQUARED: f32 = 2.8;
/// Even rows kept beyond the north pole. Rows there run on down the far side.
const MARGIN: usize = 4;
/// The step of a layer that has no weight.
const NEVER: usize = 0;

/// Each layer with its step between rows. The smoothest layers get the tolerance first.
pub fn with_steps(shape: &Shape, segments: usize) -> [(usize, SkewedLayer); LAYER_COUNT] {
    let mut layers = shape.layers().map(|layer| {
        let gap = layer.frequency.max_element() * PI / segments as f32;
        let height = layer.weight.abs() * shape.amplitude.length();
        (ERROR_PER_GAP_SQUARED * gap * gap * height, 1, layer)
    });
    layers.sort_unstable_by(|first, second| first.0.total_cmp(&second.0));
    let mut left = TOLERANCE;
    for (wider, added_squares) in [(2, 4.0), (4, 16.0 - 4.0)] {
        for (error, step, _) in &mut layers {
            if *step == wider / 2 && *error * added_squares <= left {
                (*step, left) = (wider, left - *error * added_squares);
            }
        }
    }
    layers.map(|(_, step, layer)| (if layer.weight == 0.0 { NEVER } else { step }, layer.into()))
}

/// The sum of the sparse layers, on the even rows.
pub struct SparseRows {
    sums: Floats,
    /// The radius and z of each.
    rings: Vec<(f32, f32)>,
    stride: usize,
}

impl SparseRows {
    pub fn new(grid: &Grid) -> Self {
        let count = grid.segments / 2 + 2 * MARGIN + 2;
        let angle = |index| 2.0 * PI * (index as f32 - MARGIN as f32) / grid.segments as f32;
        let rings = (0..count).map(|index| angle(index).sin_cos()).collect();
        Self { sums: Floats::filled(0.0, count * grid.stride), rings, stride: grid.stride }
    }

    /// Each layer comes with its step. Those with a step of 1 are left out.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &mut self,
        simd: S,
        field: &Field,
        grid: &Grid,
        layers: &[(usize, SkewedLayer)],
    ) {
        let (stride, count) = (self.stride, self.rings.len());
        self.sums.fill(0.0);
        for (step, rows) in [(4, 0..count), (2, 3..count - 3)] {
            for (_, layer) in layers.iter().filter(|layer| layer.0 == step) {
                for index in rows.clone().step_by(step / 2) {
                    let (radius, z) = self.rings[index];
                    let ring = Ring { radius, z, ..grid.ring(0) };
                    field.add(simd, layer, ring, &mut self.sums[index * stride..][..stride]);
                }
            }
            if step == 4 {
                for index in (3..count - 3).step_by(2) {
                    let (above, rest) = self.sums.split_at_mut(index * stride);
                    let (row, below) = rest.split_at_mut(stride);
                    let above = &above[(index - 3) * stride..];
                    midway(simd, [above, &above[2 * stride..], below, &below[2 * stride..]], row);
                }
            }
        }
    }

    #[inline(always)]
    pub fn write_row<S: Simd>(&self, simd: S, row: usize, out: &mut [f32]) {
        let from = |index: usize| &self.sums[(row / 2 + MARGIN + index - 1) * self.stride..];
        if row.is_multiple_of(2) {
            out.copy_from_slice(&from(1)[..self.stride]);
        } else {
            midway(simd, [from(0), from(1), from(2), from(3)], out);
        }
    }
}

/// The cubic through four evenly spaced rows, halfway between the middle two.
#[inline(always)]
fn midway<S: Simd>(simd: S, rows: [&[f32]; 4], out: &mut [f32]) {
    let lanes = S::f32s::LEN;
    for (index, out) in out.chunks_exact_mut(lanes).enumerate() {
        let at = |row: usize| S::f32s::from_slice(simd, &rows[row][index * lanes..][..lanes]);
        (at(1) + at(2)).mul_add(9.0 / 16.0, (at(0) + at(3)) * (-1.0 / 16.0)).store_slice(out);
    }
}

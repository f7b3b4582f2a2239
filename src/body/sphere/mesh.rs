//! The sphere's grid, laid out for vectors and for upload.
//!
//! Rows run from the +z pole to the −z pole. A row holds one column before the first meridian and
//! at least two after the last, so that neighbours are plain loads. Columns that wrap have
//! bit-identical directions, and so the seam closes exactly.

use super::field::Ring;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Vec3};
use std::f64::consts::{PI, TAU};

const WIDEST_VECTOR: usize = 16;

/// Floats that start on a cache line, so that no vector straddles two.
#[derive(Clone)]
pub struct Floats(Vec<Line>);

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; WIDEST_VECTOR]);

impl Floats {
    pub fn filled(value: f32, length: usize) -> Self {
        Self(vec![Line([value; WIDEST_VECTOR]); length.div_ceil(WIDEST_VECTOR)])
    }
}

impl std::ops::Deref for Floats {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl std::ops::DerefMut for Floats {
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

#[derive(Clone)]
pub struct Grid {
    pub segments: usize,
    /// Floats from one row to the next.
    pub stride: usize,
    cos: Floats,
    sin: Floats,
    /// The radius and z of each row.
    rows: Vec<(f32, f32)>,
}

impl Grid {
    pub fn new(segments: usize) -> Self {
        let stride = (segments + 3).next_multiple_of(WIDEST_VECTOR);
        let (mut cos, mut sin) = (Floats::filled(0.0, stride), Floats::filled(0.0, stride));
        for column in 0..stride {
            let angle = TAU * ((column + segments - 1) % segments) as f64 / segments as f64;
            (cos[column], sin[column]) = (angle.cos() as f32, angle.sin() as f32);
        }
        let rows = (0..=segments).map(|row| {
            let (radius, z) = (PI * row as f64 / segments as f64).sin_cos();
            (if row == segments { 0.0 } else { radius as f32 }, z as f32)
        });
        Self { segments, stride, cos, sin, rows: rows.collect() }
    }

    pub fn ring(&self, row: usize) -> Ring<'_> {
        let (radius, z) = self.rows[row];
        Ring { radius, z, cos: &self.cos, sin: &self.sin }
    }

    pub fn slots(&self) -> usize {
        self.stride * (self.segments + 1)
    }

    /// Both `row` and `meridian` run from 0 to `segments`, inclusive.
    pub fn slot(&self, row: usize, meridian: usize) -> usize {
        row * self.stride + meridian + 1
    }
}

/// Positions and unit normals, ready to upload.
#[derive(Clone)]
pub struct Mesh {
    level: Level,
    pub(super) grid: Grid,
    pub(super) planes: Floats,
}

impl Mesh {
    /// Position x, y, z, then normal x, y, z.
    pub const PLANES: usize = 6;

    pub(super) fn new(level: Level, segments: usize) -> Self {
        let grid = Grid::new(segments);
        Self { level, planes: Floats::filled(0.0, Self::PLANES * grid.slots()), grid }
    }

    pub fn segments(&self) -> usize {
        self.grid.segments
    }

    pub fn stride(&self) -> usize {
        self.grid.stride
    }

    /// The planes, end to end.
    pub fn planes(&self) -> &[f32] {
        &self.planes
    }

    /// x, y and z, each from the first meridian on.
    pub fn positions_of_row(&self, row: usize) -> [&[f32]; 3] {
        [0, 1, 2].map(|plane| &self.planes[plane * self.grid.slots() + self.grid.slot(row, 0)..])
    }

    /// The position and the normal.
    pub fn vertex(&self, row: usize, meridian: usize) -> (Vec3, Vec3) {
        let part = |plane| self.planes[plane * self.grid.slots() + self.grid.slot(row, meridian)];
        (Vec3::from([0, 1, 2].map(part)), Vec3::from([3, 4, 5].map(part)))
    }

    /// How far from the origin the farthest vertex lands.
    pub fn reach(&self, transform: Affine3A) -> f32 {
        dispatch!(self.level, simd => self.reach_squared(simd, transform)).sqrt()
    }

    #[inline(always)]
    fn reach_squared<S: Simd>(&self, simd: S, transform: Affine3A) -> f32 {
        let slots = self.grid.slots();
        let plane = |index: usize| self.planes[index * slots..][..slots].chunks_exact(S::f32s::LEN);
        let [by_x, by_y, by_z, shift] = transform.to_cols_array_2d();
        let mut farthest = S::f32s::splat(simd, 0.0);
        for ((x, y), z) in plane(0).zip(plane(1)).zip(plane(2)) {
            let load = |floats| S::f32s::from_slice(simd, floats);
            let (x, y, z) = (load(x), load(y), load(z));
            let mut squared = S::f32s::splat(simd, 0.0);
            for axis in 0..3 {
                let part = y.mul_add(by_y[axis], z.mul_add(by_z[axis], shift[axis]));
                let part = x.mul_add(by_x[axis], part);
                squared = part.mul_add(part, squared);
            }
            farthest = farthest.max(squared);
        }
        farthest.as_slice().iter().copied().fold(0.0, f32::max)
    }

    /// Counter-clockwise, seen from outside. They come in narrow bands, so that a vertex is still
    /// in the device's cache when the next row needs it.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        const BAND: usize = 12;
        let segments = self.segments();
        let band = move |first: usize| {
            let meridians = first..(first + BAND).min(segments);
            (0..segments)
                .flat_map(move |row| meridians.clone().map(move |meridian| (row, meridian)))
        };
        (0..segments)
            .step_by(BAND)
            .flat_map(band)
            .flat_map(|(row, meridian)| {
                let [top, bottom] = [row, row + 1].map(|row| self.grid.slot(row, meridian) as u32);
                [[top, bottom, top + 1], [top + 1, bottom, bottom + 1]]
            })
            .collect()
    }
}

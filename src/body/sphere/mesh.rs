//! The sphere's grid, laid out for vectors and for upload.
//!
//! Rows run from the +z pole to the −z pole. A row holds one column before the first meridian and
//! at least two after the last, so that neighbours are plain loads. Columns that wrap have
//! bit-identical directions, and so the seam closes exactly.

use super::field::Ring;
use glam::Vec3;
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
    pub(super) grid: Grid,
    pub(super) planes: Floats,
}

impl Mesh {
    /// Position x, y, z, then normal x, y, z.
    pub const PLANES: usize = 6;

    pub(super) fn new(segments: usize) -> Self {
        let grid = Grid::new(segments);
        Self { planes: Floats::filled(0.0, Self::PLANES * grid.slots()), grid }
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

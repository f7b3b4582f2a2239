//! The sphere's radii, and the positions and normals that follow from them. Neither allocates,
//! unless the last mesh is still being drawn.

use super::field::{Field, SkewedLayer};
use super::mesh::{Floats, Mesh};
use super::relief::Shape;
use super::sparse::{SparseRows, with_steps};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

pub const MIN_RADIUS: f32 = 0.55;
pub const MAX_RADIUS: f32 = 1.45;
/// How far from a coordinate plane the rounded amplitude departs from the true one.
const ROUNDING: f32 = 0.4;

pub struct Sphere {
    level: Level,
    seed: u32,
    field: Field,
    radii: Floats,
    /// The amplitude holds |x|, |y| and |z|, which crease the surface along three great circles.
    /// Normals come from these radii, in which those corners are rounded.
    rounded_radii: Floats,
    sparse_rows: SparseRows,
    relief_row: Floats,
    mesh: Arc<Mesh>,
}

impl Sphere {
    pub fn new(segments: usize, seed: u32) -> Self {
        Self::at_level(Level::new(), segments, seed)
    }

    pub fn at_level(level: Level, segments: usize, seed: u32) -> Self {
        let mesh = Mesh::new(level, segments);
        Self {
            level,
            seed,
            field: Field::new(seed),
            radii: Floats::filled(1.0, mesh.grid.slots()),
            rounded_radii: Floats::filled(1.0, mesh.grid.slots()),
            sparse_rows: SparseRows::new(&mesh.grid),
            relief_row: Floats::filled(0.0, mesh.stride()),
            mesh: Arc::new(mesh),
        }
    }

    pub fn segments(&self) -> usize {
        self.mesh.segments()
    }

    pub fn reseed(&mut self, seed: u32) {
        if seed != self.seed {
            (self.seed, self.field) = (seed, Field::new(seed));
        }
    }

    /// Moves the radii by one tick.
    pub fn step(&mut self, shape: &Shape) {
        let layers = with_steps(shape, self.segments());
        dispatch!(self.level, simd => self.step_rows(simd, shape, &layers));
    }

    pub fn mesh(&mut self) -> &Arc<Mesh> {
        dispatch!(self.level, simd => self.fill_rows(simd));
        self.fill_pole(0, 1);
        self.fill_pole(self.segments(), self.segments() - 1);
        &self.mesh
    }

    #[inline(always)]
    fn step_rows<S: Simd>(&mut self, simd: S, shape: &Shape, layers: &[(usize, SkewedLayer)]) {
        let (grid, lanes, amplitude) = (&self.mesh.grid, S::f32s::LEN, shape.amplitude);
        let is_dented = shape.dents.iter().any(Option::is_some);
        self.sparse_rows.sample(simd, &self.field, grid, layers);
        let rows = self.radii.chunks_exact_mut(grid.stride);
        let rows = rows.zip(self.rounded_radii.chunks_exact_mut(grid.stride));
        for (row, (radii, rounded_radii)) in rows.enumerate() {
            let ring = grid.ring(row);
            self.sparse_rows.write_row(simd, row, &mut self.relief_row);
            for (_, layer) in layers.iter().filter(|(step, _)| *step == 1) {
                self.field.add(simd, layer, ring, &mut self.relief_row);
            }
            let z = S::f32s::splat(simd, ring.z);
            let (z_reach, rounded_z_reach) = (z.abs() * amplitude.z, rounded::<S>(z) * amplitude.z);
            let inputs = ring.cos.chunks_exact(lanes).zip(ring.sin.chunks_exact(lanes));
            let inputs = inputs.zip(self.relief_row.chunks_exact(lanes));
            let outputs = radii.chunks_exact_mut(lanes).zip(rounded_radii.chunks_exact_mut(lanes));
            for (((cos, sin), relief), (radii, rounded_radii)) in inputs.zip(outputs) {
                let x = S::f32s::from_slice(simd, cos) * ring.radius;
                let y = S::f32s::from_slice(simd, sin) * ring.radius;
                let relief = S::f32s::from_slice(simd, relief);
                let mut base = S::f32s::splat(simd, 1.0);
                if let Some(contour) = &shape.accent.contour {
                    base += contour.offset::<S>([x, y, z]);
                }
                if is_dented {
                    for dent in shape.dents.iter().flatten() {
                        base += dent.offset::<S>([x, y, z]);
                    }
                }
                let reach = x.abs().mul_add(amplitude.x, y.abs().mul_add(amplitude.y, z_reach));
                follow(simd, radii, reach.mul_add(relief, base), shape.follow);
                let reach = rounded::<S>(y).mul_add(amplitude.y, rounded_z_reach);
                let reach = rounded::<S>(x).mul_add(amplitude.x, reach);
                follow(simd, rounded_radii, reach.mul_add(relief, base), shape.follow);
            }
        }
    }

    /// The normal of r·d is r·d − ∇r, and on a grid ∇r is two differences.
    #[inline(always)]
    fn fill_rows<S: Simd>(&mut self, simd: S) {
        let Mesh { grid, planes, .. } = Arc::make_mut(&mut self.mesh);
        let (stride, lanes, slots) = (grid.stride, S::f32s::LEN, grid.slots());
        let (planes, rounded_radii) = (&mut planes[..], &self.rounded_radii[..]);
        let per_two_rows = grid.segments as f32 / TAU;
        for row in 1..grid.segments {
            let ring = grid.ring(row);
            let per_two_columns = 0.5 * per_two_rows / ring.radius;
            for column in (0..stride).step_by(lanes) {
                let slot = row * stride + column;
                let load = |floats: &[f32], at| S::f32s::from_slice(simd, &floats[at..at + lanes]);
                let (cos, sin) = (load(ring.cos, column), load(ring.sin, column));
                let rounded_at = |slot| load(rounded_radii, slot);
                let south = (rounded_at(slot + stride) - rounded_at(slot - stride)) * per_two_rows;
                let east = (rounded_at(slot + 1) - rounded_at(slot - 1)) * per_two_columns;
                let radius = load(&self.radii, slot);

                let outward = radius * ring.radius - south * ring.z;
                let up = radius * ring.z + south * ring.radius;
                let per_length = radius.mul_add(radius, south.mul_add(south, east * east));
                let per_length = per_length.sqrt().recip();
                let (outward, east) = (outward * per_length, east * per_length);
                let from_axis = radius * ring.radius;
                let parts = [
                    from_axis * cos,
                    from_axis * sin,
                    radius * ring.z,
                    outward.mul_add(cos, east * sin),
                    outward.mul_sub(sin, east * cos),
                    up * per_length,
                ];
                for (plane, part) in parts.into_iter().enumerate() {
                    part.store_slice(&mut planes[plane * slots + slot..][..lanes]);
                }
            }
        }
    }

    /// A pole has one normal, from the plane that best fits the ring beside it.
    fn fill_pole(&mut self, row: usize, beside: usize) {
        let Mesh { grid, planes, .. } = Arc::make_mut(&mut self.mesh);
        let (pole, ring) = (grid.ring(row), grid.ring(beside));
        let radius = self.radii[grid.slot(row, 0)];
        let heights = &self.rounded_radii[beside * grid.stride..][..grid.segments];
        let lean: Vec2 = (heights.iter().zip(ring.cos).zip(ring.sin))
            .map(|((height, &cos), &sin)| Vec2::new(cos, sin) * (height - radius))
            .sum();
        // A first harmonic is 2/n of this sum, and the ring lies π/n from the pole.
        let normal = (-lean * 2.0 / PI).extend(radius * pole.z).normalize();
        let parts = [(Vec3::Z * radius * pole.z).to_array(), normal.to_array()];
        for (plane, &part) in planes.chunks_exact_mut(grid.slots()).zip(parts.as_flattened()) {
            plane[row * grid.stride..][..grid.stride].fill(part);
        }
    }
}

#[inline(always)]
fn follow<S: Simd>(simd: S, radii: &mut [f32], target: S::f32s, share: f32) {
    let radius = S::f32s::from_slice(simd, radii);
    (target.max(MIN_RADIUS).min(MAX_RADIUS) - radius).mul_add(share, radius).store_slice(radii);
}

/// |value|, with a parabola in place of its corner.
#[inline(always)]
fn rounded<S: Simd>(value: S::f32s) -> S::f32s {
    let inside = (value.abs() - ROUNDING).min(0.0);
    (inside * inside).mul_add(0.5 / ROUNDING, value.abs())
}

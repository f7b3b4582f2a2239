//! The sphere: radii that follow a field of noise.

mod dent;
mod field;
mod mesh;
mod radii;
mod relief;
mod sparse;

pub use dent::{Dent, MAX_DENTS};
pub use mesh::Mesh;
pub use radii::{MAX_RADIUS, MIN_RADIUS, Sphere};
pub use relief::Shape;

use super::{Body, BodyKind, Pose, Senses};
use crate::settings::Param;
use std::collections::VecDeque;

pub const KIND: BodyKind = BodyKind { new: || Box::<LazySphere>::default(), drawing: None };

/// A radius forgets at least a quarter of its past with each tick, so nothing older shows in f32.
const REMEMBERED_TICKS: usize = 64;

/// Deforms only when a frame is wanted, and then only for the last moments.
struct LazySphere {
    /// Each tick's shape, with the seed that it had.
    pending: VecDeque<(Shape, u32)>,
    /// `None` before the first tick.
    segments: Option<usize>,
    sphere: Option<Sphere>,
}

impl Default for LazySphere {
    fn default() -> Self {
        Self { pending: VecDeque::with_capacity(REMEMBERED_TICKS), segments: None, sphere: None }
    }
}

impl Body for LazySphere {
    fn tick(&mut self, senses: &Senses) {
        self.forget_all_but(REMEMBERED_TICKS - 1);
        let (mut shape, segments) = (*senses.shape, senses.settings[Param::Resolution] as usize);
        if self.segments.replace(segments).is_some_and(|before| before != segments) {
            // A new grid takes the shape at once, where it would swell from a ball.
            self.pending.clear();
            shape.follow = 1.0;
        }
        self.pending.push_back((shape, senses.settings[Param::Seed] as u32));
    }

    fn pose(&mut self) -> Pose<'_> {
        let segments = self.segments.unwrap_or(Param::Resolution.spec().default as usize);
        self.sphere.take_if(|sphere| sphere.segments() != segments);
        let sphere = self.sphere.get_or_insert_with(|| Sphere::new(segments, 0));
        for (shape, seed) in self.pending.drain(..) {
            sphere.reseed(seed);
            sphere.step(&shape);
        }
        Pose::Mesh(sphere.mesh())
    }

    fn forget_all_but(&mut self, ticks: usize) {
        self.pending.drain(..self.pending.len().saturating_sub(ticks));
    }
}

#[cfg(test)]
mod tests;

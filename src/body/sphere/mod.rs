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
    pending: VecDeque<Shape>,
    segments: usize,
    seed: u32,
    sphere: Option<Sphere>,
}

impl Default for LazySphere {
    fn default() -> Self {
        let segments = Param::Resolution.spec().default as usize;
        Self { pending: VecDeque::with_capacity(REMEMBERED_TICKS), segments, seed: 0, sphere: None }
    }
}

impl Body for LazySphere {
    fn tick(&mut self, senses: &Senses) {
        self.forget_all_but(REMEMBERED_TICKS - 1);
        self.pending.push_back(*senses.shape);
        self.segments = senses.settings[Param::Resolution] as usize;
        self.seed = senses.settings[Param::Seed] as u32;
    }

    fn pose(&mut self) -> Pose<'_> {
        if self.sphere.take_if(|sphere| sphere.segments() != self.segments).is_some()
            && let Some(first) = self.pending.front_mut()
        {
            // A new grid takes the shape at once, where it would swell from a ball.
            first.follow = 1.0;
        }
        let sphere = self.sphere.get_or_insert_with(|| Sphere::new(self.segments, self.seed));
        sphere.reseed(self.seed);
        for shape in self.pending.drain(..) {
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

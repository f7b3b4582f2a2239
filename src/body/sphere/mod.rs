//! The sphere: radii that follow a field of noise.

mod dent;
mod field;
mod mesh;
mod motion;
mod radii;
mod relief;
mod skins;
mod sparse;
mod stance;

pub use dent::Dent;
pub use mesh::Mesh;
pub use motion::{degrees_from_rotation, rotation_from_degrees};
pub use radii::{MAX_RADIUS, MIN_RADIUS, Sphere};
pub use relief::Shape;
pub use skins::{SKINS, Skin};
pub use stance::{Accent, Contour, Stance};

use super::{Body, BodyKind, Pose, Senses};
use crate::settings::{Param, Settings};
use glam::{Quat, Vec3};
use motion::Motion;
use std::collections::VecDeque;
use std::sync::Arc;

pub const KIND: BodyKind = BodyKind {
    new: |settings| Box::new(LazySphere::new(settings)),
    own_params: {
        use Param::*;
        &[
            Skin, Density, Shininess, Wireframe, Seed, Resolution, SpikesX, SpikesY, SpikesZ,
            AmplitudeX, AmplitudeY, AmplitudeZ, DriftX, DriftY, DriftZ, RotationX, RotationY,
            RotationZ, SpinX, SpinY, SpinZ,
        ]
    },
    drawing: None,
};

#[derive(Clone)]
pub struct SpherePose {
    /// Shared, so that a frame can leave its lock without a copy of the mesh.
    pub mesh: Arc<Mesh>,
    pub world_from_body: Quat,
    /// The share of each skin. They sum to 1.
    pub skins: [f32; SKINS.len()],
    pub shininess: f32,
    pub wireframe: f32,
}

/// A radius forgets at least a quarter of its past with each tick, so nothing older shows in f32.
const REMEMBERED_TICKS: usize = 64;

/// Deforms only when a frame is wanted, and then only for the last moments.
struct LazySphere {
    motion: Motion,
    /// Each tick's shape, with the seed that it had.
    pending: VecDeque<(Shape, u32)>,
    segments: usize,
    sphere: Option<Sphere>,
}

impl LazySphere {
    fn new(settings: &Settings) -> Self {
        let pending = VecDeque::with_capacity(REMEMBERED_TICKS);
        Self {
            motion: Motion::new(settings),
            pending,
            segments: settings[Param::Resolution] as usize,
            sphere: None,
        }
    }
}

impl Body for LazySphere {
    fn tick(&mut self, senses: &Senses) {
        self.forget_all_but(REMEMBERED_TICKS - 1);
        let (mut shape, segments) =
            (self.motion.tick(senses), senses.settings[Param::Resolution] as usize);
        if std::mem::replace(&mut self.segments, segments) != segments && senses.tick > 0 {
            // A new grid takes the shape at once, where it would swell from a ball.
            self.pending.clear();
            shape.follow = 1.0;
        }
        self.pending.push_back((shape, senses.settings[Param::Seed] as u32));
    }

    fn pose(&mut self, seconds_after_tick: f64) -> Pose {
        let segments = self.segments;
        self.sphere.take_if(|sphere| sphere.segments() != segments);
        let sphere = self.sphere.get_or_insert_with(|| Sphere::new(segments, 0));
        for (shape, seed) in self.pending.drain(..) {
            sphere.reseed(seed);
            sphere.step(&shape);
        }
        Pose::Sphere(SpherePose {
            mesh: sphere.mesh().clone(),
            world_from_body: self.motion.world_from_body(seconds_after_tick),
            skins: self.motion.skins.shares,
            shininess: self.motion.glided.get(Param::Shininess),
            wireframe: self.motion.glided.get(Param::Wireframe),
        })
    }

    fn touch(&mut self, direction: Vec3) {
        self.motion.touch(direction);
    }

    fn forget_all_but(&mut self, ticks: usize) {
        self.pending.drain(..self.pending.len().saturating_sub(ticks));
    }
}

#[cfg(test)]
mod tests;

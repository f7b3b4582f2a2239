//! A touch: a dip that springs back, and a ripple that runs outward from it.

use fearless_simd::prelude::*;
use glam::Vec3;

pub const MAX_DENTS: usize = 5;
const LIFE_SECONDS: f32 = 1.1;
const DIP_RADIUS: f32 = 0.55;
const RIPPLE_HALF_WIDTH: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dent {
    /// A unit vector in the body's own space.
    pub direction: Vec3,
    pub age_seconds: f32,
}

impl Dent {
    pub fn aged(self, seconds: f32) -> Option<Self> {
        let age_seconds = self.age_seconds + seconds;
        (age_seconds < LIFE_SECONDS).then_some(Self { age_seconds, ..self })
    }

    /// The change of radius in these directions.
    #[inline(always)]
    pub(super) fn offset<S: Simd>(&self, [x, y, z]: [S::f32s; 3]) -> S::f32s {
        let life = self.age_seconds / LIFE_SECONDS;
        let depth = 0.3 * (1.0 - 2.2 * life).max(0.0).powi(2);
        let ripple_height = 0.5 * life * (1.0 - life).powi(2);
        let cosine = x * self.direction.x + y * self.direction.y + z * self.direction.z;
        let distance = cosine.mul_add(-2.0, 2.0).max(0.0).sqrt();
        let ripple = (distance - (RIPPLE_HALF_WIDTH + 1.4 * life)) * RIPPLE_HALF_WIDTH.recip();
        bump::<S>(ripple) * ripple_height - bump::<S>(distance * DIP_RADIUS.recip()) * depth
    }
}

/// One at zero, and smoothly nothing beyond ±1.
#[inline(always)]
fn bump<S: Simd>(position: S::f32s) -> S::f32s {
    let inside = (-position).mul_add(position, 1.0).max(0.0);
    inside * inside * inside
}

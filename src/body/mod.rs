//! What was heard in, geometry out. Each body is one module behind [`Body`], and one row of [`BODIES`].

mod black_hole;
mod dials;
mod envelope;
mod expression;
mod face;
mod form;
pub mod glide;
mod iris;
mod reactor;
pub mod sphere;

pub use dials::DialBytes;
pub use expression::{Expression, MovingExpression};

use crate::hearing::{BINS, Reading};
use crate::settings::{Param, Settings};
use glam::Vec3;
use sphere::SpherePose;

/// All that a body is told in each tick: what was heard, the state and the settings.
pub struct Senses<'a> {
    pub tick: u64,
    pub reading: &'a Reading,
    pub bins: &'a [u8; BINS],
    pub moods: Moods,
    pub expression: &'a Expression,
    pub settings: &'a Settings,
}

/// The blend toward each state, 0 … 1. What is left over is idle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moods {
    pub listening: f32,
    pub thinking: f32,
    pub speaking: f32,
    /// The share of the thinking time that has gone.
    pub thought: f32,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate for every frame")]
pub enum Pose {
    Sphere(SpherePose),
    /// The `Dials` that the body's shader reads.
    Dials(DialBytes),
}

/// Every body ticks all the time, so that a change of body, or a range of a render, needs no run-up.
pub trait Body: Send {
    fn tick(&mut self, senses: &Senses);

    fn pose(&mut self, seconds_after_tick: f64) -> Pose;

    /// `direction` is as the viewer sees it: right, up, and toward them.
    fn touch(&mut self, _direction: Vec3) {}

    /// Gives up work that was put off, but for the latest ticks.
    fn forget_all_but(&mut self, _ticks: usize) {}
}

pub struct BodyKind {
    pub new: fn(&Settings) -> Box<dyn Body>,
    /// The parameters that do nothing for the other bodies.
    pub own_params: &'static [Param],
    /// `None` for the sphere, which wears the skins.
    pub drawing: Option<Drawing>,
}

/// A shader with the entry points `place` and `shade`, and how many quads it draws.
pub struct Drawing {
    pub dials: &'static str,
    pub shader: &'static str,
    pub quads: u32,
}

pub const SPHERE: usize = 0;

/// In the order of the `body` parameter.
pub static BODIES: [BodyKind; 5] =
    [sphere::KIND, black_hole::KIND, face::KIND, iris::KIND, reactor::KIND];

/// Whether a parameter does anything to the body that these settings choose.
pub fn applies(param: Param, settings: &Settings) -> bool {
    let owns = |kind: &BodyKind| kind.own_params.contains(&param);
    owns(&BODIES[settings[Param::Body] as usize]) || !BODIES.iter().any(owns)
}

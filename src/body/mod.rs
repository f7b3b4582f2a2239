//! Numbers in, geometry out. Each body is one module behind [`Body`], and one row of [`BODIES`].

mod black_hole;
mod dials;
mod envelope;
mod face;
mod iris;
mod reactor;
pub mod sphere;

use crate::analysis::{BINS, Reading};
use crate::settings::{Param, Settings};
use sphere::{Mesh, Shape};

/// What every body is told in each tick.
pub struct Senses<'a> {
    pub tick: u64,
    pub reading: &'a Reading,
    pub bins: &'a [u8; BINS],
    pub settings: &'a Settings,
    pub moods: Moods,
    pub shape: &'a Shape,
}

/// The blend toward each state, 0 … 1. What is left over is idle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moods {
    pub listening: f32,
    pub thinking: f32,
    pub speaking: f32,
}

#[derive(Clone, Copy)]
pub enum Pose<'a> {
    Mesh(&'a Mesh),
    /// The bytes of the `Dials` that the body's shader reads.
    Dials(&'a [u8]),
}

/// Every body ticks all the time, so that a change of body, or a range of a render, needs no run-up.
pub trait Body: Send {
    fn tick(&mut self, senses: &Senses);

    fn pose(&mut self) -> Pose<'_>;

    /// Gives up work that was put off, but for the latest ticks.
    fn forget_all_but(&mut self, _ticks: usize) {}
}

pub struct BodyKind {
    pub new: fn() -> Box<dyn Body>,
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
    use Param::{Density, Resolution, Seed, Shininess, Skin, Wireframe};
    let per_axis = [Param::SPIKES, Param::AMPLITUDE, Param::DRIFT, Param::ROTATION, Param::SPIN];
    let is_the_spheres =
        matches!(param, Skin | Density | Shininess | Wireframe | Seed | Resolution)
            || per_axis.as_flattened().contains(&param);
    settings[Param::Body] as usize == SPHERE || !is_the_spheres
}

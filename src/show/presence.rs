//! Whoever has the turn comes forward and brightens, and the others step back.

use super::inks::Inks;
use crate::body::SPHERE;
use crate::body::sphere::MAX_RADIUS;
use crate::hearing::TICK_SECONDS;
use crate::speaker::{SpeakerFrame, camera};
use glam::{Affine3A, Vec3};

/// The share of the way that each of two glides in a row covers in a tick. It takes about 0.4 s.
const EASING: f32 = 0.17;
const SIZE_AT_THE_BACK: f32 = 0.88;
const FADING_AT_THE_BACK: f32 = 0.12;
const GLOW_AT_THE_BACK: f32 = 0.3;
const GLOW_IN_FRONT: f32 = 1.3;
/// A sphere is framed for bumps that it seldom has. In a seat it is drawn this much larger, and
/// gives way when they come.
const SPHERE_ZOOM: f32 = 1.14;

/// How one speaker stands among the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Presence {
    /// -1 while another has the turn, 0 while nobody has, and 1 with the turn.
    pub prominence: f32,
    /// The speaker's first colour, undimmed, in sRGB.
    pub color: Vec3,
}

/// A prominence on its way. It starts and stops gently.
#[derive(Clone, Copy, Default)]
pub struct Approach {
    aim: f32,
    prominence: f32,
    last_step: f32,
}

impl Approach {
    pub fn tick(&mut self, target: f32) {
        let glide = |value: f32, target: f32| match target - value {
            gap if gap.abs() < 1e-3 => target,
            gap => value + EASING * gap,
        };
        self.aim = glide(self.aim, target);
        let prominence = glide(self.prominence, self.aim);
        (self.prominence, self.last_step) = (prominence, prominence - self.prominence);
    }

    pub fn at(&self, seconds_after_tick: f64) -> f32 {
        let still_to_come = 1.0 - (seconds_after_tick / TICK_SECONDS).clamp(0.0, 1.0) as f32;
        self.prominence - self.last_step * still_to_come
    }
}

pub fn step_forward_or_back(speaker: &mut SpeakerFrame, prominence: f32, inks: &Inks) {
    let (look, distance) = (&mut speaker.look, 0.5 - 0.5 * prominence);
    look.scale *= 1.0 + (SIZE_AT_THE_BACK - 1.0) * distance;
    look.glow *= GLOW_IN_FRONT + (GLOW_AT_THE_BACK - GLOW_IN_FRONT) * distance;
    let fading = FADING_AT_THE_BACK * distance * distance;
    look.colors = look.colors.map(|color| color.lerp(inks.opposite, fading));
}

/// Makes good use of a square that has neighbours, and never leaves it.
pub fn fit_to_seat(speaker: &mut SpeakerFrame) {
    let share = speaker.look.bodies[SPHERE];
    let spare = speaker.sphere().map_or(1.0, |pose| {
        let turned = Affine3A::from_quat(pose.world_from_body);
        MAX_RADIUS / pose.mesh.reach(speaker.look.stance.posed_from_world() * turned)
    });
    let largest = camera::FITTING_SCALE * (1.0 + share * (spare - 1.0));
    let scale = &mut speaker.look.scale;
    *scale = (*scale * (1.0 + share * (SPHERE_ZOOM - 1.0))).min(largest);
}

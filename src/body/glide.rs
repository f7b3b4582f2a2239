//! Settings as the picture shows them: gliding toward their values, and fading between choices.

use crate::hearing::TICK_SECONDS;
use crate::settings::{Param, Settings};
use glam::{Quat, Vec3};

/// The share of the way covered in each tick: a time constant of 75 ms.
const GLIDE_SHARE: f32 = 0.2;

/// How far one tick moves things.
#[derive(Clone, Copy)]
pub struct Pace {
    glide_share: f32,
    fade_step: f32,
}

impl Pace {
    /// The first tick has nothing to glide from, and arrives at once.
    pub fn of_tick(tick: u64, settings: &Settings) -> Self {
        match tick {
            0 => Self { glide_share: 1.0, fade_step: 1.0 },
            _ => Self { glide_share: GLIDE_SHARE, fade_step: transition_step(settings) },
        }
    }

    pub fn glide(self, value: f32, target: f32) -> f32 {
        let gap = target - value;
        if gap.abs() < 1e-4 || self.glide_share == 1.0 {
            target
        } else {
            value + self.glide_share * gap
        }
    }

    /// Colours glide as RGB, so that a hue never goes the long way round.
    pub fn glide_color(self, color: Vec3, target: Vec3) -> Vec3 {
        Vec3::from([0, 1, 2].map(|part| self.glide(color[part], target[part])))
    }

    pub fn glide_rotation(self, rotation: Quat, target: Quat) -> Quat {
        rotation.lerp(target, self.glide_share)
    }
}

/// How far a change of state, skin or body moves in one tick.
pub fn transition_step(settings: &Settings) -> f32 {
    TICK_SECONDS as f32 / settings[Param::Transition]
}

/// Moves by `step`, and lands exactly when what is left is rounding error.
pub fn ramp(value: f32, target: f32, step: f32) -> f32 {
    if (target - value).abs() < step + 1e-5 {
        target
    } else {
        value + step.copysign(target - value)
    }
}

/// Every parameter on its way to its setting.
pub struct Glided([f32; Param::COUNT]);

impl Glided {
    pub fn new(settings: &Settings) -> Self {
        Self(Param::ALL.map(|param| settings[param]))
    }

    pub fn tick(&mut self, settings: &Settings, pace: Pace) {
        for (value, (_, target)) in self.0.iter_mut().zip(settings.iter()) {
            *value = pace.glide(*value, target);
        }
    }

    pub fn get(&self, param: Param) -> f32 {
        self.0[param as usize]
    }

    pub fn vector(&self, params: [Param; 3]) -> Vec3 {
        Vec3::from(params.map(|param| self.get(param)))
    }
}

/// The share of each choice of a parameter. They sum to 1, and a change in mid-fade starts from the
/// mix on screen.
pub struct Crossfade<const N: usize> {
    param: Param,
    pub shares: [f32; N],
}

impl<const N: usize> Crossfade<N> {
    pub fn new(param: Param, settings: &Settings) -> Self {
        let shares = std::array::from_fn(|index| f32::from(index == settings[param] as usize));
        Self { param, shares }
    }

    pub fn tick(&mut self, settings: &Settings, pace: Pace) {
        let chosen = settings[self.param] as usize;
        let before = self.shares[chosen];
        if before < 1.0 {
            let after = ramp(before, 1.0, pace.fade_step);
            self.shares = self.shares.map(|share| share * (1.0 - after) / (1.0 - before));
            self.shares[chosen] = after;
        }
    }
}

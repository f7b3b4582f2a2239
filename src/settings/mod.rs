//! Every parameter, declared once, and the values that they hold.

mod action;
mod choices;
pub mod color;
mod params;
mod spec;

pub use action::Action;
pub use choices::{BODY_IDS, Background, Hears, SKIN_IDS, State, Theme};
pub use params::{ColorParams, Param};
pub use spec::{Group, Kind, Lane, Spec};

use glam::Vec3;
use std::ops::Index;

/// The most bodies in one show.
pub const MAX_SPEAKERS: usize = 6;
/// Of a speaker, in letters.
pub const LONGEST_NAME: usize = 100;

pub fn check_name_length(name: &str) -> anyhow::Result<()> {
    anyhow::ensure!(
        name.chars().count() <= LONGEST_NAME,
        "a name has at most {LONGEST_NAME} letters"
    );
    Ok(())
}

/// A plain value for every parameter, each within its range.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings([f32; Param::COUNT]);

impl Default for Settings {
    fn default() -> Self {
        Self(Param::ALL.map(|param| param.spec().default))
    }
}

impl Index<Param> for Settings {
    type Output = f32;

    fn index(&self, param: Param) -> &f32 {
        &self.0[param as usize]
    }
}

impl Settings {
    pub fn set(&mut self, param: Param, value: f32) {
        self.0[param as usize] = param.spec().sanitise(value);
    }

    pub fn with(mut self, values: impl IntoIterator<Item = (Param, f32)>) -> Self {
        for (param, value) in values {
            self.set(param, value);
        }
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (Param, f32)> {
        Param::ALL.into_iter().zip(self.0)
    }

    /// The values that a preset holds.
    pub fn look(&self) -> impl Iterator<Item = (Param, f32)> {
        self.iter().filter(|(param, _)| param.is_part_of_look())
    }

    pub fn is_on(&self, param: Param) -> bool {
        self[param] != 0.0
    }

    pub fn vector(&self, params: [Param; 3]) -> Vec3 {
        Vec3::from(params.map(|param| self[param]))
    }

    /// The colour as sRGB components in 0 … 1.
    pub fn color(&self, color: ColorParams) -> Vec3 {
        color::rgb_from_hsv(self.vector(color.hsv))
    }

    pub fn state(&self) -> State {
        State::ALL[self[Param::State] as usize]
    }

    pub fn background(&self) -> Background {
        Background::ALL[self[Param::Background] as usize]
    }

    pub fn hears(&self) -> Hears {
        Hears::ALL[self[Param::Hears] as usize]
    }

    /// The mixed level above which the voice is active.
    pub fn threshold(&self) -> f32 {
        0.75 * self[Param::Sensitivity]
    }
}

#[cfg(test)]
impl Settings {
    /// Any legal values, often at the ends of their ranges.
    pub fn arbitrary(rng: &mut fastrand::Rng) -> Self {
        Self(Param::ALL.map(|param| param.spec().value_at(rng.f32() * 1.4 - 0.2)))
    }
}

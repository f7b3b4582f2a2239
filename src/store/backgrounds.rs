//! Tells a background that the user set from one that came with a preset.
//!
//! It goes by the values alone. So it holds however the user set them: by hand, flag, remote or
//! the host's own controls, and in a project of any age.

use crate::settings::{Param, Settings};

/// As many as undo can step back through.
const REMEMBERED: usize = 200;

/// The backgrounds that presets gave: those that are built in, and those shown in this run.
#[derive(Default)]
pub struct PresetBackgrounds {
    shown: Vec<[f32; 4]>,
}

impl PresetBackgrounds {
    pub fn is_the_users(&self, settings: &Settings) -> bool {
        // A trip through a host's lane rounds each value a little.
        let is_showing = |given: [f32; 4]| {
            Param::BACKGROUND
                .into_iter()
                .zip(given)
                .all(|(param, value)| (settings[param] - value).abs() < 1e-3)
        };
        let built_in = super::preset::built_in().map(background_of);
        !built_in.chain(self.shown.iter().copied()).any(is_showing)
    }

    /// The look's values, less its background if the current one is the user's own.
    pub fn spare_the_users(
        &mut self,
        look: impl IntoIterator<Item = (Param, f32)>,
        current: &Settings,
    ) -> Vec<(Param, f32)> {
        let mut look = Vec::from_iter(look);
        if self.is_the_users(current) {
            look.retain(|&(param, _)| !param.is_part_of_background());
        } else {
            self.release(&current.clone().with(look.iter().copied()));
        }
        look
    }

    /// The values that bring this preset's background, which later presets may then replace.
    pub fn release(&mut self, preset: &Settings) -> [(Param, f32); 4] {
        self.shown.drain(..self.shown.len().saturating_sub(REMEMBERED));
        self.shown.push(background_of(preset));
        Param::BACKGROUND.map(|param| (param, preset[param]))
    }
}

fn background_of(settings: &Settings) -> [f32; 4] {
    Param::BACKGROUND.map(|param| settings[param])
}

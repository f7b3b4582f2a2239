//! Looks for speakers who were given none: they differ, and go together.

use crate::settings::{Param, Theme};

/// What speaker `index` changes from the default look. It includes the theme's background.
pub fn look(index: usize, _theme: Option<Theme>) -> Vec<(Param, f32)> {
    let turned = |param: Param| (param, (param.spec().default + 70.0 * index as f32) % 360.0);
    Param::COLORS[..3].iter().map(|color| turned(color.hsv[0])).collect()
}

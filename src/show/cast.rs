//! Looks for speakers who were given none: they differ, and go together.

use crate::settings::color::hsv_from_rgb;
use crate::settings::{Background, MAX_SPEAKERS, Param, Theme};
use glam::Vec3;

struct Palette {
    background: Background,
    backdrop: u32,
    /// The speaker's own colour, then two steps round the colour wheel, so that blends stay vivid.
    /// The first two speakers are the farthest apart, since most shows have two.
    speakers: [[u32; 3]; MAX_SPEAKERS],
}

const ROSE: [u32; 3] = [0xff3d8b, 0xf52fd0, 0x6a3dff];
const SKY: [u32; 3] = [0x1fe0ff, 0x14b4ff, 0x4d3dff];
const GOLD: [u32; 3] = [0xffd92e, 0xffb81f, 0xff4d5e];
const VIOLET: [u32; 3] = [0xa878ff, 0x944dff, 0x3d5bff];
const LEAF: [u32; 3] = [0x8cf55c, 0x1ff0a0, 0x00b0e0];
const FLAME: [u32; 3] = [0xff7a3d, 0xff4a33, 0xf0148c];
const PEARL: [u32; 3] = [0xc9d6ff, 0xffffff, 0xffb8e6];

fn palette(theme: Theme) -> Palette {
    let dark =
        |backdrop, speakers| Palette { background: Background::Gradient, backdrop, speakers };
    match theme {
        Theme::Night => dark(0x1b1340, [ROSE, SKY, GOLD, VIOLET, LEAF, FLAME]),
        Theme::Ocean => dark(0x06283a, [FLAME, SKY, GOLD, VIOLET, LEAF, PEARL]),
        Theme::Ember => dark(0x3a0f1e, [GOLD, VIOLET, FLAME, SKY, ROSE, PEARL]),
        Theme::Graphite => dark(0x1f2024, [LEAF, VIOLET, FLAME, SKY, GOLD, ROSE]),
        Theme::Paper => Palette {
            background: Background::Solid,
            backdrop: 0xf8f3ea,
            speakers: [
                [0xf52d6e, 0xff4d5e, 0xffa83d],
                [0x2468ff, 0x29a0ff, 0x2ee6e0],
                [0xff8a14, 0xffb81f, 0xffe64d],
                [0x0fb876, 0x1fd9a0, 0xb4f04a],
                [0x9447ff, 0x8a5cff, 0xf07dff],
                [0x5a6b8c, 0x8fa3c7, 0xe6edff],
            ],
        },
    }
}

/// What speaker `index` changes from the default look. It includes the theme's background.
pub fn look(index: usize, theme: Option<Theme>) -> Vec<(Param, f32)> {
    let Palette { background, backdrop, speakers } = palette(theme.unwrap_or(Theme::Night));
    let colors = speakers[index % MAX_SPEAKERS].into_iter().chain([backdrop]).map(|hex| {
        let [_, rgb @ ..] = hex.to_be_bytes();
        hsv_from_rgb(Vec3::from(rgb.map(f32::from)) / 255.0).to_array()
    });
    let values = Param::COLORS.iter().flat_map(|color| color.hsv).zip(colors.flatten());
    // With one seed, all would rest in the same shape.
    let others = [(Param::Seed, index as f32), (Param::Background, f32::from(background as u8))];
    values.chain(others).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;
    use crate::show::{Backdrop, Inks};

    #[test]
    fn in_each_theme_the_speakers_differ_and_text_needs_no_plate() {
        for &theme in Theme::ALL {
            let looks =
                [0, 1, 2, 3, 4, 5].map(|at| Settings::default().with(look(at, Some(theme))));
            assert_eq!(Inks::new(Backdrop::of(&looks[0]), false).plate_opacity, 0.0, "{theme:?}");
            let colors = looks.map(|look| look.color(Param::COLORS[0]));
            for (index, color) in colors.iter().enumerate() {
                let differs = |other: &Vec3| other.distance(*color) > 0.33;
                assert!(colors[..index].iter().all(differs), "{index} of {theme:?}");
            }
        }
    }
}

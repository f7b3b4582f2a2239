//! Colours for text that read on the backdrop, whatever that is.

use crate::settings::color::hsv_from_rgb;
use crate::settings::{Background, Param, Settings};
use glam::Vec3;

const WHITE: Vec3 = Vec3::new(1.0, 0.99, 0.98);
const BLACK: Vec3 = Vec3::new(0.05, 0.045, 0.08);
/// Luminances. Text needs no plate on a ground outside the first two, and a speaker's colour is
/// moved past one of the other two. That leaves it a contrast of at least 3 to 1.
const LIGHTEST_DARK_GROUND: f32 = 0.06;
const DARKEST_LIGHT_GROUND: f32 = 0.6;
const DARKEST_LIGHT_ACCENT: f32 = 0.3;
const LIGHTEST_DARK_ACCENT: f32 = 0.16;
/// With this much of a plate, any picture under it is such a ground.
const PLATE_OPACITY: f32 = 0.82;
/// The backdrop tints a background image, and calms it.
const IMAGE_OPACITY: f32 = 0.62;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backdrop {
    pub kind: Background,
    /// sRGB, 0 … 1.
    pub color: Vec3,
}

impl Backdrop {
    pub(super) fn of(settings: &Settings) -> Self {
        Self { kind: settings.background(), color: settings.color(Param::COLORS[3]) }
    }

    /// Whether it may be keyed out, and any video put in its place.
    fn is_key(self) -> bool {
        let [_, saturation, brightness] = hsv_from_rgb(self.color).to_array();
        self.kind == Background::Solid && saturation > 0.8 && brightness > 0.6
    }

    /// The darkest and the lightest that `shaders/composite.wgsl` makes of it.
    fn extremes(self) -> [Vec3; 2] {
        let color = self.color;
        match self.kind {
            Background::Gradient => {
                [color * (0.2 + 0.66 * color), color + 0.55 * color * (1.0 - color)]
            }
            _ => [color; 2],
        }
    }
}

/// Few values come out, so that a backdrop can glide without any text being drawn again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inks {
    pub text: Vec3,
    /// Black for white text, and white for black. Plates have this colour.
    pub opposite: Vec3,
    /// Of the plates behind text. Most backdrops need none.
    pub plate_opacity: f32,
    pub image_opacity: f32,
}

impl Inks {
    pub const ON_DARK: Self =
        Self { text: WHITE, opposite: BLACK, plate_opacity: 0.0, image_opacity: IMAGE_OPACITY };

    pub fn new(backdrop: Backdrop, has_image: bool) -> Self {
        let [darkest, lightest] = backdrop.extremes().map(luminance);
        let is_overlay = backdrop.is_key() || backdrop.kind == Background::Transparent;
        let is_even = lightest <= LIGHTEST_DARK_GROUND || darkest >= DARKEST_LIGHT_GROUND;
        let is_light = !is_overlay && darkest > 0.3;
        let (text, opposite) = if is_light { (BLACK, WHITE) } else { (WHITE, BLACK) };
        let plate_opacity = if backdrop.is_key() {
            // Anything less would be keyed out in part.
            1.0
        } else if is_overlay || has_image || !is_even {
            PLATE_OPACITY
        } else {
            0.0
        };
        let image_opacity = if is_overlay { 1.0 } else { IMAGE_OPACITY };
        Self { text, opposite, plate_opacity, image_opacity }
    }

    /// A speaker's colour, made lighter or darker only as far as reading it needs.
    pub fn accent(&self, color: Vec3) -> Vec3 {
        let steps = (0..=32u8).map(|step| f32::from(step) / 32.0);
        let found = if self.text == WHITE {
            // Brightening comes first, since it keeps the colour vivid.
            let bright = (color + 1e-3) / (color.max_element() + 1e-3);
            let lighter = steps.map(|share| bright.lerp(Vec3::ONE, share));
            let mut choices = [color].into_iter().chain(lighter);
            choices.find(|&color| luminance(color) >= DARKEST_LIGHT_ACCENT)
        } else {
            let mut choices = steps.map(|share| color * (1.0 - share));
            choices.find(|&color| luminance(color) <= LIGHTEST_DARK_ACCENT)
        };
        found.unwrap_or(self.text)
    }
}

fn luminance(srgb: Vec3) -> f32 {
    srgb.max(Vec3::ZERO).powf(2.2).dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contrast(first: Vec3, second: Vec3) -> f32 {
        let ratio = (luminance(first) + 0.05) / (luminance(second) + 0.05);
        ratio.max(ratio.recip())
    }

    #[test]
    fn text_and_any_speakers_colour_read_on_any_backdrop() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let [color, speaker, video] = [(); 3]
                .map(|()| Vec3::from([(); 3].map(|()| (1.4 * rng.f32() - 0.2).clamp(0.0, 1.0))));
            let backdrop = Backdrop { kind: *rng.choice(Background::ALL).unwrap(), color };
            let has_image = rng.bool();
            let inks = Inks::new(backdrop, has_image);
            let is_unknown =
                has_image || backdrop.is_key() || backdrop.kind == Background::Transparent;
            for behind in if is_unknown { [video; 2] } else { backdrop.extremes() } {
                let ground = behind.lerp(inks.opposite, inks.plate_opacity);
                assert!(contrast(inks.text, ground) > 7.0, "{backdrop:?}");
                assert!(contrast(inks.accent(speaker), ground) > 3.0, "{speaker} on {backdrop:?}");
                assert!(contrast(inks.accent(speaker), inks.opposite) > 4.5, "{speaker}");
            }
        }
    }
}

//! Makes up a look, within the limits in which looks work.

use crate::settings::{Param, SKIN_IDS};
use fastrand::Rng;

/// The stage and the voice's response stay as they are: someone has framed and tuned those.
pub fn random_look(rng: &mut Rng) -> Vec<(Param, f32)> {
    let skin = rng.usize(..SKIN_IDS.len()) as f32;
    let direction = if rng.bool() { 1.0 } else { -1.0 };
    let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
    // Neighbouring hues blend vividly, where opposite ones go grey.
    let (hue, step) = (between(0.0, 360.0), direction * between(32.0, 62.0));
    // Fewer spikes make a cone, and many tall ones flatten against the largest radius.
    let spikes = between(0.95, 1.6).powi(2);
    let amplitude = (1.05 - 0.11 * spikes) * between(0.85, 1.0);
    let drift = between(1.5, 6.0);

    let mut look = vec![
        (Param::Skin, skin),
        (Param::Density, between(1.2, 2.2) / spikes.sqrt()),
        (Param::Shininess, between(30.0, 130.0)),
        (Param::Glow, between(0.25, 0.9)),
        (Param::Opacity, 1.0),
        (Param::Wireframe, 0.0),
        (Param::Seed, between(0.0, 9999.0).round()),
    ];
    for (params, value) in
        [(Param::SPIKES, spikes), (Param::AMPLITUDE, amplitude), (Param::DRIFT, drift)]
    {
        look.extend(params.map(|param| (param, value)));
    }
    for (index, color) in Param::COLORS.into_iter().enumerate() {
        let [steps, saturation, brightness] = match index {
            3 => [1.0, between(0.45, 0.75), between(0.08, 0.17)],
            _ => [index as f32, between(0.68, 0.92), between(0.92, 1.0)],
        };
        look.extend(color.hsv.into_iter().zip([
            (hue + step * steps).rem_euclid(360.0),
            saturation,
            brightness,
        ]));
    }
    look
}

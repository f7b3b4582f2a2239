//! Colours as hue in degrees, saturation and brightness, and as sRGB.

use glam::Vec3;

pub fn rgb_from_hsv(hsv: Vec3) -> Vec3 {
    let [hue, saturation, brightness] = hsv.to_array();
    Vec3::new(5.0, 3.0, 1.0).map(|phase| {
        let sector = (phase + hue / 60.0) % 6.0;
        brightness * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
    })
}

pub fn hsv_from_rgb(rgb: Vec3) -> Vec3 {
    let brightness = rgb.max_element();
    let chroma = brightness - rgb.min_element();
    if chroma == 0.0 {
        return Vec3::new(0.0, 0.0, brightness);
    }
    let top = rgb.max_position();
    let sector = 2.0 * top as f32 + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma;
    Vec3::new((60.0 * sector).rem_euclid(360.0), chroma / brightness, brightness)
}

/// Reads `#rrggbb`. The `#` may be left out, since shells take it for a comment.
pub fn rgb_from_hex(text: &str) -> Option<Vec3> {
    let digits = text.trim().trim_start_matches('#');
    let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some(Vec3::from(rgb.map(f32::from)) / 255.0)
}

pub fn hex_from_rgb(rgb: Vec3) -> String {
    let [red, green, blue] = rgb.to_array().map(|part| (part * 255.0).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_survives_a_trip_through_hsv() {
        assert_eq!(hsv_from_rgb(rgb_from_hex("#FF0066").unwrap()), Vec3::new(336.0, 1.0, 1.0));
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let hex = format!("#{:06x}", rng.u32(..1 << 24));
            assert_eq!(hex_from_rgb(rgb_from_hsv(hsv_from_rgb(rgb_from_hex(&hex).unwrap()))), hex);
        }
    }
}

//! Frame times as exact fractions, so that an hour adds up.

use anyhow::{Context, Result};

const MAX_FPS: f64 = 240.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    frames: u32,
    per_seconds: u32,
}

impl Default for FrameRate {
    fn default() -> Self {
        Self { frames: 30, per_seconds: 1 }
    }
}

impl FrameRate {
    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.per_seconds)
    }

    pub fn seconds_at(self, frame: u64) -> f64 {
        frame as f64 * f64::from(self.per_seconds) / f64::from(self.frames)
    }

    /// The first frame that is not before this time.
    pub fn frame_from(self, seconds: f64) -> u64 {
        (seconds * self.per_second() - 1e-6).ceil() as u64
    }
}

impl std::str::FromStr for FrameRate {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || match text.split_once('/') {
            Some((frames, seconds)) => Some((frames.parse().ok()?, seconds.parse().ok()?)),
            None => {
                let fps: f64 = text.parse().ok()?;
                // The broadcast rates are whole rates slowed by 1000/1001.
                let is_broadcast = fps.fract() != 0.0 && (fps.ceil() / 1.001 - fps).abs() < 0.005;
                let thousandths =
                    (1000.0 * if is_broadcast { fps.ceil() } else { fps }).round() as u32;
                Some((thousandths, if is_broadcast { 1001 } else { 1000 }))
            }
        };
        let rate = read().map(|(frames, per_seconds)| Self { frames, per_seconds });
        rate.filter(|rate| (1.0..=MAX_FPS).contains(&rate.per_second()))
            .with_context(|| format!("use 1 to {MAX_FPS} frames a second, such as 30 or 29.97"))
    }
}

impl std::fmt::Display for FrameRate {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}/{}", self.frames, self.per_seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broadcast_rates_are_their_exact_fractions() {
        let rates = ["23.976", "29.97", "59.94", "12.5", "25", "30000/1001"];
        let rates = rates.map(|text| text.parse::<FrameRate>().unwrap());
        let fractions =
            ["24000/1001", "30000/1001", "60000/1001", "12500/1000", "25000/1000", "30000/1001"];
        assert_eq!(rates.map(|rate| rate.to_string()), fractions);
        assert_eq!(rates[1].seconds_at(108_000), 3603.6);
        assert_eq!(rates[1].frame_from(3603.6), 108_000);
        assert!(
            ["0", "-3", "241", "1/0", "nan", "fast"]
                .iter()
                .all(|text| text.parse::<FrameRate>().is_err())
        );
    }
}

//! What is known about one parameter: its range, its lane and its text form.

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Voice,
    Response,
    Shape,
    Motion,
    Colour,
    Surface,
    Framing,
}

impl Group {
    /// Hosts show it as the parameter's folder.
    pub fn name(self) -> String {
        match self {
            Self::Framing => "Stage".into(),
            _ => format!("{self:?}"),
        }
    }
}

/// How a range lies along an automation lane or a slider.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub min: f32,
    pub max: f32,
    /// The lane's fraction is the range's fraction to this power.
    pub skew: f32,
    pub reversed: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Number { unit: &'static str, decimals: usize },
    Whole,
    Choice(&'static [&'static str]),
}

#[derive(Debug)]
pub struct Spec {
    pub id: &'static str,
    pub name: &'static str,
    pub group: Group,
    pub help: &'static str,
    pub default: f32,
    pub lane: Lane,
    pub kind: Kind,
}

pub const SWITCH: &[&str] = &["off", "on"];

impl Spec {
    /// Whole numbers rebuild the body, so no lane drives them.
    pub fn is_automatable(&self) -> bool {
        !matches!(self.kind, Kind::Whole)
    }

    pub fn sanitise(&self, value: f32) -> f32 {
        if value.is_nan() {
            return self.default;
        }
        let value = value.clamp(self.lane.min, self.lane.max);
        if matches!(self.kind, Kind::Number { .. }) { value } else { value.round() }
    }

    pub fn fraction_of(&self, value: f32) -> f32 {
        let Lane { min, max, skew, reversed } = self.lane;
        let fraction = ((self.sanitise(value) - min) / (max - min)).powf(skew);
        if reversed { 1.0 - fraction } else { fraction }
    }

    pub fn value_at(&self, fraction: f32) -> f32 {
        let Lane { min, max, skew, reversed } = self.lane;
        let fraction = if reversed { 1.0 - fraction } else { fraction }.clamp(0.0, 1.0);
        self.sanitise(min + fraction.powf(skew.recip()) * (max - min))
    }

    pub fn format(&self, value: f32) -> String {
        let value = self.sanitise(value);
        match self.kind {
            Kind::Number { unit, decimals } => {
                let steps = 10f32.powi(decimals as i32);
                // Adding zero turns −0 into 0.
                let rounded = (value * steps).round() / steps + 0.0;
                format!("{rounded:.decimals$}{unit}")
            }
            Kind::Whole => value.to_string(),
            Kind::Choice(ids) => ids[value as usize].to_owned(),
        }
    }

    /// Text that reads back as the same bits.
    pub fn exact(&self, value: f32) -> String {
        if matches!(self.kind, Kind::Choice(_)) { self.format(value) } else { value.to_string() }
    }

    /// Reads typed text, with or without its unit. A number may lie outside the range.
    pub fn read(&self, text: &str) -> Option<f32> {
        let text = text.trim().to_lowercase();
        let digits = match self.kind {
            Kind::Choice(ids) => {
                let id = match text.as_str() {
                    "true" | "1" if ids == SWITCH => "on",
                    "false" | "0" if ids == SWITCH => "off",
                    // A LiveKit agent starts in this state.
                    "initializing" => "listening",
                    other => other,
                };
                return ids.iter().position(|choice| *choice == id).map(|index| index as f32);
            }
            Kind::Number { unit, .. } => {
                text.strip_suffix(&unit.trim().to_lowercase()).unwrap_or(&text)
            }
            Kind::Whole => &text,
        };
        digits.trim().parse().ok().filter(|number: &f32| number.is_finite())
    }

    /// Like `read`, but refuses what is not a legal value.
    pub fn parse(&self, text: &str) -> Result<f32> {
        let refusal = || format!("`{text}` is no value for {}: use {}", self.id, self.range());
        let value = self.read(text).with_context(refusal)?;
        ensure!(self.sanitise(value) == value, refusal());
        Ok(value)
    }

    /// The legal values, in words.
    pub fn range(&self) -> String {
        let Lane { min, max, .. } = self.lane;
        match self.kind {
            Kind::Number { unit, .. } => format!("{min} to {max}{unit}"),
            Kind::Whole => format!("a whole number from {min} to {max}"),
            Kind::Choice(ids) => ids.join(", "),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::settings::Param;

    #[test]
    fn text_and_lane_fractions_round_trip() {
        let mut rng = fastrand::Rng::with_seed(1);
        for spec in Param::ALL.map(Param::spec) {
            assert_eq!(spec.sanitise(spec.default), spec.default, "{}", spec.id);
            for _ in 0..200 {
                let value = spec.value_at(rng.f32());
                let text = spec.format(value);
                assert_eq!(spec.format(spec.parse(&text.to_uppercase()).unwrap()), text);
                let error = spec.value_at(spec.fraction_of(value)) - value;
                assert!(error.abs() <= 1e-5 * (spec.lane.max - spec.lane.min), "{}", spec.id);
            }
        }
    }

    #[test]
    fn raising_the_sensitivity_lane_lowers_the_threshold() {
        let spec = Param::Sensitivity.spec();
        assert_eq!((spec.value_at(0.0), spec.value_at(1.0)), (0.5, 0.01));
        assert!((0.4..0.6).contains(&spec.fraction_of(spec.default)));
    }
}

//! The number that a host holds for a parameter, which is not always the parameter's value.

use crate::settings::{Lane, Spec};
use nice_plug::prelude::FloatRange;

/// The range of the number that the host holds. Ardour cannot move a lane whose range falls, so for
/// a reversed parameter that number is the lane's fraction, and only its text shows the value.
pub fn host_range(spec: &Spec) -> FloatRange {
    match spec.lane {
        Lane { reversed: true, .. } => FloatRange::Linear { min: 0.0, max: 1.0 },
        Lane { min, max, skew: 1.0, .. } => FloatRange::Linear { min, max },
        Lane { min, max, skew, .. } => FloatRange::Skewed { min, max, factor: skew },
    }
}

pub fn to_host(spec: &Spec, value: f32) -> f32 {
    if spec.lane.reversed { spec.fraction_of(value) } else { spec.sanitise(value) }
}

pub fn from_host(spec: &Spec, number: f32) -> f32 {
    if spec.lane.reversed { spec.value_at(number) } else { number }
}

//! What a DAW project stores: the host's number for each parameter, and a few fields of text.

use super::host_number::to_host;
use crate::editor::{DEFAULT_SIZE, MAX_SIZE, MIN_SIZE};
use crate::live::Instance;
use crate::lock;
use crate::remote::PageChoice;
use crate::settings::{Kind, Param};
use egui::Vec2;
use nice_plug::plugin::{ParamValue, PluginState};
use std::collections::BTreeMap;

const FORMAT_VERSION: u32 = 2;

/// `window_size` is in logical points.
pub fn save_fields(instance: &Instance, window_size: Vec2) -> BTreeMap<String, String> {
    let (Vec2 { x, y }, page) = (window_size.round(), instance.page.choice());
    let fields = [
        ("format", FORMAT_VERSION as f32),
        ("width", x),
        ("height", y),
        ("serve", page.is_on.into()),
        ("port", page.port.into()),
    ];
    let memory = lock(&instance.videos).memory(&lock(&instance.takes));
    let video = serde_json::to_string(&memory).unwrap_or_default();
    let numbers = fields.into_iter().map(|(key, value)| (key.to_owned(), value.to_string()));
    numbers.chain([("video".to_owned(), video)]).collect()
}

/// Returns the window's size.
pub fn load_fields(instance: &Instance, fields: &BTreeMap<String, String>) -> Vec2 {
    let number = |key| fields.get(key)?.parse().ok().filter(|value: &f32| value.is_finite());
    let port = fields.get("port").and_then(|port| port.parse().ok()).filter(|&port| port >= 1024);
    let page = port.map(|port| PageChoice { is_on: number("serve") == Some(1.0), port });
    instance.page.restore(page.unwrap_or_default());
    let video = fields.get("video").and_then(|json| serde_json::from_str(json).ok());
    lock(&instance.videos).restore(video.unwrap_or_default(), &mut lock(&instance.takes));
    number("width").zip(number("height")).map_or(DEFAULT_SIZE, Vec2::from).clamp(MIN_SIZE, MAX_SIZE)
}

/// Leaves exactly our parameters, each of the right type and within its range. The framework checks
/// nothing. A missing value takes its default, so that a load never depends on what came before.
pub fn sanitise(state: &mut PluginState) {
    let version = state.fields.get("format").and_then(|version| version.parse().ok());
    if version.unwrap_or(1) < 2_u32 {
        for (param, value) in Param::AS_IN_VERSION_1 {
            state.params.entry(param.spec().id.to_owned()).or_insert(ParamValue::F32(value));
        }
    }
    let sanitised = Param::ALL.map(Param::spec).map(|spec| {
        let value = match state.params.get(spec.id) {
            Some(ParamValue::F32(fraction)) if spec.lane.reversed => fraction.clamp(0.0, 1.0),
            Some(ParamValue::F32(value)) => spec.sanitise(*value),
            Some(ParamValue::I32(value)) => to_host(spec, *value as f32),
            _ => to_host(spec, spec.default),
        };
        let value = match spec.kind {
            Kind::Choice(_) => ParamValue::I32(value as i32),
            _ => ParamValue::F32(value),
        };
        (spec.id.to_owned(), value)
    });
    state.params = sanitised.into();
}

//! The parameter table as the framework sees it. Every change lands in the instance's hub.

use super::host_number::{from_host, host_range, to_host};
use super::state;
use crate::live::Instance;
use crate::lock;
use crate::settings::{Kind, Param, Settings};
use crate::tap::Hub;
use nice_plug::params::Param as _;
use nice_plug::prelude::{FloatParam, IntParam, IntRange, ParamPtr, Params};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

pub enum HostParam {
    Number(FloatParam),
    Choice(IntParam),
}

pub struct HostParams {
    params: Box<[HostParam]>,
    pub instance: Arc<Instance>,
    /// In logical points.
    pub window_size: Mutex<egui::Vec2>,
}

impl HostParams {
    pub fn new(instance: Arc<Instance>) -> Self {
        let params =
            Param::ALL.into_iter().map(|param| HostParam::new(param, instance.hub.clone()));
        Self {
            params: params.collect(),
            instance,
            window_size: Mutex::new(crate::editor::DEFAULT_SIZE),
        }
    }

    pub fn get(&self, param: Param) -> &HostParam {
        &self.params[param as usize]
    }

    /// What the user set. The hub's values also include a CLAP host's modulation.
    pub fn base_settings(&self) -> Settings {
        let base = |param: Param| match self.get(param) {
            HostParam::Number(number) => from_host(param.spec(), number.unmodulated_plain_value()),
            HostParam::Choice(choice) => choice.unmodulated_plain_value() as f32,
        };
        Settings::default().with(Param::ALL.map(|param| (param, base(param))))
    }
}

impl HostParam {
    fn new(param: Param, hub: Arc<Hub>) -> Self {
        let spec = param.spec();
        let read = |text: &str| spec.read(text).map(|value| to_host(spec, value));
        if let Kind::Choice(_) = spec.kind {
            let range = IntRange::Linear { min: 0, max: spec.lane.max as i32 };
            return Self::Choice(
                IntParam::new(spec.name, spec.default as i32, range)
                    .with_value_to_string(Arc::new(|index| spec.format(index as f32)))
                    .with_string_to_value(Arc::new(move |text| Some(read(text)? as i32)))
                    .with_callback(Arc::new(move |index| hub.values.set(param, index as f32))),
            );
        }
        let number = FloatParam::new(spec.name, to_host(spec, spec.default), host_range(spec))
            .with_value_to_string(Arc::new(|number| spec.format(from_host(spec, number))))
            .with_string_to_value(Arc::new(read))
            .with_callback(Arc::new(move |number| hub.values.set(param, from_host(spec, number))));
        // A whole number stays a float here: some hosts would list its million steps.
        Self::Number(match spec.is_automatable() {
            true => number,
            false => number.with_step_size(1.0).non_automatable(),
        })
    }

    pub fn pointer(&self) -> ParamPtr {
        match self {
            Self::Number(param) => param.as_ptr(),
            Self::Choice(param) => param.as_ptr(),
        }
    }
}

// SAFETY: the pointers lead into a box that never changes and lives as long as `self`.
unsafe impl Params for HostParams {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        let entry = |param: Param| {
            (param.spec().id.to_owned(), self.get(param).pointer(), param.spec().group.name())
        };
        Param::ALL.map(entry).into()
    }

    fn serialize_fields(&self) -> BTreeMap<String, String> {
        state::save_fields(&self.instance, *lock(&self.window_size))
    }

    fn deserialize_fields(&self, fields: &BTreeMap<String, String>) {
        *lock(&self.window_size) = state::load_fields(&self.instance, fields);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_and_the_editor_agree_on_every_lane() {
        let params = HostParams::new(Arc::default());
        for (param, fraction) in
            Param::ALL.into_iter().flat_map(|p| [0.0, 0.3, 1.0].map(|f| (p, f)))
        {
            let in_host = match params.get(param) {
                HostParam::Number(number) => {
                    from_host(param.spec(), number.preview_plain(fraction))
                }
                HostParam::Choice(choice) => choice.preview_plain(fraction) as f32,
            };
            assert!((in_host - param.spec().value_at(fraction)).abs() < 1e-4, "{param:?}");
        }
    }
}

//! Parameters and saved state, through both formats.

use crate::rig::clap::ClapHost;
use crate::rig::damage::fuzz;
use crate::rig::fixture;
use crate::rig::host::{Build, Format, Host, Setup, param_with_id};
use crate::rig::player::pass_through;
use clack_extensions::params::{ParamInfoBuffer, ParamInfoFlags, PluginParams};
use clack_extensions::remote_controls::{PluginRemoteControls, RemoteControlsPageBuffer};
use orbvox::settings::Param;
use serde_json::{Value, json};

fn saved(host: &mut dyn Host) -> Value {
    serde_json::from_str(&host.save()).unwrap()
}

#[test]
fn parameters_are_grouped_and_take_typed_text() {
    let mut host = ClapHost::load(Build::Bundle);
    let (params, plugin) = host.extension::<PluginParams>();
    assert_eq!(params.count(&plugin) as usize, Param::COUNT);
    for index in 0..params.count(&plugin) {
        let buffer = &mut ParamInfoBuffer::new();
        let info = params.get_info(&plugin, index, buffer).unwrap();
        let param = param_with_id(info.id.get());
        let is_fixed = matches!(param, Param::Seed | Param::Resolution);
        assert_eq!(info.flags.contains(ParamInfoFlags::IS_AUTOMATABLE), !is_fixed);
        assert_eq!(info.module, param.spec().group.name().as_bytes());
        let (typed, shown) = match param {
            Param::Gain => (c"-6 DB", "-6.0 dB"),
            Param::Skin => (c"Jade", "jade"),
            Param::Sensitivity => (c"0.05", "0.050"),
            Param::Seed => (c"765431", "765431"),
            _ => continue,
        };
        let value = params.text_to_value(&plugin, info.id, typed).unwrap();
        let text = params.value_to_text(&plugin, info.id, value, &mut [0; 64]).unwrap().to_vec();
        assert_eq!(text, shown.as_bytes());
    }
}

#[test]
fn automated_values_are_saved_and_restored() {
    let mut rng = fastrand::Rng::with_seed(9);
    for format in Format::ALL {
        let changes = Param::ALL.map(|param| (0, param, param.spec().value_at(rng.f32())));
        let (mut first, mut second) = (format.load(), format.load());
        pass_through(&mut *first.activate(Setup::default()), &[&[0.0], &[0.0]], &changes, None);
        assert!(second.restore(&first.save()));
        for (_, param, value) in changes {
            assert!((second.value(param) - value).abs() < 1e-3, "{format:?} {param:?}");
        }
    }
}

#[test]
fn the_fixture_of_each_version_opens_whole() {
    for (format, version) in Format::ALL.into_iter().flat_map(|format| [(format, 1), (format, 2)]) {
        let text =
            std::fs::read_to_string(fixture(&format!("plugin-state-{version}.json"))).unwrap();
        let (mut stored, mut host): (Value, _) =
            (serde_json::from_str(&text).unwrap(), format.load());
        assert!(host.restore(&text));
        let now = saved(&mut *host);
        let shows = [Param::Expression, Param::Hears].map(|param| host.value(param));
        assert_eq!(shows, [[0.0, 1.0], [0.7, 0.0]][version - 1]);
        stored["fields"]["format"] = json!("2");
        for part in ["params", "fields"] {
            for (key, value) in stored[part].as_object().unwrap() {
                assert_eq!(&now[part][key], value, "{key} of version {version}");
            }
        }
    }
}

#[test]
fn damaged_state_is_sanitised_or_refused() {
    let damaged = json!({
        "params": {
            "glow": {"f32": 1e9}, "skin": {"i32": 99}, "state": {"i32": -4}, "gain": {"string": "x"},
            "resolution": {"f32": 0.5}, "unknown": {"bool": true},
        },
        "fields": {"width": "0", "height": "1e9"},
    });
    for format in Format::ALL {
        let mut host = format.load();
        assert!(host.restore(&damaged.to_string()));
        assert!(!host.restore("{\"params\": "));
        let values = [Param::Glow, Param::Skin, Param::State, Param::Gain, Param::Resolution];
        assert_eq!(values.map(|param| host.value(param)), [2.0, 21.0, 0.0, 0.0, 32.0]);
        let fields = &saved(&mut *host)["fields"];
        assert_eq!((&fields["width"], &fields["height"]), (&json!("320"), &json!("4096")));
    }
}

#[test]
fn a_controller_finds_sensitivity_and_skin_on_its_first_page() {
    let mut host = ClapHost::load(Build::Bundle);
    let (pages, plugin) = host.extension::<PluginRemoteControls>();
    assert_eq!(pages.count(&plugin), 6);
    let buffer = &mut RemoteControlsPageBuffer::new();
    let knobs =
        pages.get(&plugin, 0, buffer).unwrap().param_ids.map(|id| param_with_id(id.unwrap().get()));
    assert_eq!(knobs[..2], [Param::Sensitivity, Param::Skin]);
}

#[test]
fn fuzzed_state_is_refused_or_saves_again_unchanged() {
    let sample = std::fs::read(fixture("plugin-state-1.json")).unwrap();
    for format in Format::ALL {
        let mut host = format.load();
        fuzz(&sample, |bytes| {
            let (before, is_accepted) =
                (host.save(), host.restore(&String::from_utf8_lossy(bytes)));
            let after = host.save();
            assert!(is_accepted || after == before, "a refused state changed something");
            assert!(host.restore(&after) && host.save() == after, "{after}");
            is_accepted
        });
    }
}

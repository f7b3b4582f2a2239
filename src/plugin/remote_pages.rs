//! The pages of eight knobs that a CLAP host lays on a hardware controller.

use super::params::{HostParam, HostParams};
use crate::settings::Param::{self, *};
use nice_plug::prelude::{RemoteControlsContext, RemoteControlsPage, RemoteControlsSection};

const PAGES: [(&str, [Param; 8]); 6] = [
    ("Perform", [Sensitivity, Skin, State, Body, Reactivity, Glow, Scale, SpinZ]),
    ("Voice", [AutoLevel, Gain, Response, Transients, Bass, Mid, Treble, Delay]),
    ("Shape", [SpikesX, SpikesY, SpikesZ, Density, AmplitudeX, AmplitudeY, AmplitudeZ, Breathing]),
    ("Motion", [DriftX, DriftY, DriftZ, Transition, SpinX, SpinY, SpinZ, ThinkingTime]),
    (
        "Colour",
        [
            Color1Hue,
            Color2Hue,
            Color3Hue,
            Shininess,
            Color1Saturation,
            Color2Saturation,
            Color3Saturation,
            Opacity,
        ],
    ),
    (
        "Stage",
        [
            Background,
            BackdropHue,
            BackdropSaturation,
            BackdropBrightness,
            RotationX,
            RotationY,
            RotationZ,
            Wireframe,
        ],
    ),
];

pub fn describe(params: &HostParams, context: &mut impl RemoteControlsContext) {
    for (name, knobs) in PAGES {
        context.add_section(name, |section| {
            section.add_page(name, |page| {
                for knob in knobs {
                    match params.get(knob) {
                        HostParam::Number(param) => page.add_param(param),
                        HostParam::Choice(param) => page.add_param(param),
                    }
                }
            });
        });
    }
}

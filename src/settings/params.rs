//! The table of parameters. Ids, ranges and skews are permanent: saved lanes depend on them.

use super::choices::{BODY_IDS, Background, Hears, SKIN_IDS, State};
use super::spec::{Group, Kind, Lane, SWITCH, Spec};

type Values = (Kind, Lane);

const fn lane(min: f32, max: f32) -> Lane {
    Lane { min, max, skew: 1.0, reversed: false }
}

const fn number(min: f32, max: f32, unit: &'static str, decimals: usize) -> Values {
    (Kind::Number { unit, decimals }, lane(min, max))
}

const fn amount(max: f32) -> Values {
    number(0.0, max, "", 2)
}

/// Gives the low end of the range more of the lane.
const fn skewed((kind, lane): Values) -> Values {
    (kind, Lane { skew: 0.5, ..lane })
}

const fn whole(min: f32, max: f32) -> Values {
    (Kind::Whole, lane(min, max))
}

const fn choice(ids: &'static [&'static str]) -> Values {
    (Kind::Choice(ids), lane(0.0, (ids.len() - 1) as f32))
}

const THRESHOLD: Values = (
    Kind::Number { unit: "", decimals: 3 },
    Lane { skew: 0.35, reversed: true, ..lane(0.01, 0.5) },
);
const HUE: Values = number(0.0, 360.0, "°", 0);
const ANGLE: Values = number(-180.0, 180.0, "°", 0);
const SPIN: Values = number(-90.0, 90.0, "°/s", 1);

macro_rules! params {
    ($($param:ident $id:literal $name:literal $group:ident $values:expr, $default:expr, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Param { $($param),* }

        impl Param {
            pub const COUNT: usize = [$($id),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$param),*];
        }

        static SPECS: [Spec; Param::COUNT] = [$(Spec {
            id: $id,
            name: $name,
            group: Group::$group,
            help: $help,
            default: $default,
            kind: $values.0,
            lane: $values.1,
        }),*];
    };
}

params! {
    Sensitivity "sensitivity" "Sensitivity" Voice THRESHOLD, 0.075,
        "How loud the voice must be to wake the body. A lower value is more sensitive";
    Skin "skin" "Skin" Surface choice(SKIN_IDS), 0.0, "What the sphere is made of";
    Body "body" "Body" Shape choice(BODY_IDS), 0.0, "The figure that the voice moves";
    State "state" "State" Voice choice(State::IDS), 0.0,
        "The body's part in a conversation. Auto follows the voice";
    AutoLevel "auto_level" "Auto level" Voice choice(SWITCH), 1.0,
        "Evens out quiet and loud recordings and ignores steady noise. The sound is untouched";
    Gain "gain" "Gain" Voice number(-24.0, 24.0, " dB", 1), 0.0,
        "Turns up what the body hears, after auto level. The sound is untouched";
    Response "response" "Response" Response amount(1.0), 0.65,
        "How quickly the surface follows the voice";
    Transients "transients" "Transients" Response amount(1.0), 0.35,
        "How sharply the start of a syllable shows";
    Reactivity "reactivity" "Reactivity" Response skewed(amount(8.0)), 1.8,
        "How hard the voice pushes the body";
    Bass "bass" "Bass" Response amount(2.0), 0.55, "The push from sound below 2.4 kHz";
    Mid "mid" "Mid" Response amount(2.0), 0.65, "The push from sound between 2.4 and 9.6 kHz";
    Treble "treble" "Treble" Response amount(2.0), 0.35,
        "The push from sound between 9.6 and 16.8 kHz";
    Density "density" "Density" Shape amount(4.0), 1.5, "How many more bumps a louder voice raises";
    SpikesX "spikes_x" "Spikes X" Shape skewed(amount(8.0)), 1.2, "How many bumps lie along X";
    SpikesY "spikes_y" "Spikes Y" Shape skewed(amount(8.0)), 1.2, "How many bumps lie along Y";
    SpikesZ "spikes_z" "Spikes Z" Shape skewed(amount(8.0)), 1.2, "How many bumps lie along Z";
    AmplitudeX "amplitude_x" "Amplitude X" Shape amount(2.0), 1.0, "The height of bumps facing X";
    AmplitudeY "amplitude_y" "Amplitude Y" Shape amount(2.0), 1.0, "The height of bumps facing Y";
    AmplitudeZ "amplitude_z" "Amplitude Z" Shape amount(2.0), 1.0, "The height of bumps facing Z";
    DriftX "drift_x" "Drift X" Motion amount(15.0), 3.0, "How fast the bumps travel along X";
    DriftY "drift_y" "Drift Y" Motion amount(15.0), 3.0, "How fast the bumps travel along Y";
    DriftZ "drift_z" "Drift Z" Motion amount(15.0), 3.0, "How fast the bumps travel along Z";
    Breathing "breathing" "Breathing" Motion number(0.0, 0.2, "", 3), 0.035,
        "How deeply the body breathes in silence";
    Transition "transition" "Transition" Motion skewed(number(0.05, 3.0, " s", 2)), 1.0 / 3.0,
        "How long a change of state, skin or body takes";
    ThinkingTime "thinking_time" "Thinking time" Motion skewed(number(1.0, 60.0, " s", 1)), 10.0,
        "How long thinking lasts before it fades";
    Delay "delay" "Delay" Voice number(0.0, 500.0, " ms", 0), 0.0,
        "Holds the live picture back, for hosts that process ahead of what is heard";
    Color1Hue "color1_hue" "Colour 1 hue" Colour HUE, 340.0, "The hue of the first colour";
    Color1Saturation "color1_saturation" "Colour 1 saturation" Colour amount(1.0), 0.86,
        "How vivid the first colour is";
    Color1Brightness "color1_brightness" "Colour 1 brightness" Colour amount(1.0), 1.0,
        "How bright the first colour is";
    Color2Hue "color2_hue" "Colour 2 hue" Colour HUE, 258.0, "The hue of the second colour";
    Color2Saturation "color2_saturation" "Colour 2 saturation" Colour amount(1.0), 0.8,
        "How vivid the second colour is";
    Color2Brightness "color2_brightness" "Colour 2 brightness" Colour amount(1.0), 1.0,
        "How bright the second colour is";
    Color3Hue "color3_hue" "Colour 3 hue" Colour HUE, 188.0, "The hue of the third colour";
    Color3Saturation "color3_saturation" "Colour 3 saturation" Colour amount(1.0), 1.0,
        "How vivid the third colour is";
    Color3Brightness "color3_brightness" "Colour 3 brightness" Colour amount(1.0), 1.0,
        "How bright the third colour is";
    BackdropHue "backdrop_hue" "Backdrop hue" Framing HUE, 250.0, "The hue of the background";
    BackdropSaturation "backdrop_saturation" "Backdrop saturation" Framing amount(1.0), 0.6,
        "How vivid the background is";
    BackdropBrightness "backdrop_brightness" "Backdrop brightness" Framing amount(1.0), 0.16,
        "How bright the background is";
    Background "background" "Background" Framing choice(Background::IDS), 0.0,
        "What lies behind the body";
    Shininess "shininess" "Shininess" Surface skewed(number(1.0, 200.0, "", 0)), 50.0,
        "How tight the highlights are";
    Glow "glow" "Glow" Surface amount(2.0), 0.5, "How much light spills around the body";
    Opacity "opacity" "Opacity" Surface amount(1.0), 1.0, "How solid the body is";
    Wireframe "wireframe" "Wireframe" Surface choice(SWITCH), 0.0,
        "Draws the sphere as a net of lines";
    Scale "scale" "Scale" Framing number(0.25, 2.0, "", 2), 1.0,
        "The body's size. Up to 1 it always fits the frame";
    RotationX "rotation_x" "Rotation X" Framing ANGLE, -90.0, "Tips the body toward you";
    RotationY "rotation_y" "Rotation Y" Framing ANGLE, 130.0, "Turns the body to the right";
    RotationZ "rotation_z" "Rotation Z" Framing ANGLE, -20.0, "Rolls the body to the left";
    SpinX "spin_x" "Spin X" Motion SPIN, 0.0, "Keeps the body turning about its own X axis";
    SpinY "spin_y" "Spin Y" Motion SPIN, 0.0, "Keeps the body turning about its own Y axis";
    SpinZ "spin_z" "Spin Z" Motion SPIN, 7.0, "Keeps the body turning about its poles";
    Seed "seed" "Seed" Shape whole(0.0, 999_999.0), 0.0, "Picks another pattern of bumps";
    Resolution "resolution" "Resolution" Shape whole(32.0, 512.0), 180.0,
        "Segments around the sphere. More are smoother and cost more";
    Expression "expression" "Expression" Response amount(1.0), 1.0,
        "How much the body shows vowels, pitch and its state. At 0 it follows loudness alone";
    Hears "hears" "Hears" Voice choice(Hears::IDS), 0.0,
        "Whether only a voice moves the body, or any sound, such as music";
}

/// The three parameters of one colour, which text may also set at once as `id=#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColorParams {
    pub id: &'static str,
    pub hsv: [Param; 3],
}

impl Param {
    pub const SPIKES: [Self; 3] = [Self::SpikesX, Self::SpikesY, Self::SpikesZ];
    pub const AMPLITUDE: [Self; 3] = [Self::AmplitudeX, Self::AmplitudeY, Self::AmplitudeZ];
    pub const DRIFT: [Self; 3] = [Self::DriftX, Self::DriftY, Self::DriftZ];
    pub const ROTATION: [Self; 3] = [Self::RotationX, Self::RotationY, Self::RotationZ];
    pub const SPIN: [Self; 3] = [Self::SpinX, Self::SpinY, Self::SpinZ];

    /// The body's three colours, then the backdrop.
    pub const COLORS: [ColorParams; 4] = {
        use Param::*;
        [
            ColorParams { id: "color1", hsv: [Color1Hue, Color1Saturation, Color1Brightness] },
            ColorParams { id: "color2", hsv: [Color2Hue, Color2Saturation, Color2Brightness] },
            ColorParams { id: "color3", hsv: [Color3Hue, Color3Saturation, Color3Brightness] },
            ColorParams {
                id: "backdrop",
                hsv: [BackdropHue, BackdropSaturation, BackdropBrightness],
            },
        ]
    };

    pub const BACKGROUND: [Self; 4] =
        [Self::Background, Self::BackdropHue, Self::BackdropSaturation, Self::BackdropBrightness];

    /// What version 1 of a project or a take stands for: it had no such parameters, and these values
    /// keep its picture.
    pub const AS_IN_VERSION_1: [(Self, f32); 2] =
        [(Self::Expression, 0.0), (Self::Hears, Hears::Anything as u8 as f32)];

    /// Presets store the look, and leave alone what suits one voice and set-up.
    pub fn is_part_of_look(self) -> bool {
        use Param::{AutoLevel, Delay, Expression, Gain, Hears, Sensitivity, State};
        !matches!(self, Sensitivity | Gain | AutoLevel | Delay | State | Expression | Hears)
    }

    pub fn is_part_of_background(self) -> bool {
        Self::BACKGROUND.contains(&self)
    }

    pub fn spec(self) -> &'static Spec {
        &SPECS[self as usize]
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|param| param.spec().id.eq_ignore_ascii_case(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Projects, presets and OSC name a parameter by its id.
    #[test]
    fn ids_stay() {
        let ids = "sensitivity skin body state auto_level gain response transients reactivity bass mid \
            treble density spikes_x spikes_y spikes_z amplitude_x amplitude_y amplitude_z drift_x \
            drift_y drift_z breathing transition thinking_time delay color1_hue color1_saturation \
            color1_brightness color2_hue color2_saturation color2_brightness color3_hue \
            color3_saturation color3_brightness backdrop_hue backdrop_saturation \
            backdrop_brightness background shininess glow opacity wireframe scale rotation_x \
            rotation_y rotation_z spin_x spin_y spin_z seed resolution expression hears";
        assert_eq!(Param::ALL.map(|param| param.spec().id).join(" "), ids);
    }

    /// A lane stores a fraction of the list, so a longer list would change old automation too.
    #[test]
    fn choices_keep_their_order() {
        let skins = "radial banded striped marble fresnel iridescent spiral plasma gradient matte \
            glossy metallic subsurface chrome clay jade toon hologram flat stepped halftone outlined";
        for (param, ids) in [
            (Param::Skin, skins),
            (Param::Body, "sphere black_hole face iris reactor"),
            (Param::State, "auto idle listening thinking speaking"),
            (Param::Hears, "voice anything"),
            (Param::Background, "gradient solid transparent"),
        ] {
            assert_eq!(param.spec().range(), ids.replace(' ', ", "));
        }
    }
}

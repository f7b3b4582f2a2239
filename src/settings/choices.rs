//! The lists of choices. A lane stores a fraction of its list, so these never grow or reorder.

pub struct Skin {
    pub id: &'static str,
    /// How many of the three colours it uses.
    pub colors: usize,
    pub shader: &'static str,
}

macro_rules! skins {
    ($($id:ident: $colors:literal,)*) => {
        pub const SKINS: &[Skin] = &[$(Skin {
            id: stringify!($id),
            colors: $colors,
            shader: include_str!(concat!("../../shaders/skins/", stringify!($id), ".wgsl")),
        },)*];
        pub const SKIN_IDS: &[&str] = &[$(stringify!($id),)*];
    };
}

skins! {
    radial: 3,
    banded: 3,
    striped: 3,
    marble: 3,
    fresnel: 3,
    iridescent: 3,
    spiral: 3,
    plasma: 3,
    gradient: 3,
    matte: 1,
    glossy: 1,
    metallic: 1,
    subsurface: 1,
    chrome: 1,
    clay: 1,
    jade: 1,
    toon: 1,
    hologram: 1,
    flat: 1,
    stepped: 2,
    halftone: 2,
    outlined: 1,
}

macro_rules! choices {
    ($name:ident { $($variant:ident = $id:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const IDS: &[&str] = &[$($id),*];

            pub fn id(self) -> &'static str {
                Self::IDS[self as usize]
            }
        }
    };
}

pub const BODY_IDS: &[&str] = &["sphere", "black_hole", "face", "iris", "reactor"];

choices!(State {
    Auto = "auto",
    Idle = "idle",
    Listening = "listening",
    Thinking = "thinking",
    Speaking = "speaking"
});

choices!(Background { Gradient = "gradient", Solid = "solid", Transparent = "transparent" });

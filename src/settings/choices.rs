//! The lists of choices. A lane stores a fraction of its list, so these never grow or reorder.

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

pub const SKIN_IDS: &[&str] = &[
    "radial",
    "banded",
    "striped",
    "marble",
    "fresnel",
    "iridescent",
    "spiral",
    "plasma",
    "gradient",
    "matte",
    "glossy",
    "metallic",
    "subsurface",
    "chrome",
    "clay",
    "jade",
    "toon",
    "hologram",
    "flat",
    "stepped",
    "halftone",
    "outlined",
];

pub const BODY_IDS: &[&str] = &["sphere", "black_hole", "face", "iris", "reactor"];

choices!(State {
    Auto = "auto",
    Idle = "idle",
    Listening = "listening",
    Thinking = "thinking",
    Speaking = "speaking"
});

choices!(Background { Gradient = "gradient", Solid = "solid", Transparent = "transparent" });

choices!(Hears { Voice = "voice", Anything = "anything" });

// A show file names its theme, and no lane stores it, so this list may grow.
choices!(Theme {
    Night = "night",
    Ocean = "ocean",
    Ember = "ember",
    Graphite = "graphite",
    Paper = "paper"
});

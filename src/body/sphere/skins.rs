//! What the sphere can be made of, in the order of the `skin` parameter.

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
            shader: include_str!(concat!("../../../shaders/skins/", stringify!($id), ".wgsl")),
        },)*];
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

#[cfg(test)]
mod tests {
    #[test]
    fn each_choice_of_the_parameter_has_its_own_skin() {
        assert!(super::SKINS.iter().map(|skin| &skin.id).eq(crate::settings::SKIN_IDS));
    }
}

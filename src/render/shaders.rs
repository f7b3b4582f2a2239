//! Joins the WGSL files into modules.

use crate::settings::Skin;

macro_rules! wgsl {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

pub const POST: &str = wgsl!("stage", "screen", "bloom", "composite");

pub fn sphere(skin: &Skin) -> String {
    [wgsl!("stage", "lighting", "sphere"), skin.shader].concat()
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::settings::SKINS;
    use wgpu::naga::{Module, front, valid};

    pub fn validated(source: &str) -> Module {
        let module = front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        module
    }

    #[test]
    fn every_shader_is_valid_without_optional_capabilities() {
        assert_eq!(validated(POST).entry_points.len(), 7);
        for skin in SKINS {
            assert_eq!(validated(&sphere(skin)).entry_points.len(), 3, "{}", skin.id);
        }
    }
}

//! Joins the WGSL files into modules.

use crate::body::Drawing;
use crate::body::sphere::Skin;

macro_rules! wgsl {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

pub const BLOOM: &str = wgsl!("common", "look", "screen", "bloom");
pub const COMPOSITE: &str = wgsl!("common", "screen", "composite");

pub fn sphere(skin: &Skin) -> String {
    [wgsl!("common", "look", "palette", "lighting", "sphere"), skin.shader].concat()
}

pub fn figure(drawing: &Drawing) -> String {
    [wgsl!("common", "look", "palette", "figure"), drawing.dials, drawing.shader].concat()
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::body::sphere::SKINS;
    use crate::body::{BODIES, Pose};
    use wgpu::naga::{Module, TypeInner, front, valid};

    pub fn validated(source: &str) -> Module {
        let module = front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        module
    }

    #[test]
    fn every_body_is_valid_and_its_dials_have_the_size_that_its_shader_reads() {
        for kind in BODIES.iter().skip(1) {
            let module = validated(&figure(kind.drawing.as_ref().unwrap()));
            let dials = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Dials"));
            let TypeInner::Struct { members, .. } = &dials.unwrap().1.inner else { panic!() };
            // Both sides list the same fields in order, so equal ends mean that neither has a gap.
            let end = members.last().unwrap().offset as usize + 4;
            let pose = (kind.new)(&Default::default()).pose(0.0);
            assert!(matches!(pose, Pose::Dials(bytes) if bytes.as_slice().len() == end));
        }
    }

    #[test]
    fn no_smoothstep_has_its_edges_swapped() {
        let figures = BODIES.iter().filter_map(|kind| kind.drawing.as_ref()).map(figure);
        for source in
            figures.chain(SKINS.iter().map(sphere)).chain([BLOOM, COMPOSITE].map(String::from))
        {
            for call in source.split("smoothstep(").skip(1) {
                let mut edges = call.split(',').map(|edge| edge.trim().parse::<f32>());
                if let (Some(Ok(low)), Some(Ok(high))) = (edges.next(), edges.next()) {
                    assert!(low < high, "smoothstep({low}, {high}, …)");
                }
            }
        }
    }

    #[test]
    fn every_shader_is_valid_without_optional_capabilities() {
        assert_eq!([BLOOM, COMPOSITE].map(|source| validated(source).entry_points.len()), [4, 6]);
        for skin in SKINS {
            assert_eq!(validated(&sphere(skin)).entry_points.len(), 3, "{}", skin.id);
        }
    }
}

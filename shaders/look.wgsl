// What the passes of one speaker's layer know. A test holds this to the layout of the Rust struct.
struct Look {
    clip_from_world: mat4x4f,
    // A pure rotation.
    world_from_body: mat4x4f,
    // sRGB.
    colors: array<vec4f, 3>,
    // The sphere's stance, in the viewer's axes.
    stretch: vec3f,
    lift: f32,
    // The direction of the main light.
    key: vec3f,
    expression: f32,
    // In pixels.
    layer_size: vec2f,
    // The mesh's slots in a row, and its segments.
    grid: vec2u,
    eye_distance: f32,
    scale: f32,
    shininess: f32,
    glow: f32,
    opacity: f32,
    // While bodies crossfade.
    sphere_share: f32,
    wireframe: f32,
    // Comes round every ten minutes, so animate on whole multiples of it.
    phase: f32,
    push: f32,
    // The blend toward each state, 0 … 1.
    listening: f32,
    thinking: f32,
    speaking: f32,
}

@group(0) @binding(0) var<uniform> look: Look;

fn shorter_side() -> f32 {
    return min(look.layer_size.x, look.layer_size.y);
}

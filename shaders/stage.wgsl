// What every pass knows about the frame. A test holds this to the layout of the Rust struct.
struct Stage {
    clip_from_world: mat4x4f,
    // A pure rotation.
    world_from_body: mat4x4f,
    // sRGB.
    colors: array<vec4f, 3>,
    backdrop: vec3f,
    eye_distance: f32,
    // In pixels. The body is drawn to a layer that is centred in the frame.
    frame_origin: vec2f,
    target_size: vec2f,
    frame_size: vec2f,
    layer_size: vec2f,
    // The mesh's slots in a row, and its segments.
    grid: vec2u,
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
    // Gradient, solid or transparent.
    background: u32,
    straight_alpha: u32,
}

@group(0) @binding(0) var<uniform> stage: Stage;

const PI: f32 = 3.14159265;
const TAU: f32 = 6.28318531;

// Both curves are fits, within one 8-bit step over 0 … 1. Without a GPU, pow would dominate.
fn linear_from_srgb(color: vec3f) -> vec3f {
    let curve: vec3f = 0.00188 + color * (0.00953 + color * (0.6682 + color * 0.3237));
    return select(curve, color / 12.92, color <= vec3f(0.04));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    let root: vec3f = sqrt(max(color, vec3f(0.0)));
    let curve: vec3f = 0.31052 * sqrt(root) + 0.81938 * root - 0.05072 * color - 0.07961;
    return select(curve, color * 12.92, color <= vec3f(0.0031));
}

fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn shorter_side() -> f32 {
    return min(stage.frame_size.x, stage.frame_size.y);
}

// Just under half an 8-bit step either way: it breaks up bands and leaves exact colours alone.
fn dither(pixel: vec2f) -> f32 {
    return (fract(dot(floor(pixel), vec2f(0.75487767, 0.56984029))) - 0.5) * (0.96 / 255.0);
}

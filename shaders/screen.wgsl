// One triangle that covers the target, and the texture that a pass reads.
@group(0) @binding(1) var smooth_sampler: sampler;
@group(1) @binding(0) var source: texture_2d<f32>;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> Screen {
    let uv: vec2f = 2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u));
    return Screen(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

fn read(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, smooth_sampler, uv, 0.0);
}

// What the bodies other than the sphere share. They draw on a plane where the frame's shorter side
// runs from −1 to 1 at scale 1, and they keep within 0.96 of the middle.
@group(1) @binding(0) var<uniform> dials: Dials;

struct Point {
    @builtin(position) pixel: vec4f,
    @location(0) at: vec2f,
}

fn pixel_size() -> f32 {
    return 2.0 / (shorter_side() * look.scale);
}

fn clip_from_plane(at: vec2f) -> vec4f {
    return vec4f(2.0 * at / (pixel_size() * look.layer_size), 0.0, 1.0);
}

fn quad_corner(corner: u32) -> vec2f {
    return 2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u)) - 1.0;
}

fn whole_plane(corner: u32) -> Point {
    let at: vec2f = 0.96 * quad_corner(corner);
    return Point(clip_from_plane(at), at);
}

fn turned(at: vec2f, angle: f32) -> vec2f {
    let by: vec2f = vec2f(cos(angle), sin(angle));
    return vec2f(at.x * by.x - at.y * by.y, at.x * by.y + at.y * by.x);
}

// 1 where `distance` is below zero, with an edge one pixel wide.
fn inside(distance: f32) -> f32 {
    return clamp(0.5 - distance / pixel_size(), 0.0, 1.0);
}

// A line that dims, and does not break up, when it is thinner than a pixel.
fn stroke(distance: f32, half_width: f32) -> f32 {
    return inside(distance - half_width) - inside(distance + half_width);
}

// From 1 at `low` down to 0 at `high`. Some drivers leave smoothstep undefined with its edges swapped.
fn fade_out(low: f32, high: f32, value: f32) -> f32 {
    return 1.0 - smoothstep(low, high, value);
}

// Two numbers in 0 … 1 for a pair of whole numbers.
fn scatter(cell: vec2f) -> vec2f {
    let seed: vec2u = bitcast<vec2u>(vec2i(cell));
    var bits: u32 = (seed.x * 0x9e3779b1u) ^ (seed.y * 0x85ebca77u) ^ 0x5bd1e995u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return vec2f(vec2u(bits >> 16u, (bits ^ (bits >> 16u)) & 0xffffu)) / 65536.0;
}

// Linear light as the layer holds it. `cover` hides what is behind, and light hides as much of it
// as it outshines.
fn emit(point: Point, light: vec3f, cover: f32) -> vec4f {
    let encoded: vec3f = srgb_from_linear(roll_off(light));
    let shown: vec3f = encoded + dither(point.pixel.xy) * step(0.004, peak(encoded));
    return vec4f(shown, max(cover, peak(shown)));
}

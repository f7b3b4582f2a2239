// What every shader may use.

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

// Just under half an 8-bit step either way: it breaks up bands and leaves exact colours alone.
fn dither(pixel: vec2f) -> f32 {
    return (fract(dot(floor(pixel), vec2f(0.75487767, 0.56984029))) - 0.5) * (0.96 / 255.0);
}

// Plaid: broad bands and fine threads, woven both ways.
fn stripes(angle: f32) -> vec2f {
    return vec2f(crisp(cos(angle) - 0.15), crisp(-cos(angle) - 0.965));
}

fn skin(surface: Surface) -> vec4f {
    let direction: vec3f = surface.direction;
    let warp: vec2f = stripes(10.0 * longitude(direction))
        * smoothstep(0.06, 0.2, length(direction.xy));
    let weft: vec2f = stripes(11.0 * latitude(direction));
    let bands: f32 = 0.5 * (warp.x + weft.x);
    let thread: f32 = 0.9 * max(warp.y, weft.y);
    let cloth: vec3f = blend(vec3f(bands * (1.0 - thread), (1.0 - bands) * (1.0 - thread), thread));
    return vec4f(diffuse(surface, cloth * mix(0.45, 1.0, max(bands, thread))) + 0.4 * highlights(surface), 1.0);
}

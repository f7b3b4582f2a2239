// A film whose colour depends on its thickness and on the angle at which light crosses it.
fn skin(surface: Surface) -> vec4f {
    let flow: vec3f = vec3f(0.0, 0.0, 20.0 * look.phase);
    let swirl: f32 = swell(1.8 * surface.direction + flow + 0.7 * swell(3.5 * surface.direction.yzx));
    let order: f32 = 7.5 * surface.facing + 1.5 * swirl + 2.2 * dot(surface.normal, look.key);
    let weights: vec3f = 0.5 + 0.5 * cos(order - TAU / 3.0 * vec3f(0.0, 1.0, 2.0));
    // The weights' squares sum to 9/8.
    let film: vec3f = blend(weights * weights / 1.125);
    let pearl: f32 = pow(max(dot(mirrored(surface), look.key), 0.0), 4.0);
    let light: f32 = 0.1 + 0.8 * wrapped(surface.normal, look.key, 0.5) + 0.9 * pearl + 1.9 * edge(surface, 2.2);
    return vec4f((film * light + 0.22 * pearl) * surface.openness + lamps(surface) * (0.5 + film), 1.0);
}

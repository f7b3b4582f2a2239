// Three ribbons that wind from pole to pole, each rounded like pulled sugar.
fn skin(surface: Surface) -> vec4f {
    let turn: f32 = 3.0 * longitude(surface.direction) + 8.0 * latitude(surface.direction) + 60.0 * look.phase;
    let waves: vec3f = cos(turn - TAU / 3.0 * vec3f(0.0, 1.0, 2.0)) - 0.5;
    let weights: vec3f = vec3f(crisp(waves.x), crisp(waves.y), crisp(waves.z)) + 1e-4;
    let groove: f32 = 0.35 + 0.65 * sqrt(min(1.0, 2.5 * max(peak(waves), 0.0)));
    return satin(surface, blend(weights / (weights.x + weights.y + weights.z)) * groove);
}

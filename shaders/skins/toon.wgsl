// Three cartoon tones, a hard highlight and a hard rim.
fn skin(surface: Surface) -> vec4f {
    let base: vec3f = color(0);
    // A painter's shadow is a deeper hue, not a greyer one.
    let deeper: vec3f = base * base / max(peak(base), 1e-3);
    let light: f32 = tone(surface);
    let shadow: vec3f = 0.3 * deeper * vec3f(1.0, 0.6, 1.0) + vec3f(0.006, 0.002, 0.035);
    var paint: vec3f = mix(shadow, 0.68 * deeper + 0.004, crisp(light - 0.42));
    paint = mix(paint, 1.1 * base + 0.035, crisp(light - 0.7));
    let back_lit: f32 = (1.0 - surface.facing) * smoothstep(-0.1, 0.6, dot(surface.round, -look.key));
    paint = mix(paint, 0.25 + 0.85 * base, crisp(back_lit - 0.62));
    let spot: f32 = crisp(dot(mirrored(surface), look.key) - pow(0.12, 1.0 / look.shininess));
    return vec4f(mix(paint, vec3f(2.0), spot), 1.0);
}

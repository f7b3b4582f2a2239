// A bubble: nearly clear where it faces you, and luminous where it turns away.
fn skin(surface: Surface) -> vec4f {
    let turned: f32 = edge(surface, 1.7);
    let tint: vec3f = ramp(0.5 - 0.52 * dot(surface.normal.xy, vec2f(0.6, -0.8)));
    let glint: f32 = peak(lamps(surface));
    // The far wall returns the key light, upside down.
    let echo: f32 = 0.2 * softbox(mirrored(surface) * vec3f(-1.0, -1.0, 1.0), look.key, vec2f(0.4, 0.25), 0.2);
    let alpha: f32 = min(1.0, 0.07 + 0.08 * wrapped(surface.normal, look.key, 0.0) + 1.5 * turned + 0.8 * glint + echo);
    return vec4f(tint * (0.8 + 3.2 * turned * turned) + (0.9 * glint + 0.3 * echo) / alpha, alpha);
}

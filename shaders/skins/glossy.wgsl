// Deep lacquer. Its clear coat mirrors the lamps, most of all at grazing angles.
fn skin(surface: Surface) -> vec4f {
    let depth: f32 = wrapped(surface.normal, look.key, 0.5);
    let lacquer: vec3f = color(0) * (0.05 + 0.8 * depth) * (0.35 + 0.65 * surface.facing);
    let ceiling: f32 = 0.025 * crisp(mirrored(surface).y + 0.05) + 0.16 * edge(surface, 3.0);
    let underside: vec3f = color(0) * 0.5 * edge(surface, 2.0) * wrapped(surface.normal, -look.key, 0.5);
    let coat: vec3f = 1.7 * lamps(surface) + ceiling;
    return vec4f((lacquer + underside + coat) * surface.openness, 1.0);
}

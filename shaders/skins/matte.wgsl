// Powder: no highlight, light that wraps far round, and a pale bloom at grazing angles.
fn skin(surface: Surface) -> vec4f {
    let albedo: vec3f = mix(color(0), vec3f(peak(color(0))), 0.1);
    let grain: f32 = 1.0 + 0.05 * swell(260.0 * surface.direction + 3.0 * swell(97.0 * surface.direction.zxy));
    let light: f32 = 0.09 + 1.0 * wrapped(surface.normal, look.key, 0.7) + 0.1 * wrapped(surface.normal, FILL, 1.0);
    let sheen: vec3f = 0.3 * edge(surface, 2.0) * sqrt(albedo) * (0.3 + light);
    return vec4f((albedo * light * grain + sheen) * surface.openness, 1.0);
}

// Wax with a flame inside: the light comes through where it is thin, in peaks and at the edge.
fn skin(surface: Surface) -> vec4f {
    let wax: vec3f = mix(color(0), vec3f(peak(color(0))), 0.1);
    let inward: vec3f = refract(-surface.view, surface.normal, 0.8);
    let to_flame: vec3f = vec3f(0.0, -0.25, 0.0) - surface.round;
    let miss: vec3f = to_flame - inward * dot(to_flame, inward);
    let flame: f32 = exp(-5.5 * dot(miss, miss)) * (1.5 + 1.2 * look.push);
    let peaks: f32 = smoothstep(-0.1, 0.3, surface.height);
    let through: f32 = 0.05 + flame * (0.6 + peaks) + 0.35 * peaks + 0.9 * edge(surface, 3.0);
    // Thick wax passes only its strongest channel, and more of the others as it thins.
    let ember: vec3f = pow(wax + 1e-4, vec3f(0.45 + 2.2 / (1.0 + 1.8 * through)));
    let outside: vec3f = wax * 0.2 * wrapped(surface.normal, look.key, 0.1) * surface.openness;
    return vec4f(outside + ember * through + 0.35 * phong(surface, look.key, 0.6 * look.shininess), 1.0);
}

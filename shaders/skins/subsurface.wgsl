// Wax with a flame inside: the light comes through where it is thin, in peaks and at the edge.
fn skin(surface: Surface) -> vec4f {
    let wax: vec3f = mix(color(0), vec3f(peak(color(0))), 0.22);
    let softened: vec3f = normalize(surface.normal + 0.6 * surface.round);
    let outside: vec3f = wax * (0.02 + 0.3 * wrapped(softened, KEY, 0.5));
    let thin: f32 = 0.8 * edge(surface, 1.8) + smoothstep(-0.12, 0.3, surface.height);
    let flame: f32 = pow(max(dot(softened, normalize(vec3f(0.2, -0.35, 0.9))), 0.0), 5.0);
    let through: f32 = 0.1 + 0.9 * thin + (0.9 + stage.push) * flame;
    // More of the weaker channels gets through as the wax thins.
    let ember: vec3f = pow(wax + 1e-4, vec3f(max(0.8, 2.5 - 0.85 * through))) * vec3f(1.0, 0.95, 0.7);
    return vec4f(outside + ember * through + 0.3 * phong(surface, KEY, 0.5 * stage.shininess), 1.0);
}

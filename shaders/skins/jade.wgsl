// Polished stone. Light gets through its edge, and shows wisps that lie under the surface.
fn skin(surface: Surface) -> vec4f {
    let beneath: vec3f = surface.direction + 0.45 * (refract(-surface.view, surface.normal, 0.62) * rotation());
    let wisps: f32 = smoothstep(-0.25, 0.75, cloud(4.0 * beneath));
    let clear: f32 = edge(surface, 1.5);
    let stone: vec3f = color(0) * (0.035 + 0.2 * wisps + 0.12 * wrapped(surface.normal, look.key, 0.3));
    let caustic: f32 = pow(wrapped(surface.normal, normalize(vec3f(0.6, -0.7, 0.3)), 0.2), 2.0);
    let through: f32 = (1.5 * clear + 0.55 * caustic) * (0.55 + 0.7 * wisps);
    let pale: vec3f = mix(color(0), vec3f(0.9, 1.0, 0.75) * peak(color(0)), 0.3 * clear + 0.12 * wisps);
    return vec4f((stone + pale * through) * surface.openness + 0.9 * lamps(surface), 1.0);
}

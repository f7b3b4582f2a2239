// Thumbed clay under a warm lamp, with cool shadows and dark creases.
fn skin(surface: Surface) -> vec4f {
    let point: vec3f = 9.0 * surface.direction;
    let marks: vec3f = vec3f(swell(point), swell(point.yzx + 2.0), swell(point.zxy + 4.0));
    let normal: vec3f = normalize(surface.normal + 0.16 * (rotation() * (marks * abs(marks))));
    let albedo: vec3f = mix(color(0), vec3f(0.5, 0.36, 0.26) * peak(color(0)), 0.32) * (0.85 + 0.1 * cloud(2.0 * point));
    let warm: vec3f = vec3f(1.55, 1.35, 1.05) * wrapped(normal, look.key, 0.3);
    let cool: vec3f = vec3f(0.17, 0.32, 0.66) * (0.45 + wrapped(normal, FILL, 0.7));
    let crease: f32 = surface.openness * sqrt(surface.openness);
    return vec4f((albedo * (warm + cool) + 0.05 * cool) * crease, 1.0);
}

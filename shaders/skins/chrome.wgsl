// A mirror of the studio: a bright ceiling, a dark horizon, the lamps, and a floor in the colour.
fn skin(surface: Surface) -> vec4f {
    let ray: vec3f = mirrored(surface);
    let tint: vec3f = color(0);
    let height: f32 = ray.y + 0.18 + 0.04 * sin(4.0 * ray.x);
    let softness: f32 = 1.2 * length(fwidth(ray)) + 1.0 / look.shininess;
    let sky: vec3f = mix(vec3f(1.0), mix(vec3f(0.02), tint, 0.08), smoothstep(-0.3, 0.85, height));
    let ceiling: vec3f = sky * (1.15 - 0.7 * ray.x) * (0.75 + 0.25 * ray.z);
    let depth: f32 = clamp(-1.25 * height, 0.0, 1.0);
    let ground: vec3f = 0.006 + mix(tint, vec3f(1.0), 0.45 * depth * depth) * depth * depth * 0.8;
    let room: vec3f = mix(ground, ceiling, smoothstep(-softness, softness, height));
    let metal: vec3f = mix(mix(vec3f(0.95), tint, 0.1), vec3f(1.0), edge(surface, 3.0));
    return vec4f(metal * (room + 2.2 * lamps(surface) + 0.5 * edge(surface, 5.0)) * surface.openness, 1.0);
}

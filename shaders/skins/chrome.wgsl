// A mirror of the studio: a bright ceiling, a dark horizon, the lamps, and a floor in the colour.
fn skin(surface: Surface) -> vec4f {
    let ray: vec3f = mirrored(surface);
    let tint: vec3f = color(0);
    let height: f32 = ray.y + 0.12 + 0.05 * sin(5.0 * ray.x);
    let softness: f32 = fwidth(height) + 0.5 / stage.shininess;
    let ceiling: vec3f = mix(vec3f(0.95), mix(vec3f(0.03), tint, 0.08), smoothstep(-0.15, 0.75, height));
    let ground: vec3f = 0.004 + mix(tint, vec3f(0.8), 0.2) * pow(clamp(-height * 1.15, 0.0, 1.0), 2.2);
    let pillars: f32 = smoothstep(0.0, 4.0 * softness, abs(abs(ray.x + 0.1) - 0.55) - 0.07);
    let room: vec3f = mix(ground, ceiling * (0.1 + 0.9 * pillars), smoothstep(-softness, softness, height));
    let metal: vec3f = mix(mix(vec3f(0.9), tint, 0.16), vec3f(1.0), edge(surface, 3.0));
    return vec4f(metal * (room + 3.0 * lamps(surface)) * surface.openness, 1.0);
}

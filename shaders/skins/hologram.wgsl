// A projection: see-through, drawn in climbing scan lines, with a rainbow where the light strikes.
fn skin(surface: Surface) -> vec4f {
    let level: f32 = dot(surface.round, vec3f(0.0, 0.94, 0.34)) * (1.0 + surface.height);
    let line: f32 = min(130.0, 0.55 * shorter_side()) * level - 400.0 * look.phase;
    let scan: f32 = 0.5 + 0.5 * sin(line) * exp(-0.25 * fwidth(line));
    let sweep: f32 = pow(max(0.5 + 0.5 * sin(2.5 * level - 120.0 * look.phase), 1e-4), 40.0);
    let lit: f32 = wrapped(surface.normal, look.key, 0.2);
    let angle: f32 = 5.0 * dot(surface.normal, look.key) + 5.0 * dot(surface.round.xy, vec2f(0.8, -0.6));
    let waves: vec3f = 0.5 + 0.5 * cos(angle - TAU / 3.0 * vec3f(0.0, 1.0, 2.0));
    let rainbow: vec3f = waves * waves;
    let rim: f32 = edge(surface, 2.2);
    let light: vec3f = mix(color(0), rainbow, 0.92 * smoothstep(0.15, 0.8, lit)) * (1.2 + 2.0 * rim) + 0.3 * sweep + 0.4 * rim;
    return vec4f(light, 0.08 + scan * scan * (0.25 + 0.75 * lit) + 1.2 * rim + 0.25 * sweep);
}

// Metal brushed around the poles. The grooves stretch each lamp into a streak across them.
fn streak(surface: Surface, groove: vec3f, light: vec3f) -> f32 {
    let halfway: vec3f = normalize(light + surface.view);
    let along: f32 = dot(halfway, groove);
    let across: f32 = dot(halfway, cross(surface.normal, groove));
    return exp(-along * along * (6.0 + 0.9 * stage.shininess) - across * across * 2.6) * wrapped(surface.normal, light, 0.7);
}

fn skin(surface: Surface) -> vec4f {
    let groove: vec3f = normalize(cross(surface.pole, surface.normal) + 1e-5);
    let line: f32 = 420.0 * latitude(surface.direction) + 2.0 * swell(2.0 * surface.direction);
    let rates: vec3f = vec3f(0.23, 0.61, 1.37);
    // Grooves finer than a pixel fade out, where they would shimmer.
    let visible: vec3f = exp(-0.5 * rates * fwidth(line));
    let brushed: f32 = 1.0 + 0.15 * dot(visible, sin(rates * line + 2.0 * sin(rates.yzx * line * 0.37)));
    let tint: vec3f = mix(color(0), vec3f(peak(color(0))), 0.07);
    let key: f32 = streak(surface, groove, KEY);
    let room: f32 = 0.03 + 0.2 * smoothstep(-0.4, 0.9, mirrored(surface).y) + 0.7 * edge(surface, 3.0);
    let light: f32 = room + 1.5 * key + 0.6 * streak(surface, groove, FILL);
    return vec4f((tint * light + 0.55 * key * key * key) * brushed * surface.openness, 1.0);
}

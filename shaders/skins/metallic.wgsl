// Metal brushed around the poles. The grooves stretch each lamp into a streak across them.
fn streak(surface: Surface, groove: vec3f, light: vec3f) -> f32 {
    let halfway: vec3f = normalize(light + surface.view);
    let along: f32 = dot(halfway, groove);
    let across: f32 = dot(halfway, cross(surface.normal, groove));
    let spread: f32 = along * along * (4.0 + 0.3 * look.shininess) + across * across * 3.0;
    return exp(-spread) * wrapped(surface.normal, light, 0.7);
}

fn skin(surface: Surface) -> vec4f {
    let groove: vec3f = normalize(cross(surface.pole, surface.normal) + 1e-5);
    let line: f32 = 640.0 * latitude(surface.direction) + 3.0 * swell(2.0 * surface.direction);
    let rates: vec3f = vec3f(0.23, 0.61, 1.37);
    // Grooves finer than a pixel fade out, where they would shimmer.
    let visible: vec3f = exp(-0.5 * rates * fwidth(line));
    let brushed: f32 = 1.0 + 0.11 * dot(visible, sin(rates * line + 2.0 * sin(rates.yzx * line * 0.37)));
    let tint: vec3f = mix(color(0), vec3f(peak(color(0))), 0.05);
    let key: f32 = streak(surface, groove, look.key);
    let ray: vec3f = mirrored(surface);
    let room: f32 = 0.035 + 0.5 * smoothstep(-0.1, 0.9, ray.y) + 0.22 * smoothstep(0.5, 1.0, -ray.y);
    let light: f32 = room + 0.9 * edge(surface, 3.0) + 2.4 * key + 0.7 * streak(surface, groove, FILL);
    // Dim light has bounced twice, and is tinted twice.
    let reflected: vec3f = mix(tint * sqrt(tint), tint, min(light, 1.0)) * light;
    return vec4f((reflected + 0.8 * key * key * key) * brushed * surface.openness, 1.0);
}

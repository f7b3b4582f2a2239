// A pen drawing on tinted paper: inked edges and folds, a wash, and hatching in the shadow.
fn skin(surface: Surface) -> vec4f {
    let light: f32 = tone(surface);
    let paper: vec3f = mix(color(0), vec3f(0.95, 0.92, 0.85), mix(0.35, 0.8, smoothstep(0.45, 0.85, light)));
    let nib: f32 = 0.009 + 0.008 * (1.0 - light);
    let outline: f32 = crisp(nib * (1.0 - smoothstep(0.25, 0.6, surface.facing)) - min(from_outline(surface), 0.05));
    let stroke: f32 = abs(fract(60.0 * dot(surface.on_frame, vec2f(0.8, 0.6)) + 14.0 * surface.height) - 0.5);
    let weight: f32 = 0.55 * (0.56 - light);
    let hatching: f32 = clamp(0.5 + (weight - stroke) * shorter_side() / 60.0, 0.0, 1.0) * smoothstep(0.0, 0.03, weight);
    return vec4f(mix(paper, 0.004 + 0.05 * color(0), max(outline, hatching)), 1.0);
}

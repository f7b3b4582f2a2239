// Three cartoon tones, a hard highlight and a hard rim.
fn skin(surface: Surface) -> vec4f {
    let base: vec3f = color(0);
    let light: f32 = tone(surface);
    let shadow: vec3f = base * vec3f(0.16, 0.14, 0.3) + vec3f(0.004, 0.002, 0.03);
    var paint: vec3f = mix(shadow, base * vec3f(0.48, 0.44, 0.6), crisp(light - 0.42));
    paint = mix(paint, base + 0.03, crisp(light - 0.7));
    let rim: f32 = crisp(edge(surface, 1.0) * (0.35 + 0.65 * dot(surface.normal, -KEY)) - 0.44);
    paint = mix(paint, 0.3 + 0.7 * base, rim);
    let spot: f32 = crisp(dot(mirrored(surface), KEY) - pow(0.12, 1.0 / stage.shininess));
    return vec4f(mix(paint, vec3f(1.6), spot), 1.0);
}

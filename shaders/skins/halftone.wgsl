// Dots of the second colour, printed on the first. They grow in shadow.
fn skin(surface: Surface) -> vec4f {
    // Only a thumbnail has too few pixels for them all.
    let dots: f32 = min(52.0, shorter_side() / 4.5);
    let screen: vec2f = dots * (mat2x2f(0.866, 0.5, -0.5, 0.866) * surface.on_frame);
    let shade: f32 = 1.0 - smoothstep(0.12, 0.98, tone(surface)) * surface.openness;
    let radius: f32 = 0.72 * pow(max(shade, 1e-4), 0.7) - 0.04;
    let ink: f32 = clamp(0.5 + (radius - length(fract(screen) - 0.5)) * shorter_side() / dots, 0.0, 1.0);
    return vec4f(mix(color(0) + 0.04, 0.55 * color(1), ink), 1.0);
}

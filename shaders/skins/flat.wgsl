// Two flat tones.
fn skin(surface: Surface) -> vec4f {
    return vec4f(color(0) * mix(0.34, 1.0, crisp(tone(surface) - 0.66)), 1.0);
}

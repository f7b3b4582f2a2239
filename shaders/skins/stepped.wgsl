// Four levels of light, from the second colour in shadow to the first in the light.
fn skin(surface: Surface) -> vec4f {
    let light: f32 = tone(surface);
    let level: f32 = (crisp(light - 0.42) + crisp(light - 0.67) + crisp(light - 0.87)) / 3.0;
    return vec4f(blend(vec3f(level, 1.0 - level, 0.0)) * (0.3 + 0.7 * level), 1.0);
}

// A colour wheel around the poles.
fn skin(surface: Surface) -> vec4f {
    let around: vec2f = surface.direction.xy / max(length(surface.direction.xy), 0.02);
    let cosines: vec3f = around * mat3x2f(1.0, 0.0, -0.5, 0.8660254, -0.5, -0.8660254);
    return satin(surface, blend((0.5 + 0.5 * cosines) / 1.5));
}

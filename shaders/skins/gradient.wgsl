// Three stops, from the bottom to the top.
fn skin(surface: Surface) -> vec4f {
    let albedo: vec3f = ramp(0.5 + 0.56 * surface.direction.z * (1.0 + surface.height));
    return vec4f(0.8 * diffuse(surface, albedo) + 0.16 * albedo + 0.5 * highlights(surface), 1.0);
}

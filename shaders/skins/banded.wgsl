// A belt at the equator that eases into two caps.
fn skin(surface: Surface) -> vec4f {
    let height: f32 = surface.direction.z;
    let north: f32 = smoothstep(0.14, 0.46, height);
    let south: f32 = smoothstep(0.14, 0.46, -height);
    let piping: f32 = 1.0 - crisp(abs(abs(height) - 0.13) - 0.006);
    let albedo: vec3f = blend(vec3f(1.0 - north - south, south, north));
    return satin(surface, mix(albedo, 0.55 + 0.45 * albedo, 0.6 * piping));
}

// Clouds of two colours, cut by veins of the third, under a polish.
fn skin(surface: Surface) -> vec4f {
    let point: vec3f = surface.direction;
    let clouds: f32 = cloud(2.6 * point + 4.0);
    let fault: f32 = cloud(1.9 * point.zxy + 0.8 * clouds) + 0.35 * point.x;
    let width: f32 = 0.018 + 0.014 * clouds;
    let vein: f32 = max(1.0 - smoothstep(0.0, 2.0 * width, abs(fault)), 0.55 * exp(-70.0 * abs(clouds - 0.2)));
    let stain: f32 = smoothstep(-0.45, 0.5, clouds + 0.5 * exp(-5.0 * abs(fault)) - 0.2);
    let stone: vec3f = blend(vec3f(1.0 - stain, stain, 0.0)) * (0.72 + 0.28 * cos(14.0 * fault));
    let albedo: vec3f = mix(stone, color(2), vein);
    return vec4f(diffuse(surface, albedo) + lamps(surface) * (0.5 + edge(surface, 2.0)), 1.0);
}

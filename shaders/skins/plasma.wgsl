// Molten patches that rise through a dark fluid, and burn brighter with the voice.
fn skin(surface: Surface) -> vec4f {
    let rise: vec3f = vec3f(0.0, 0.0, -100.0 * look.phase);
    let bend: vec3f = 0.55 * sin(3.1 * surface.direction.yzx + vec3f(23.0, 31.0, 17.0) * look.phase);
    let point: vec3f = 5.0 * surface.direction + bend;
    let heat: f32 = dot(sin(point + rise * 0.5), cos(point.yzx + rise.zxy * 0.3)) / 1.4 + surface.height;
    let molten: f32 = smoothstep(-0.08, 0.04, heat);
    let core: f32 = smoothstep(0.25, 1.0, heat);
    let lava: vec3f = blend(vec3f(1.0 - core, 0.0, core)) * (1.0 + core * (0.8 + look.push));
    let fluid: vec3f = 0.4 * diffuse(surface, color(1)) + 0.35 * color(0) * exp(5.0 * min(heat, 0.0));
    let relief: f32 = (0.35 + 0.75 * wrapped(surface.normal, look.key, 0.9)) * surface.openness;
    return vec4f(mix(fluid, lava * relief, molten) + 0.6 * highlights(surface), 1.0);
}

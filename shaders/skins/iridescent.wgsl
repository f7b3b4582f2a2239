// A film whose colour depends on its thickness and on the angle at which light crosses it.
fn skin(surface: Surface) -> vec4f {
    let flow: vec3f = vec3f(0.0, 0.0, 20.0 * stage.phase);
    let swirl: f32 = swell(2.2 * surface.direction + flow + 0.9 * swell(4.0 * surface.direction.yzx));
    let order: f32 = 13.0 * surface.facing + 1.8 * swirl + 5.0 * surface.height;
    let fringe: f32 = 0.5 + 0.5 * cos(3.0 * order);
    let film: vec3f = mix(wheel(order), vec3f(0.9), 0.04 + 0.14 * fringe * fringe);
    let light: f32 = 0.16 + 0.75 * wrapped(surface.normal, KEY, 0.6) + 1.3 * edge(surface, 2.0);
    return vec4f(film * light * surface.openness + lamps(surface) * (0.7 + film), 1.0);
}

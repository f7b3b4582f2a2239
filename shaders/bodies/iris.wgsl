@vertex
fn place(@builtin(vertex_index) corner: u32) -> Point {
    return whole_plane(corner);
}

// Smooth noise with `count` strands round the circle, which change slowly along their length.
// Strands finer than a pixel fade to their mean.
fn strands(turn: f32, along: f32, count: f32, radius: f32) -> f32 {
    let at: vec2f = vec2f(fract(turn) * count, along);
    let cell: vec2f = floor(at);
    let next: f32 = select(cell.x + 1.0, 0.0, cell.x + 1.5 > count);
    let share: vec2f = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let inner: f32 = mix(scatter(cell).x, scatter(vec2f(next, cell.y)).x, share.x);
    let outer: f32 = mix(scatter(cell + vec2f(0.0, 1.0)).x, scatter(vec2f(next, cell.y + 1.0)).x, share.x);
    let visible: f32 = smoothstep(0.6, 1.8, TAU * radius / (count * pixel_size()));
    return mix(0.5, mix(inner, outer, share.y), visible);
}

fn catchlight(at: vec2f, centre: vec2f, half_size: vec2f, lean: f32, softness: f32) -> f32 {
    // The cornea bends the lamp into an arc.
    let flat: vec2f = turned(at - centre, lean);
    let within: vec2f = abs(flat + vec2f(0.0, 1.6 * flat.x * flat.x)) - 0.35 * half_size;
    let distance: f32 = length(max(within, vec2f(0.0))) - 0.65 * min(half_size.x, half_size.y);
    return 1.0 - smoothstep(-softness, softness + pixel_size(), distance);
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let gaze: vec2f = vec2f(dials.gaze_x, dials.gaze_y + 0.6 * dials.rise * (1.0 - look.thinking));
    let size: f32 = 0.7 + 0.035 * look.speaking + 0.1 * look.listening;
    // An iris that looks aside moves, and narrows along that direction.
    let moved: vec2f = point.at - 0.13 * gaze;
    let at: vec2f = moved + 0.09 * gaze * dot(moved, gaze);
    let rim: f32 = length(at) / size;
    // The pupil lies deeper, and so seems to move further.
    let from_pupil: vec2f = at - 0.07 * gaze * (1.0 - min(rim, 1.0));
    let radius: f32 = max(length(from_pupil), 1e-4);
    let unrest: f32 = (1.0 - 0.5 * look.listening) * (0.008 * sin(97.0 * look.phase) + 0.005 * sin(229.0 * look.phase));
    let opening: f32 = size * (0.27 - 0.07 * dials.pinch + unrest + 0.15 * look.listening - 0.05 * look.thinking + 0.27 * dials.dilation * (1.0 - 0.6 * look.listening) * (1.0 - dials.pinch));
    let toward: vec2f = from_pupil / radius;
    let slit: f32 = 0.3 * dials.slit;
    let pupil: f32 = opening / sqrt(1.0 + 0.9 * abs(slit) + 2.0 * slit * (toward.x * toward.x - toward.y * toward.y) + slit * slit);
    // 0 at the pupil and 1 at the rim, so that the tissue bunches as the pupil opens.
    let along: f32 = clamp((radius - pupil) / (size - pupil), 0.0, 1.0);

    let bare_turn: f32 = (atan2(from_pupil.y, from_pupil.x) + dials.twist) / TAU + 0.07 * look.thinking * along * along;
    let sway: f32 = strands(bare_turn, 3.5 * along + 11.0, 37.0, radius) - 0.5;
    let turn: f32 = bare_turn + 0.011 * sway * (0.3 + along);
    let bundles: f32 = strands(turn, 2.2 * along + 23.0, 61.0, radius);
    let fibres: f32 = strands(turn, 2.0 * along + bundles, 230.0, radius);
    let hairs: f32 = strands(turn + 0.002 * bundles, 3.0 * along + 41.0, 620.0, radius);
    let weave: f32 = 0.26 * bundles + 0.44 * fibres + 0.3 * hairs;

    let past_collar: f32 = along - 0.3 - 0.16 * (strands(turn, 0.5, 23.0, 1.0) - 0.5) - (0.1 + 0.45 * dials.frill) * (fibres - 0.5);
    let crypts: f32 = fade_out(0.12, 0.42, bundles) * bump(past_collar - 0.2, 0.14);
    let furrows: f32 = bump(abs(along - 0.76 + 0.06 * sway) - 0.05, 0.012) * bundles;
    let hue: vec3f = ramp(clamp(0.42 * smoothstep(-0.08, 0.12, past_collar) + 0.7 * max(past_collar, 0.0) - 0.5 * (weave - 0.5) + 0.22 * dials.rise, 0.0, 1.0));
    let relief: f32 = (0.05 + 4.2 * weave * weave * weave) * (1.0 - 0.9 * crypts) * (1.0 - 0.5 * furrows);
    let collar: f32 = bump(past_collar, 0.045) * (0.25 + fibres) * (0.6 + 2.6 * look.speaking);
    let ripple: f32 = 0.5 + 0.5 * sin(9.0 * along - 700.0 * look.phase + 14.0 * bundles);
    let shimmer: f32 = dials.dilation * (0.5 + 3.2 * smoothstep(0.55, 0.9, fibres) * ripple);
    // The cornea gathers light on the side away from the lamp.
    let lamp: f32 = 0.95 + 0.45 * dot(at / size, vec2f(0.55, -0.8));
    let shade: f32 = smoothstep(0.0, 0.11, along + 0.05 * (fibres - 0.6)) * (1.0 - 0.97 * smoothstep(0.78, 0.97, rim - 0.1 * (weave - 0.5)));
    let heed: f32 = look.expression * look.listening;
    let tissue: vec3f = (hue + 0.1 * relief * relief) * relief * (1.0 + shimmer - 0.6 * heed) + heed * closing_rings(0.25 + 0.75 * along) * (color(2) + 0.12) * (0.3 + weave) + (color(0) + 0.08) * collar;

    let window: f32 = catchlight(at + 0.1 * gaze, size * vec2f(-0.27, 0.33), size * vec2f(0.2, 0.075), -0.68, 0.005);
    let spark: f32 = catchlight(at + 0.1 * gaze, size * vec2f(0.27, -0.24), size * vec2f(0.024), 0.0, 0.006);
    let gloss: f32 = window * (0.25 + 7.0 * max(at.y / size - 0.22, 0.0)) + 0.4 * spark + 0.03 * bump(rim - 0.84, 0.05) * max(at.y, 0.0);
    let disc: f32 = inside(length(at) - size);
    let edge: vec3f = color(2) * (0.35 * bump(rim - 1.0, 0.008) + 0.04 * bump(rim - 1.0, 0.03));
    return emit(point, (tissue * lamp * shade * (1.0 - inside(radius - pupil)) + gloss) * disc + edge, disc);
}

// The three colours, soft noise to mix them by, and the roll-off of bright light.

fn color(index: i32) -> vec3f {
    return linear_from_srgb(look.colors[index].rgb);
}

// Mixes the three colours, and gives back the brightness and some of the saturation that mixing
// takes, so that blends stay vivid.
fn blend(weights: vec3f) -> vec3f {
    let palette: mat3x3f = mat3x3f(look.colors[0].rgb, look.colors[1].rgb, look.colors[2].rgb);
    let channels: mat3x3f = transpose(palette);
    let top: f32 = dot(weights, max(channels[0], max(channels[1], channels[2])));
    let bottom: f32 = dot(weights, min(channels[0], min(channels[1], channels[2])));
    let mixed: vec3f = palette * weights;
    let below_peak: vec3f = peak(mixed) - mixed;
    let stretch: f32 = min((top - bottom) / max(peak(below_peak), 1e-4), 2.2);
    return linear_from_srgb(top - below_peak * stretch);
}

// From the first colour through the second to the third.
fn ramp(position: f32) -> vec3f {
    let late: f32 = smoothstep(0.45, 1.0, position);
    let early: f32 = 1.0 - smoothstep(0.0, 0.55, position);
    return blend(vec3f(early, 1.0 - early - late, late));
}

// A soft peak of 1 at zero that has fallen to nothing at twice `width`.
fn bump(distance: f32, width: f32) -> f32 {
    let share: f32 = max(0.0, 1.0 - 0.25 * distance * distance / (width * width));
    return share * share * share;
}

// Soft rings of light, 0 … 1, that close on the middle: the sign of listening. `out` is 1 at the edge.
fn closing_rings(out: f32) -> f32 {
    let behind: f32 = fract(2.2 * out * (0.7 + 0.3 * out) + 330.0 * look.phase / TAU);
    let wake: f32 = (1.0 - behind) * (1.0 - behind);
    return wake * wake * smoothstep(0.0, 0.14, behind) * 1.7 * smoothstep(0.03, 0.55, out);
}

// Smooth, −1 … 1, with about one swell for each 3 units. It repeats after five turns.
fn swell(point: vec3f) -> f32 {
    return dot(sin(point), cos(point.yzx * 0.8 + 1.7)) / 1.5;
}

// Four octaves of swells, each turned and bent by the one before.
fn cloud(start: vec3f) -> f32 {
    const TURN: mat3x3f = mat3x3f(0.0, 1.68, 1.26, -1.68, 0.756, -1.008, -1.26, -1.008, 1.344);
    let first: f32 = swell(start);
    let second_point: vec3f = TURN * start + first;
    let second: f32 = swell(second_point);
    let third_point: vec3f = TURN * second_point + second;
    let third: f32 = swell(third_point);
    return 0.53 * first + 0.27 * second + 0.13 * third + 0.07 * swell(TURN * third_point + third);
}

// Leaves light under the knee as it is, and eases the rest toward white.
fn roll_off(light: vec3f) -> vec3f {
    const KNEE: f32 = 0.7;
    let positive: vec3f = max(light, vec3f(0.0));
    let top: f32 = max(peak(positive), KNEE);
    let over: f32 = 1.0 + 0.5 * (top - KNEE) / (1.0 - KNEE);
    let eased: f32 = 1.0 - (1.0 - KNEE) / (over * over);
    let excess: f32 = top - eased;
    return mix(positive * eased / top, vec3f(eased), excess * excess / (excess * excess + 6.0));
}

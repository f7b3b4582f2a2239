// The studio that the skins share. All light is linear.

struct Surface {
    // The unit direction from the centre: in the body's own space, and in the world's.
    direction: vec3f,
    round: vec3f,
    // World space.
    normal: vec3f,
    view: vec3f,
    pole: vec3f,
    // 1 where the surface faces the camera, 0 at its outline.
    facing: f32,
    // The radius less 1.
    height: f32,
    // 1 on a peak, less in a valley.
    openness: f32,
    // From the frame's centre, in units of its shorter side.
    on_frame: vec2f,
}

const KEY: vec3f = vec3f(-0.5494, 0.6493, 0.5259);
const FILL: vec3f = vec3f(0.8018, -0.3508, 0.4837);
const BACK: vec3f = vec3f(0.7035, 0.4523, -0.5482);

fn color(index: i32) -> vec3f {
    return linear_from_srgb(stage.colors[index].rgb);
}

// Mixes the three colours, and gives back the brightness and some of the saturation that mixing
// takes, so that blends stay vivid.
fn blend(weights: vec3f) -> vec3f {
    let palette: mat3x3f = mat3x3f(stage.colors[0].rgb, stage.colors[1].rgb, stage.colors[2].rgb);
    let channels: mat3x3f = transpose(palette);
    let top: f32 = dot(weights, max(channels[0], max(channels[1], channels[2])));
    let bottom: f32 = dot(weights, min(channels[0], min(channels[1], channels[2])));
    let mixed: vec3f = palette * weights;
    let below_peak: vec3f = peak(mixed) - mixed;
    let stretch: f32 = min((top - bottom) / max(peak(below_peak), 1e-4), 2.2);
    return linear_from_srgb(top - below_peak * stretch);
}

// Smooth, −1 … 1, with about one swell for each 3 units.
fn swell(point: vec3f) -> f32 {
    return dot(sin(point), cos(point.yzx * 0.83 + 1.7)) / 1.5;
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

fn longitude(direction: vec3f) -> f32 {
    return atan2(direction.y, direction.x + 1e-9);
}

fn latitude(direction: vec3f) -> f32 {
    return asin(clamp(direction.z, -1.0, 1.0));
}

// One figure for the light on a point, 0 … 1, for skins that draw it in their own way.
fn tone(surface: Surface) -> f32 {
    return clamp(0.5 + 0.5 * dot(surface.normal, KEY) + 0.35 * surface.height, 0.0, 1.0);
}

// How far the nearest outline is, in units of the frame's shorter side at scale 1.
fn from_outline(surface: Surface) -> f32 {
    let squared: f32 = surface.facing * surface.facing;
    let per_pixel: f32 = max(length(vec2f(dpdx(squared), dpdy(squared))), 1e-6);
    return squared / (per_pixel * shorter_side() * stage.scale);
}

// The three colours around a circle.
fn wheel(angle: f32) -> vec3f {
    let weights: vec3f = 0.5 + 0.5 * cos(angle - TAU / 3.0 * vec3f(0.0, 1.0, 2.0));
    let sharp: vec3f = weights * weights * weights;
    return blend(sharp / (sharp.x + sharp.y + sharp.z));
}

// From the first colour through the second to the third.
fn ramp(position: f32) -> vec3f {
    let late: f32 = smoothstep(0.45, 1.0, position);
    let early: f32 = 1.0 - smoothstep(0.0, 0.55, position);
    return blend(vec3f(early, 1.0 - early - late, late));
}

// A step at zero, one pixel wide.
fn crisp(value: f32) -> f32 {
    return clamp(0.5 + value / max(fwidth(value), 1e-6), 0.0, 1.0);
}

// Light that reaches `wrap` past the terminator, and fades there without an edge.
fn wrapped(normal: vec3f, light: vec3f, wrap: f32) -> f32 {
    let lit: f32 = clamp((dot(normal, light) + wrap) / (1.0 + wrap), 0.0, 1.0);
    return lit * lit * (1.6 - 0.6 * lit);
}

fn edge(surface: Surface, power: f32) -> f32 {
    return pow(max(1.0 - surface.facing, 1e-4), power);
}

fn mirrored(surface: Surface) -> vec3f {
    return reflect(-surface.view, surface.normal);
}

fn phong(surface: Surface, light: vec3f, shininess: f32) -> f32 {
    let strength: f32 = min(1.0, 0.12 + shininess / 60.0);
    // The shape of cosine to the power of shininess, at half the cost.
    return strength * exp2(1.4427 * (shininess + 1.0) * (dot(mirrored(surface), light) - 1.0));
}

// Key, fill and rim on a coloured surface. Shadows take the colour twice, as bounced light does.
fn diffuse(surface: Surface, albedo: vec3f) -> vec3f {
    let key: vec3f = vec3f(1.2, 1.14, 1.08) * wrapped(surface.normal, KEY, 0.35);
    let fill: vec3f = vec3f(0.16, 0.19, 0.27) * wrapped(surface.normal, FILL, 0.4);
    let bounced: vec3f = 0.07 + 0.11 * albedo / max(peak(albedo), 1e-3);
    let away: f32 = 1.0 - surface.facing;
    let rim: f32 = away * away * sqrt(away) * (0.25 + 1.7 * wrapped(surface.normal, BACK, 0.7));
    return (albedo * (key + fill + bounced) + (albedo + 0.06) * rim) * surface.openness;
}

fn highlights(surface: Surface) -> vec3f {
    let key: f32 = phong(surface, KEY, stage.shininess);
    return vec3f(1.5 * key * surface.openness);
}

fn satin(surface: Surface, albedo: vec3f) -> vec4f {
    return vec4f(diffuse(surface, albedo) + highlights(surface), 1.0);
}

// A rectangular lamp seen along `ray`, of this half size and edge softness in tangent units.
fn softbox(ray: vec3f, toward: vec3f, size: vec2f, softness: f32) -> f32 {
    let right: vec3f = normalize(cross(vec3f(0.0, 1.0, 0.0), toward));
    let along: f32 = dot(ray, toward);
    let at: vec2f = vec2f(dot(ray, right), dot(ray, cross(toward, right))) / max(along, 0.02);
    let outside: f32 = length(max(abs(at) - 0.7 * size, vec2f(0.0))) - 0.3 * min(size.x, size.y);
    return (1.0 - smoothstep(-softness, softness, outside)) * smoothstep(0.0, 0.1, along);
}

// The lamps in a polished surface. Shininess sharpens them.
fn lamps(surface: Surface) -> vec3f {
    let ray: vec3f = mirrored(surface);
    let softness: f32 = 0.01 + 2.5 / (stage.shininess + 3.0) + 0.7 * length(fwidth(ray));
    return vec3f(1.0, 0.97, 0.92) * softbox(ray, KEY, vec2f(0.45, 0.3), softness) * (0.5 + 0.7 * ray.y)
        + vec3f(0.3, 0.37, 0.5) * softbox(ray, FILL, vec2f(0.09, 0.65), softness)
        + vec3f(0.2, 0.23, 0.3) * softbox(ray, BACK, vec2f(0.1, 0.6), 2.0 * softness) * smoothstep(0.0, 0.4, surface.facing);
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

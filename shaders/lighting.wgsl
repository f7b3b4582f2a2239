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

const FILL: vec3f = vec3f(0.8018, -0.3508, 0.4837);
const BACK: vec3f = vec3f(0.7035, 0.4523, -0.5482);

fn longitude(direction: vec3f) -> f32 {
    return atan2(direction.y, direction.x + 1e-9);
}

fn latitude(direction: vec3f) -> f32 {
    return asin(clamp(direction.z, -1.0, 1.0));
}

// One figure for the light on a point, 0 … 1, for skins that draw it in their own way.
fn tone(surface: Surface) -> f32 {
    return clamp(0.5 + 0.5 * dot(surface.normal, look.key) + 0.35 * surface.height, 0.0, 1.0);
}

// How far the nearest outline is, in units of the frame's shorter side at scale 1.
fn from_outline(surface: Surface) -> f32 {
    let squared: f32 = surface.facing * surface.facing;
    let per_pixel: f32 = max(length(vec2f(dpdx(squared), dpdy(squared))), 1e-6);
    return squared / (per_pixel * shorter_side() * look.scale);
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
    let key: vec3f = vec3f(1.2, 1.14, 1.08) * wrapped(surface.normal, look.key, 0.35);
    let fill: vec3f = vec3f(0.16, 0.19, 0.27) * wrapped(surface.normal, FILL, 0.4);
    let bounced: vec3f = 0.07 + 0.11 * albedo / max(peak(albedo), 1e-3);
    let away: f32 = 1.0 - surface.facing;
    let rim: f32 = away * away * sqrt(away) * (0.25 + 1.7 * wrapped(surface.normal, BACK, 0.7));
    return (albedo * (key + fill + bounced) + (albedo + 0.06) * rim) * surface.openness;
}

fn highlights(surface: Surface) -> vec3f {
    let key: f32 = phong(surface, look.key, look.shininess);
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
    let softness: f32 = 0.01 + 2.5 / (look.shininess + 3.0) + 0.7 * length(fwidth(ray));
    return vec3f(1.0, 0.97, 0.92) * softbox(ray, look.key, vec2f(0.45, 0.3), softness) * (0.5 + 0.7 * ray.y)
        + vec3f(0.3, 0.37, 0.5) * softbox(ray, FILL, vec2f(0.09, 0.65), softness)
        + vec3f(0.2, 0.23, 0.3) * softbox(ray, BACK, vec2f(0.1, 0.6), 2.0 * softness) * smoothstep(0.0, 0.4, surface.facing);
}

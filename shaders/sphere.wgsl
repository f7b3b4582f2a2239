// Draws the sphere with one skin, which supplies `fn skin(surface: Surface) -> vec4f`: linear
// light, which may exceed 1, and straight alpha. The body's poles lie on its z axis.

struct Varyings {
    @builtin(position) @invariant pixel: vec4f,
    // Turned, but not yet stretched or lifted, so that a skin stretches with the body.
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Longitude and latitude, 0 … 1, and the share of the pixel that is covered.
    @location(2) grid: vec3f,
}

fn rotation() -> mat3x3f {
    let matrix: mat4x4f = look.world_from_body;
    return mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
}

fn posed(position: vec3f) -> vec3f {
    return (position * look.stretch + vec3f(0.0, look.lift, 0.0)) * look.scale;
}

fn project(position: vec3f, normal: vec3f, grid: vec2f) -> Varyings {
    let turned: vec3f = rotation() * position;
    let pixel: vec4f = look.clip_from_world * vec4f(posed(turned), 1.0);
    return Varyings(pixel, turned, rotation() * normal / look.stretch, vec3f(grid, 1.0));
}

@vertex
fn place(
    @builtin(vertex_index) slot: u32,
    @location(0) x: f32,
    @location(1) y: f32,
    @location(2) z: f32,
    @location(3) normal_x: f32,
    @location(4) normal_y: f32,
    @location(5) normal_z: f32,
) -> Varyings {
    let cell: vec2f = vec2f(f32(slot % look.grid.x) - 1.0, f32(slot / look.grid.x));
    return project(vec3f(x, y, z), vec3f(normal_x, normal_y, normal_z), cell / f32(look.grid.y));
}

// Four corners for each edge of an outline: two on it, and two a pixel outside it.
@vertex
fn place_fringe(
    @builtin(vertex_index) corner: u32,
    @location(0) start: vec4f,
    @location(1) start_normal: vec4f,
    @location(2) end: vec4f,
    @location(3) end_normal: vec4f,
) -> Varyings {
    let first: Varyings = project(start.xyz, start_normal.xyz, vec2f(start.w, start_normal.w));
    let second: Varyings = project(end.xyz, end_normal.xyz, vec2f(end.w, end_normal.w));
    let along: vec2f = (second.pixel.xy / second.pixel.w - first.pixel.xy / first.pixel.w) * look.layer_size;
    let outward: vec2f = vec2f(along.y, -along.x) / max(length(along), 1e-6);
    var out: Varyings = first;
    if corner >= 2u {
        out = second;
    }
    let outside: f32 = f32(corner & 1u);
    out.pixel += vec4f(outward * 2.6 * outside * out.pixel.w / look.layer_size, 0.0, 0.0);
    out.grid.z = 1.0 - outside;
    return out;
}

// How much of a pixel the net's lines cover. Their width follows the frame, not the pixel.
fn net(grid: vec2f) -> f32 {
    let cell: vec2f = grid * vec2f(18.0, 11.0) * clamp(floor(shorter_side() / 64.0), 1.0, 4.0);
    let per_pixel: vec2f = max(fwidth(cell), vec2f(1e-5));
    let distance: vec2f = abs(fract(cell + 0.5) - 0.5) / per_pixel;
    let half_width: f32 = max(0.3, shorter_side() * look.scale / 950.0);
    let line: vec2f = clamp(half_width + 0.5 - distance, vec2f(0.0), vec2f(2.0 * half_width));
    return min(1.0, max(line.x, line.y));
}

// The light that tells the state, over any skin. A listener dims, and its rim ripples with light. A
// thinker dims, and three arms wheel round it. A speaker glows from within.
fn with_state(surface: Surface, bare: vec4f) -> vec4f {
    let quiet: f32 = look.expression * (look.listening + look.thinking);
    // Brighter in the middle and darker at the edge, which moves, and so would flash.
    let heart: f32 = 0.8 * surface.facing * surface.facing * surface.facing - 0.42;
    var lit: vec4f = vec4f(bare.rgb * (1.0 + heart * look.expression * look.speaking), bare.a);
    if quiet > 0.0 {
        let at: vec2f = surface.round.xy;
        let out: f32 = max(length(at), 1e-4);
        let thrice: vec2f = at * (4.0 * at * at / (out * out) - 3.0) / out * vec2f(1.0, -1.0);
        // It keeps step with the lobes of the outline.
        let angle: f32 = 6.0 * (1.0 - out) - 400.0 * look.phase;
        let arms: f32 = bump(1.0 - dot(thrice, vec2f(cos(angle), sin(angle))), 0.42) * out * out;
        // Rings that reached the middle would make an eyeball.
        let rim: f32 = smoothstep(0.5, 1.05, out);
        let heed: f32 = rim * rim * (0.8 + 0.6 * rim * closing_rings(out));
        let shine: vec2f = look.expression * vec2f(look.listening * heed, look.thinking * arms);
        let light: vec3f = 0.45 * shine.x * (color(2) + 0.12) + 0.7 * shine.y * (color(0) + 0.1);
        let both: f32 = shine.x + shine.y;
        lit = vec4f(lit.rgb * (1.0 - 0.5 * quiet + 0.6 * both) + light, max(lit.a, 0.7 * both));
    }
    return lit;
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let radius: f32 = length(in.position);
    var surface: Surface;
    surface.round = in.position / radius;
    surface.direction = surface.round * rotation();
    surface.normal = normalize(in.normal);
    surface.view = normalize(vec3f(0.0, 0.0, look.eye_distance) - posed(in.position));
    surface.facing = clamp(dot(surface.normal, surface.view), 0.0, 1.0);
    surface.height = radius - 1.0;
    surface.openness = 0.3 + 0.7 * smoothstep(-0.24, 0.07, surface.height);
    surface.pole = rotation()[2];
    surface.on_frame = (in.pixel.xy - 0.5 * look.layer_size) / shorter_side();

    var color: vec4f = with_state(surface, skin(surface));
    let line: f32 = net(in.grid.xy);
    let wired: vec4f = vec4f(color.rgb * mix(0.5, 2.6, line), mix(0.14 * color.a, 1.0, line));
    color = mix(color, wired, look.wireframe);
    let alpha: f32 = clamp(color.a, 0.0, 1.0) * in.grid.z * look.sphere_share;
    return vec4f((srgb_from_linear(roll_off(color.rgb)) + dither(in.pixel.xy)) * alpha, alpha);
}

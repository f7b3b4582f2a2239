// Lengths are in Schwarzschild radii. Light is bent by closed formulas, so no ray is marched.
const FRAME_RADIUS: f32 = 9.9;
// Light that passes closer than this is captured.
const SHADOW: f32 = 2.598;
const INNER_EDGE: f32 = 2.35;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Point {
    return whole_plane(corner);
}

// The disk's light and density at a radius, in a direction within its plane.
fn disk(radius: f32, around: vec2f) -> vec4f {
    let outer_edge: f32 = 8.3 + 0.9 * look.speaking - 1.7 * look.listening + 0.4 * dials.heat - 3.0 * dials.gather * (1.0 - look.listening);
    let outward: f32 = clamp((radius - INNER_EDGE) / (outer_edge - INNER_EDGE), 0.0, 1.0);
    let depth: f32 = log(max(radius, 1.0));
    // Two sheets of streaks slide over each other, the inner one faster.
    let slow: vec2f = turned(around, 2.2 * depth - 2.0 * dials.flow);
    let fast: vec2f = turned(around, 3.5 * depth - 5.0 * dials.flow);
    let broad: f32 = swell(vec3f(2.3 * slow, 11.0 * depth + dials.inflow));
    let streaks: f32 = swell(vec3f(3.1 * fast + 0.5 * broad, 37.0 * depth + 1.8 * broad + 2.0 * dials.inflow));
    let threads: f32 = swell(vec3f(6.0 * slow.yx, 90.0 * depth + 3.0 * streaks + 3.0 * dials.inflow));
    let arms: f32 = look.thinking * 0.5 * (fast.x * fast.x - fast.y * fast.y);
    let ripples: f32 = look.listening * 0.75 * sin(15.0 * depth + dials.inflow);
    let texture: f32 = max(0.2, 0.8 + 0.32 * broad + 0.3 * streaks + 0.17 * threads + arms + ripples);

    let presence: f32 = smoothstep(0.0, 0.07, outward) * (1.0 - smoothstep(0.35 + 0.15 * broad, 1.0, outward));
    // The side that comes toward us is brighter.
    let beaming: f32 = 1.0 - 0.42 * around.x;
    let fade: f32 = (1.0 - outward) * (1.0 - outward);
    let energy: f32 = (0.16 + 2.3 * fade * fade) * texture * texture * beaming * beaming;
    let glints: f32 = dials.sparkle * (0.6 + 4.0 * fade) * smoothstep(0.6, 1.0, threads * sin(44.0 * fast.x + 31.0 * fast.y + 9.0 * broad));
    let hue: vec3f = ramp(clamp(1.25 * outward - 0.1 - 0.12 * streaks + 0.25 * look.listening, 0.0, 1.0));
    let power: f32 = 0.8 + 0.35 * look.speaking + 1.9 * dials.heat;
    return vec4f((hue + 0.025 * energy) * energy * power + glints * (hue + 0.4), min(1.0, 0.75 + 0.3 * texture)) * presence;
}

// They are seen where the hole has bent their light to.
fn stars(at: vec2f, miss: f32) -> vec3f {
    let sky: vec2f = turned(at * (1.0 - 15.0 / (miss * miss)), look.phase) * 1.25;
    let cell: vec2f = floor(sky);
    let lot: vec2f = scatter(cell);
    let size: f32 = max(0.016 + 0.025 * lot.x * lot.y, 0.75 * FRAME_RADIUS * pixel_size());
    let star: f32 = bump(length(sky - cell - 0.15 - 0.7 * lot), size) * (0.0006 / (size * size));
    let twinkle: f32 = 0.65 + 0.35 * sin(40.0 * lot.x + look.phase * floor(80.0 + 200.0 * lot.y));
    return mix(color(2), vec3f(1.0), 0.6) * star * twinkle * 3.0 * pow(fract(17.0 * lot.x), 6.0) * smoothstep(3.2, 4.6, miss);
}

// A thin beam from the upper pole when the pitch is high, and from the lower when it is low.
fn jet(at: vec2f) -> vec3f {
    let out: f32 = at.y * sign(dials.jet) - SHADOW;
    let left: f32 = clamp(1.0 - out / (7.5 * abs(dials.jet) + 1e-3), 0.0, 1.0) * step(0.0, out);
    let width: f32 = 0.07 + 0.035 * max(out, 0.0);
    let beam: f32 = 2.5 * bump(at.x, width) + 0.3 * bump(at.x, 3.0 * width);
    return (color(2) + 0.2) * beam * left * left * min(1.0, 4.0 * abs(dials.jet));
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let at: vec2f = turned(point.at, -0.2 - 0.02 * sin(19.0 * look.phase)) * FRAME_RADIUS;
    let miss: f32 = max(length(at), 1e-3);
    let side: vec2f = at / miss;
    let tilt: f32 = 0.17 + 0.015 * sin(31.0 * look.phase) + 0.2 * look.thinking + 0.08 * look.listening + 0.2 * dials.gape;

    // The cosine and sine of the angle, from the line of sight, at which the ray meets the disk.
    let meets: vec2f = normalize(vec2f(-side.y * cos(tilt), sin(tilt)));
    let around: vec2f = vec2f(meets.y * side.x, meets.x * cos(tilt) - meets.y * side.y * sin(tilt));
    // Beloborodov's approximation gives the radius there.
    let bent: f32 = 0.5 * (1.0 - meets.x) / (1.0 + meets.x);
    let straight: f32 = miss / meets.y;
    let radius: f32 = straight * straight / (sqrt(bent * bent + straight * straight) + bent);
    // The far side is drawn closer in than it would be, so that its arch hugs the shadow.
    let near: vec4f = disk(radius * (1.0 + 0.2 * smoothstep(0.2, 1.0, -meets.x)), around);

    // Half a turn later it may meet the disk again, which shows the underside as an arc below.
    let excess: f32 = max(miss - SHADOW, 1e-4);
    let far_radius: f32 = 2.25 + excess * (1.3 + 0.9 * excess) / (0.3 + 0.7 * max(-side.y, 0.0));
    let far: vec4f = disk(far_radius, side * vec2f(1.0, -1.0)) * 0.6 * fade_out(-0.1, 0.25, side.y);

    let escapes: f32 = 1.0 - inside((miss - SHADOW) / FRAME_RADIUS);
    let ring_light: f32 = 1.4 + 1.2 * look.speaking + 1.5 * dials.pulse + 3.5 * dials.heat;
    let ring: f32 = stroke((miss - SHADOW - 0.02) / FRAME_RADIUS, 0.0016 + 0.001 * dials.pulse + 0.003 * dials.heat);
    let haze: f32 = 0.12 * (1.0 + 2.0 * dials.heat) * bump(excess, 0.2);
    let behind: vec3f = (stars(at, miss) * (1.0 - far.a) + far.rgb + color(1) * haze) * escapes
        + (color(0) + 0.35) * ring * ring_light * (1.0 - 0.4 * side.x);
    let cover: f32 = max(max(1.0 - escapes, far.a * far.a), near.a * near.a);
    let within: f32 = 1.0 - smoothstep(0.86, 0.955, length(point.at));
    return emit(point, (near.rgb + behind * (1.0 - near.a) + jet(at)) * within * within, cover * within);
}

const BARS_START: f32 = 0.385;
const BLOCK: f32 = 0.03;
const BLOCKS: f32 = 11.0;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Point {
    return whole_plane(corner);
}

// `count` dashes round a circle, each filling this share of its place. `turn` runs 0 … 1.
fn dashes(turn: f32, count: f32, share: f32, radius: f32) -> f32 {
    let pitch: f32 = TAU * radius / count;
    return stroke((fract(turn * count) - 0.5) * pitch, 0.5 * share * pitch);
}

// Low notes at the top, mirrored down both sides.
fn spectrum(radius: f32, turn: f32) -> vec3f {
    let across: f32 = min(turn, 1.0 - turn) * 2.0;
    let band: u32 = min(u32(across * 64.0), 63u);
    let height: f32 = dials.bands[band / 4u][band % 4u];
    let row: f32 = floor((radius - BARS_START) / BLOCK);
    let block: f32 = dashes(turn, 128.0, 0.62, radius) * stroke(radius - BARS_START - (row + 0.5) * BLOCK, 0.37 * BLOCK);
    let lit: f32 = clamp(1.0 + (BLOCKS - 1.0) * height - row, 0.0, 1.0);
    let hue: vec3f = ramp(1.0 - 1.1 * row / BLOCKS);
    return hue * (0.014 + lit * (0.75 + 0.4 * look.speaking)) * block * f32(row >= 0.0 && row < BLOCKS);
}

// The core's radius in a direction, as a share of its usual one.
fn figure(toward: vec2f) -> f32 {
    // Cosines of multiples of the angle from the top.
    let twice: f32 = 2.0 * toward.y * toward.y - 1.0;
    let four: f32 = 2.0 * twice * twice - 1.0;
    let eight: f32 = 2.0 * four * four - 1.0;
    return 1.0 + dials.girth + dot(dials.waves, vec4f(twice, toward.y * (2.0 * twice - 1.0), four, 2.0 * eight * eight - 1.0));
}

// A needle on each side, level at the speaker's usual pitch, with a lit arc back to that level.
fn gauge(radius: f32, turn: f32) -> vec3f {
    let height: f32 = (0.25 - min(turn, 1.0 - turn)) * TAU * radius;
    let reading: f32 = 0.85 * dials.needle;
    let arc: f32 = stroke(radius - 0.768, 0.013) * stroke(height - 0.5 * reading, 0.5 * abs(reading));
    let needle: f32 = inside(abs(height - reading) - 0.5 * (radius - 0.72)) * inside(radius - 0.8);
    return ((color(0) + 0.03) * 0.8 * arc + (color(0) + 0.7) * needle) * look.expression * look.speaking;
}

fn core(radius: f32, turn: f32, toward: vec2f) -> vec3f {
    let spin: f32 = dials.spin / TAU;
    let size: f32 = 0.085 + 0.035 * look.speaking + 0.012 * dials.pulse + 0.033 * dials.power + 0.003 * sin(170.0 * look.phase);
    let heart: f32 = inside(radius - size * figure(toward)) * (0.9 + 2.2 * look.speaking + 2.0 * bump(radius, 0.5 * size));
    let aura: f32 = bump(radius, 0.16) * (0.3 + 0.9 * dials.power);
    let coils: f32 = stroke(radius - 0.245, 0.03) * dashes(turn + spin, 10.0, 0.8, radius) * (0.55 + 0.45 * dashes(turn + spin, 80.0, 0.6, radius));
    let collar: f32 = stroke(radius - 0.19, 0.003) + stroke(radius - 0.3, 0.0022) * dashes(turn - 2.0 * spin, 3.0, 0.86, radius);
    let studs: f32 = stroke(radius - 0.34, 0.009) * dashes(turn - spin, 48.0, 0.2, radius);
    return (color(2) + 0.3) * heart + color(2) * (aura + coils * (0.3 + 0.5 * look.speaking + 1.1 * dials.power) + collar) + color(1) * 1.4 * studs;
}

fn bezel(radius: f32, turn: f32) -> vec3f {
    let spin: f32 = dials.spin / TAU;
    let scale: f32 = stroke(radius - 0.762, 0.009) * dashes(turn, 180.0, 0.14, radius)
        + stroke(radius - 0.768, 0.015) * dashes(turn + 1.0 / 72.0, 36.0, 0.04, radius);
    let arcs: f32 = stroke(radius - 0.815, 0.009) * dashes(turn + 2.0 * spin, 3.0, 0.42, radius);
    let wire: f32 = stroke(radius - 0.738, 0.0012) + 0.5 * stroke(radius - 0.815, 0.001);
    let clamps: f32 = stroke(radius - 0.855, 0.0035) * dashes(turn - 3.0 * spin, 2.0, 0.3, radius)
        + stroke(radius - 0.88, 0.004) * dashes(turn + spin, 120.0, 0.2, radius) * dashes(turn + spin, 4.0, 0.5, radius);
    return color(2) * 0.65 * (scale + wire) + color(0) * arcs + color(1) * 1.5 * clamps;
}

fn signals(radius: f32, turn: f32) -> vec3f {
    var fired: f32 = 0.0;
    for (var ring: i32 = 0; ring < 3; ring++) {
        let life: f32 = dials.rings[ring];
        fired += stroke(radius - 0.94 + 0.22 * life * life, 0.002 + 0.003 * life) * life * 2.4;
    }
    let behind_sweep: f32 = fract(turn - 40.0 * look.phase * 6.0 / TAU);
    let field: f32 = inside(abs(radius - 0.55) - 0.185);
    let sweep: f32 = field * (0.3 * pow(behind_sweep, 14.0) + 1.4 * stroke((1.0 - behind_sweep) * TAU * radius - 0.003, 0.003));
    let drawn_in: f32 = fract(2.0 * radius + 240.0 * look.phase / TAU);
    let pulses: f32 = stroke((drawn_in - 0.5) / 2.0, 0.0025) * smoothstep(0.3, 0.45, radius) * (1.0 - smoothstep(0.7, 0.92, radius));
    let behind_light: f32 = fract(2.0 * turn - 900.0 * look.phase / TAU);
    let chase: f32 = pow(behind_light, 5.0) * stroke(radius - 0.58, 0.04) * dashes(turn, 128.0, 0.62, radius);
    return (color(2) + 0.25) * fired + look.listening * color(2) * (sweep + pulses) + look.thinking * (color(0) + 0.1) * 2.5 * chase;
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let radius: f32 = max(length(point.at), 1e-4);
    // Clockwise from the top.
    let turn: f32 = fract(atan2(point.at.x, point.at.y) / TAU);
    let light: vec3f = core(radius, turn, point.at / radius) + gauge(radius, turn) + spectrum(radius, turn) + bezel(radius, turn) + signals(radius, turn);
    // Smoked glass keeps the lines legible over a bright video.
    return emit(point, light, 0.72 * inside(radius - 0.835));
}

// Each quad is one point. The first lie in rows across the mask, and the rest trace its features.
const COLUMNS: u32 = 80u;
const ROWS: u32 = 104u;
// The features are drawn as lines of this many points: 28 of them, after the rows.
const LINE: u32 = 80u;

const EYE: vec2f = vec2f(0.235, 0.15);
const EYE_HALF_WIDTH: f32 = 0.115;
const MOUTH_Y: f32 = -0.435;
const MOUTH_HALF_WIDTH: f32 = 0.185;

struct Mote {
    at: vec2f,
    light: vec3f,
    size: f32,
    // How it moves with the expression, and where it lies from there.
    bond: u32,
    offset: vec2f,
}

const FIXED: u32 = 0u;
const ABOVE_MOUTH: u32 = 1u;
const ON_JAW: u32 = 2u;

struct Sprite {
    @builtin(position) pixel: vec4f,
    @location(0) offset: vec2f,
    @location(1) tint: vec3f,
}

fn mound(at: vec2f, centre: vec2f, size: vec2f) -> f32 {
    return bump(length((at - centre) / size), 1.0);
}

fn half_width(y: f32) -> f32 {
    let brow: f32 = max(y - 0.14, 0.0) / 0.7;
    let jaw: f32 = max(0.14 - y, 0.0) / 0.96;
    return 0.565 * sqrt(max(1.0 - pow(brow + 1e-5, 2.6), 0.0)) * pow(max(1.0 - pow(jaw + 1e-5, 2.3), 1e-4), 0.6);
}

// How far the mask stands toward the viewer.
fn depth(point: vec2f) -> f32 {
    let at: vec2f = vec2f(abs(point.x), point.y);
    let across: f32 = at.x / (half_width(at.y) + 0.03);
    let skull: f32 = 0.42 * sqrt(max(1.0 - across * across, 0.0)) * sqrt(max(1.0 - 1.15 * at.y * at.y, 0.0));
    let down_nose: f32 = fade_out(-0.2, 0.24, at.y);
    let nose: f32 = (0.02 + 0.13 * down_nose) * bump(at.x, 0.036 + 0.024 * down_nose) * smoothstep(-0.275, -0.19, at.y) * fade_out(0.18, 0.36, at.y);
    return skull + nose + 0.05 * mound(at, vec2f(0.07, -0.205), vec2f(0.036, 0.038))
        - 0.06 * mound(at, EYE + vec2f(-0.03, 0.01), vec2f(0.13, 0.085))
        + 0.025 * mound(at, vec2f(0.22, 0.3), vec2f(0.17, 0.06))
        + 0.045 * mound(at, vec2f(0.31, -0.1), vec2f(0.14, 0.13))
        + 0.045 * mound(at, vec2f(0.0, MOUTH_Y), vec2f(0.17, 0.09))
        + 0.05 * mound(at, vec2f(0.0, -0.68), vec2f(0.13, 0.08));
}

// The heights of the lower and the upper lid. `along` runs from the inner corner, −1, to the outer.
fn lids(along: f32) -> vec2f {
    let arch: f32 = max(1.0 - along * along, 0.0);
    let awake: f32 = 0.62 + 0.3 * max(look.speaking, look.thinking) + 0.46 * look.listening + 0.16 * dials.brows;
    let corner: f32 = EYE.y + 0.012 * along;
    let lower: f32 = -0.03 * arch * (1.0 + 0.25 * along);
    return corner + vec2f(lower, mix(lower, 0.055 * arch * (1.0 - 0.25 * along), awake * (1.0 - dials.blink)));
}

fn lip_line(x: f32) -> f32 {
    let along: f32 = min(abs(x) / MOUTH_HALF_WIDTH, 1.3);
    return MOUTH_Y + (0.008 + 0.016 * look.speaking + 0.01 * look.listening - 0.016 * look.thinking) * along * along;
}

// Moves a point with the lips, the jaw and the brows. `is_low` says that it belongs to the jaw.
fn express(at: vec2f, is_low: bool) -> vec2f {
    let along: f32 = at.x / MOUTH_HALF_WIDTH;
    let parted: f32 = pow(max(1.0 - along * along, 1e-5), 0.75 + 0.2 * dials.width - 0.2 * look.expression + 0.12 * dials.spread) * bump(at.y - MOUTH_Y, 0.17);
    let jaw: f32 = 0.06 * fade_out(-0.2, 0.06, at.y - MOUTH_Y);
    let drop: f32 = parted * select(-0.022 + 0.03 * min(dials.spread, 0.0), 0.088 - 0.02 * dials.width, is_low);
    let near: f32 = mound(at, vec2f(0.0, MOUTH_Y), vec2f(0.26, 0.16));
    // The lips spread evenly, and the cheeks take up the difference.
    let evenly: f32 = fade_out(0.8, 2.2, length((at - vec2f(0.0, MOUTH_Y)) / vec2f(0.2, 0.13)));
    let pucker: f32 = near * dials.jaw * (0.34 * dials.width - 0.08) + evenly * dials.spread * select(0.47, 0.32, dials.spread > 0.0);
    // Spread lips turn up at the corners, and rounded ones lose their smile.
    let curl: f32 = near * (dials.spread * select(0.03, 0.045, dials.spread > 0.0) * min(along * along, 1.5) + dials.fullness * (at.y - lip_line(at.x)));
    let lift: f32 = 0.045 * look.listening + 0.02 * dials.emphasis + 0.045 * dials.brows + 0.03 * look.thinking * sign(at.x);
    return vec2f(at.x * (1.0 + pucker), at.y + curl - dials.jaw * jaw - dials.mouth * drop + lift * mound(abs(at), vec2f(0.22, 0.34), vec2f(0.22, 0.09)) * step(0.0, at.y));
}

fn skin_mote(index: u32) -> Mote {
    let row: u32 = index / COLUMNS;
    let y: f32 = 0.83 * sin(1.25 * (2.0 * (f32(row) + 0.5) / f32(ROWS) - 1.0)) / sin(1.25) + 0.01;
    let across: f32 = 2.0 * (f32(index % COLUMNS) + 0.25 + 0.5 * f32(row % 2u)) / f32(COLUMNS) - 1.0;
    let width: f32 = half_width(y);
    let at: vec2f = vec2f(width * sin(1.2 * across) / sin(1.2), y);
    let here: f32 = depth(at);
    let normal: vec3f = normalize(vec3f(here - depth(at + vec2f(0.008, 0.0)), here - depth(at + vec2f(0.0, 0.008)), 0.008));
    let key: f32 = max(dot(normal, normalize(vec3f(-0.55, 0.55, 0.62))), 0.0);
    let back: f32 = max(dot(normal, normalize(vec3f(0.95, -0.1, 0.12))), 0.0);
    let light: vec3f = color(2) * (0.006 + 1.5 * pow(key, 7.0)) + color(1) * 0.13 + color(0) * 0.8 * pow(back, 4.0);

    let along_eye: f32 = (abs(at.x) - EYE.x) / EYE_HALF_WIDTH;
    let lid: vec2f = lids(along_eye);
    let in_eye: f32 = f32(abs(along_eye) < 1.0 && at.y > lid.x - 0.012 && at.y < lid.y + 0.012);
    let in_lips: f32 = step(length((at - vec2f(0.0, MOUTH_Y - 0.006)) / vec2f(MOUTH_HALF_WIDTH, 0.058)), 1.0);
    // Points crowd where the mask narrows, and would burn it out.
    let crowding: f32 = smoothstep(0.05, 0.55, width);
    // Toward the crown the mask comes apart, and its points drift off.
    let lot: vec2f = scatter(vec2f(f32(index), 1.0));
    let loose: f32 = smoothstep(0.42, 0.8, y + 0.25 * across * across - 0.08 * lot.y);
    let flight: f32 = fract(lot.y + 45.0 * look.phase / TAU);
    let adrift: vec2f = loose * loose * vec2f(0.06 * (lot.x - 0.5) + 0.1 * at.x * flight, 0.1 * flight - 0.04);
    let survives: f32 = smoothstep(0.0, 0.1, fract(31.0 * lot.x) + 0.1 - 0.97 * loose);
    let thinning: f32 = crowding * survives * mix(1.0, 1.6 * sin(PI * flight), loose);
    return Mote(at, light * (1.0 + 0.9 * dials.flush) * thinning * (1.0 - in_eye) * (1.0 - in_lips), 0.0075, select(ABOVE_MOUTH, ON_JAW, at.y < lip_line(at.x)), adrift);
}

fn lip_mote(line: u32, along: f32) -> Mote {
    let is_low: bool = line >= 4u;
    let outward: f32 = select(f32(line) / 3.0, f32(line - 4u) / 4.0, is_low);
    let arch: f32 = 1.0 - along * along;
    let bow: f32 = 0.05 * arch - 0.013 * bump(along, 0.13);
    let x: f32 = along * MOUTH_HALF_WIDTH;
    let at: vec2f = vec2f(x, lip_line(x) + (0.1 + 0.9 * outward) * select(bow, -0.066 * pow(arch + 1e-5, 0.8), is_low));
    let glow: f32 = (0.3 + 0.45 * look.speaking + 0.5 * dials.jaw + 0.5 * dials.flush) * (1.0 + 0.45 * min(dials.spread, 0.0) + 0.8 * min(dials.fullness, 0.0)) * (0.25 + 0.75 * arch) * select(0.55, 1.3, line % 4u == 0u);
    return Mote(at, (color(0) + 0.04) * glow, 0.006, select(ABOVE_MOUTH, ON_JAW, is_low), vec2f());
}

// Two rows of eight teeth, each tooth four points wide and five deep. The lips hide the rest.
fn tooth_mote(index: u32) -> Mote {
    let is_low: bool = index >= 2u * LINE;
    let column: u32 = index % 32u;
    let along: f32 = (f32(column / 4u) + 0.2 + 0.2 * f32(column % 4u)) / 4.0 - 1.0;
    let x: f32 = 0.78 * MOUTH_HALF_WIDTH * along;
    // Near enough to the gap that `express` leaves between the lips.
    let gap: f32 = 0.11 * dials.mouth * (1.0 - 0.44 * along * along);
    let from_lip: f32 = 0.004 + 0.0055 * f32(index / 32u % 5u);
    let room: f32 = gap * (1.0 - 0.5 * dials.lower_teeth) - from_lip;
    let shown: f32 = select(dials.upper_teeth, dials.lower_teeth, is_low) * smoothstep(0.0, 0.006, room);
    let offset: vec2f = vec2f(0.0, select(-from_lip, from_lip, is_low));
    return Mote(vec2f(x, lip_line(x)), (0.25 * color(2) + 0.75) * 0.22 * shown * shown * (1.0 - 0.75 * along * along), 0.006, select(ABOVE_MOUTH, ON_JAW, is_low), offset);
}

fn eye_mote(line: u32, place: f32) -> Mote {
    let side: f32 = select(-1.0, 1.0, place > 0.0);
    let along: f32 = 2.0 * abs(place) - 1.0;
    let x: f32 = side * (EYE.x + along * EYE_HALF_WIDTH);
    let lid: vec2f = lids(along);
    let pale: vec3f = color(2) + 0.25;
    if line < 3u {
        let lash: f32 = f32(line / 2u) * 0.006 * (1.0 + along);
        return Mote(vec2f(x, select(lid.y + lash, lid.x, line == 0u)), pale * select(0.6, 0.22, line == 0u), 0.0055, FIXED, vec2f());
    }
    // The rest are the rings of the iris, which the lids hide.
    let ring: f32 = f32(line - 3u) / 4.0;
    let centre: vec2f = vec2f(side * EYE.x + 0.035 * dials.gaze_x, EYE.y + 0.012 + 0.02 * dials.gaze_y);
    let at: vec2f = centre + turned(vec2f(0.02 + 0.024 * ring, 0.0), PI * along + ring);
    let cover: vec2f = lids((abs(at.x) - EYE.x) / EYE_HALF_WIDTH);
    let shown: f32 = f32(at.y > cover.x + 0.003 && at.y < cover.y - 0.003);
    return Mote(at, mix(pale, color(2), ring) * shown * (0.015 + 0.1 * ring * ring), 0.005, FIXED, vec2f());
}

fn brow_mote(line: u32, place: f32) -> Mote {
    let along: f32 = abs(place);
    let thickness: f32 = 0.009 * (1.0 - along * along) * (f32(line) - 1.5);
    let at: vec2f = vec2f(sign(place) * (0.095 + 0.31 * along), 0.275 + 0.05 * sin(2.75 * pow(along + 1e-5, 1.15)) + thickness);
    return Mote(at, (color(2) + 0.1) * 0.22 * smoothstep(-0.05, 0.2, along) * (1.15 - along), 0.006, ABOVE_MOUTH, vec2f());
}

fn nose_mote(line: u32, along: f32) -> Mote {
    var at: vec2f = vec2f(0.05 * along, -0.246 + 0.02 * along * along);
    if line > 0u {
        let angle: f32 = 0.95 * along - 0.45;
        at = vec2f(select(-1.0, 1.0, line == 1u) * (0.062 + 0.032 * cos(angle)), -0.203 + 0.032 * sin(angle));
    }
    return Mote(at, (color(2) + 0.1) * select(0.012, 0.005, line > 0u) * (1.0 - along * along), 0.0055, FIXED, vec2f());
}

fn mote(index: u32) -> Mote {
    if index < COLUMNS * ROWS {
        return skin_mote(index);
    }
    let line: u32 = (index - COLUMNS * ROWS) / LINE;
    let along: f32 = 2.0 * (f32(index % LINE) + 0.5) / f32(LINE) - 1.0;
    if line < 9u {
        return lip_mote(line, along);
    }
    if line < 17u {
        return eye_mote(line - 9u, along);
    }
    if line < 21u {
        return brow_mote(line - 17u, along);
    }
    if line < 24u {
        return nose_mote(line - 21u, along);
    }
    return tooth_mote(index - COLUMNS * ROWS - 24u * LINE);
}

@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Sprite {
    var point: Mote = mote(index);
    // Once for all kinds of point, since drawing in software pays for every branch.
    point.at = select(express(point.at, point.bond == ON_JAW), point.at, point.bond == FIXED) + point.offset;
    let travelled: f32 = fract(90.0 * look.phase / TAU + 0.22 * (point.at.y - 0.4 * point.at.x));
    let wave: f32 = look.thinking * bump(fract(3.0 * travelled) - 0.5, 0.06);
    var at: vec3f = vec3f(point.at, depth(point.at + vec2f(0.0, 0.07 * dials.jaw * fade_out(-0.6, -0.4, point.at.y))) - 0.2 + 0.07 * wave);

    let yaw: f32 = 0.1 * sin(41.0 * look.phase) * (1.0 - 0.6 * look.listening) + 0.05 * sin(67.0 * look.phase + 1.0) + 0.22 * look.thinking;
    let pitch: f32 = 0.03 * sin(53.0 * look.phase) - 0.09 + 0.09 * look.speaking + 0.06 * look.listening + 0.2 * look.thinking + 0.05 * dials.emphasis + 0.12 * dials.nod - 0.06 * dials.flush;
    let swung: vec2f = turned(at.zx, yaw);
    let nodded: vec2f = turned(vec2f(swung.x, at.y), pitch);
    let on_plane: vec2f = turned(vec2f(swung.y, nodded.y + 0.04), (0.09 + 0.07 * look.expression) * look.listening) * vec2f(4.2, 3.95) / (4.0 - nodded.x);

    // A point too small for the pixels grows, and dims to match.
    let size: f32 = max(point.size, 1.1 * pixel_size());
    let twinkle: f32 = 1.0 + 0.22 * sin(TAU * scatter(vec2f(f32(index), 0.0)).x + 130.0 * look.phase);
    let heed: f32 = look.expression * look.listening * closing_rings(length(point.at / vec2f(0.62, 0.8)));
    let light: vec3f = point.light * twinkle + heed * (color(2) + 0.03) * min(0.35, 4.0 * peak(point.light)) + wave * (color(0) + 0.15) * min(0.8, 5.0 * peak(point.light));
    let tint: vec3f = srgb_from_linear(roll_off(1.5 * light)) * point.size * point.size / (size * size);
    return Sprite(clip_from_plane(on_plane + size * quad_corner(corner)), quad_corner(corner), tint);
}

@fragment
fn shade(sprite: Sprite) -> @location(0) vec4f {
    let share: f32 = max(0.0, 1.0 - dot(sprite.offset, sprite.offset));
    return vec4f(sprite.tint, peak(sprite.tint)) * min(1.0, 1.5 * share * share);
}

// Lays each speaker's body over its halo, both over the underlay, and all over the backdrop. It
// mixes sRGB values as a video editor or a browser does, so a transparent render laid over a colour
// matches a direct one.

// A test holds this to the layout of the Rust struct.
struct Frame {
    backdrop: vec3f,
    // Gradient, solid or transparent.
    background: u32,
    // In pixels: where the frame lies in the target, the target's size, and the frame's.
    origin: vec2f,
    target_size: vec2f,
    size: vec2f,
    straight_alpha: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(2) @binding(0) var halo_texture: texture_2d<f32>;
// Text and pictures, premultiplied, at the size of the frame.
@group(3) @binding(0) var underlay: texture_2d<f32>;

const GRADIENT: u32 = 0u;
const TRANSPARENT: u32 = 2u;

// The panels tile the frame, so each pixel is shaded once.
struct Panel {
    @builtin(position) pixel: vec4f,
    // Its corner and size, in pixels of the frame.
    @location(0) @interpolate(flat) area: vec4f,
    @location(1) @interpolate(flat) opacity: f32,
    @location(2) @interpolate(flat) rounding: f32,
}

@vertex
fn panel(
    @builtin(vertex_index) corner: u32,
    @location(0) area: vec4f,
    @location(1) opacity: f32,
    @location(2) rounding: f32,
) -> Panel {
    let uv: vec2f = vec2f(f32(corner & 1u), f32(corner >> 1u));
    let at: vec2f = (frame.origin + area.xy + uv * area.zw) / frame.target_size;
    return Panel(vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0, 1.0), area, opacity, rounding);
}

fn backdrop(pixel: vec2f) -> vec3f {
    let color: vec3f = frame.backdrop;
    let offset: vec2f = pixel / frame.size - vec2f(0.46, 0.42);
    let pool: f32 = 1.0 / (1.0 + 5.0 * dot(offset, offset));
    let lit: vec3f = color + 0.55 * color * (1.0 - color);
    let shaded: vec3f = color * (0.2 + 0.66 * color);
    return select(color, mix(shaded, lit, pool * pool), frame.background == GRADIENT);
}

// Outside the layers there is only backdrop, and a far cheaper shader draws it.
@fragment
fn margin(panel: Panel) -> @location(0) vec4f {
    let pixel: vec2f = panel.pixel.xy - frame.origin;
    return vec4f(backdrop(pixel) + dither(pixel), 1.0) * f32(frame.background != TRANSPARENT);
}

// Here the underlay is the `source`.
@fragment
fn margin_on_underlay(panel: Panel) -> @location(0) vec4f {
    let pixel: vec2f = panel.pixel.xy - frame.origin;
    return over_backdrop(textureLoad(source, vec2i(pixel), 0), pixel);
}

@fragment
fn composite(panel: Panel) -> @location(0) vec4f {
    let pixel: vec2f = panel.pixel.xy - frame.origin;
    return over_backdrop(glowing_body(panel, pixel), pixel);
}

@fragment
fn composite_on_underlay(panel: Panel) -> @location(0) vec4f {
    let pixel: vec2f = panel.pixel.xy - frame.origin;
    let figure: vec4f = glowing_body(panel, pixel);
    return over_backdrop(figure + textureLoad(underlay, vec2i(pixel), 0) * (1.0 - figure.a), pixel);
}

fn glowing_body(panel: Panel, pixel: vec2f) -> vec4f {
    let in_layer: vec2f = pixel - panel.area.xy;
    let body: vec4f = textureLoad(source, vec2i(in_layer), 0) * panel.opacity;
    let uv: vec2f = in_layer / panel.area.zw;
    let halo: vec4f = textureSampleLevel(halo_texture, smooth_sampler, uv, 0.0);
    let flared: vec3f = body.rgb + (body.a - body.rgb) * halo.a;
    // The halo of a body that fills its square would show the square's corners.
    let glow: vec3f = halo.rgb * (1.0 - panel.rounding * smoothstep(0.11, 0.27, dot(uv - 0.5, uv - 0.5)));
    return vec4f(flared, body.a) + vec4f(glow, peak(glow)) * (1.0 - body.a);
}

// `front` is premultiplied.
fn over_backdrop(front: vec4f, pixel: vec2f) -> vec4f {
    if frame.background != TRANSPARENT {
        return vec4f(front.rgb + backdrop(pixel) * (1.0 - front.a) + dither(pixel), 1.0);
    }
    if frame.straight_alpha != 0u {
        return vec4f(front.rgb / max(front.a, 1e-5), front.a + dither(pixel));
    }
    return front;
}

// Lays the body over its halo, and both over the background. It mixes sRGB values as a video
// editor or a browser does, so a transparent render laid over a colour matches a direct one.
@group(2) @binding(0) var halo_texture: texture_2d<f32>;

const GRADIENT: u32 = 0u;
const TRANSPARENT: u32 = 2u;

fn layer_corner() -> vec2f {
    return floor(0.5 * (stage.frame_size - stage.layer_size));
}

// A strip of two triangles. Panel 0 is the layer, and 1 and 2 are the margins before and after it.
@vertex
fn panel(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Screen {
    let start: vec2f = layer_corner();
    let end: vec2f = start + stage.layer_size;
    let is_wide: bool = stage.frame_size.x > stage.layer_size.x;
    var bounds: array<vec4f, 3> = array<vec4f, 3>(
        vec4f(start, end),
        vec4f(0.0, 0.0, select(vec2f(end.x, start.y), vec2f(start.x, end.y), is_wide)),
        vec4f(select(vec2f(start.x, end.y), vec2f(end.x, start.y), is_wide), stage.frame_size),
    );
    let uv: vec2f = vec2f(f32(corner & 1u), f32(corner >> 1u));
    let at: vec2f = (stage.frame_origin + mix(bounds[index].xy, bounds[index].zw, uv)) / stage.target_size;
    return Screen(vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0, 1.0), uv);
}

fn backdrop(uv: vec2f) -> vec3f {
    let color: vec3f = stage.backdrop.rgb;
    let offset: vec2f = uv - vec2f(0.46, 0.42);
    let pool: f32 = 1.0 / (1.0 + 5.0 * dot(offset, offset));
    let lit: vec3f = color + 0.55 * color * (1.0 - color);
    let shaded: vec3f = color * (0.2 + 0.66 * color);
    return select(color, mix(shaded, lit, pool * pool), stage.background == GRADIENT);
}

// Outside the layer there is only background, and a far cheaper shader draws it.
@fragment
fn margin(screen: Screen) -> @location(0) vec4f {
    let pixel: vec2f = screen.pixel.xy - stage.frame_origin;
    return vec4f(backdrop(pixel / stage.frame_size) + dither(pixel), 1.0) * f32(stage.background != TRANSPARENT);
}

@fragment
fn composite(screen: Screen) -> @location(0) vec4f {
    let pixel: vec2f = screen.pixel.xy - stage.frame_origin;
    let uv: vec2f = pixel / stage.frame_size;
    let in_layer: vec2f = pixel - layer_corner();
    let body: vec4f = textureLoad(source, vec2i(in_layer), 0) * stage.opacity;
    let halo: vec4f = textureSampleLevel(halo_texture, smooth_sampler, in_layer / stage.layer_size, 0.0);

    let flared: vec3f = body.rgb + (body.a - body.rgb) * halo.a;
    var figure: vec4f = vec4f(flared, body.a) + vec4f(halo.rgb, peak(halo.rgb)) * (1.0 - body.a);
    if stage.background != TRANSPARENT {
        return vec4f(figure.rgb + backdrop(uv) * (1.0 - figure.a) + dither(pixel), 1.0);
    }
    if stage.straight_alpha != 0u {
        figure = vec4f(figure.rgb / max(figure.a, 1e-5), figure.a + dither(pixel));
    }
    return figure;
}

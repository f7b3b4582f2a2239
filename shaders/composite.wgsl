// Lays the body over its halo, and both over the background. It mixes sRGB values as a video
// editor or a browser does, so a transparent render laid over a colour matches a direct one.
@group(2) @binding(0) var halo_texture: texture_2d<f32>;

const GRADIENT: u32 = 0u;
const TRANSPARENT: u32 = 2u;

fn backdrop(uv: vec2f) -> vec3f {
    let color: vec3f = stage.backdrop.rgb;
    let offset: vec2f = uv - vec2f(0.46, 0.42);
    let pool: f32 = 1.0 / (1.0 + 5.0 * dot(offset, offset));
    let lit: vec3f = color + 0.55 * color * (1.0 - color);
    let shaded: vec3f = color * (0.2 + 0.66 * color);
    return select(color, mix(shaded, lit, pool * pool), stage.background == GRADIENT);
}

@fragment
fn composite(screen: Screen) -> @location(0) vec4f {
    let pixel: vec2f = screen.pixel.xy - stage.frame_origin;
    let uv: vec2f = pixel / stage.frame_size;
    let in_layer: vec2f = pixel - floor(0.5 * (stage.frame_size - stage.layer_size));
    let inside: vec2f = clamp(in_layer, vec2f(0.5), stage.layer_size - 0.5);
    let body: vec4f = textureLoad(source, vec2i(inside), 0) * f32(all(inside == in_layer));
    let halo: vec4f = textureSampleLevel(halo_texture, smooth_sampler, uv, 0.0);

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

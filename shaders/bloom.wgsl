// Blurs the layer's light through ever smaller textures and back. They are sized by the layer's
// shape alone, so the glow is the same at any resolution. Alpha carries only the highlights.

@fragment
fn gather(screen: Screen) -> @location(0) vec4f {
    let texel: vec2f = vec2f(dpdx(screen.uv.x), abs(dpdy(screen.uv.y)));
    // Each tap averages 2 × 2 pixels, and together they cover the texel, so nothing flickers.
    let taps: i32 = clamp(i32(ceil(0.5 * texel.y * look.layer_size.y - 0.4)), 1, 4);
    var light: vec4f = vec4f(0.0);
    for (var tap: i32 = 0; tap < taps * taps; tap++) {
        let within: vec2f = (vec2f(f32(tap % taps), f32(tap / taps)) + 0.5) / f32(taps) - 0.5;
        let encoded: vec3f = read(screen.uv + within * texel).rgb * look.opacity;
        let color: vec3f = encoded * encoded;
        let highlight: f32 = smoothstep(0.55, 1.0, dot(color, vec3f(0.3, 0.45, 0.25)));
        light += vec4f(color * (0.35 + 0.65 * peak(color) + highlight), highlight);
    }
    return light / f32(taps * taps);
}

// Four bilinear taps make a smooth 4 × 4 kernel.
fn blurred(uv: vec2f) -> vec4f {
    let reach: vec2f = 0.9 / vec2f(textureDimensions(source));
    let across: vec2f = vec2f(reach.x, -reach.y);
    return 0.25 * (read(uv + reach) + read(uv - reach) + read(uv + across) + read(uv - across));
}

@fragment
fn blur(screen: Screen) -> @location(0) vec4f {
    return blurred(screen.uv);
}

// The halo as the composite needs it: premultiplied sRGB whose alpha is its own peak. Laid over
// white, that tints and never darkens.
@fragment
fn finish(screen: Screen) -> @location(0) vec4f {
    // The other bodies limit how often they brighten, which the raw push would undo.
    let surge: f32 = 0.6 * min(look.push, 1.0) * look.sphere_share;
    let light: vec4f = blurred(screen.uv) * look.glow * (1.0 + surge);
    let brightness: f32 = max(peak(light.rgb), 1e-6);
    // It ends inside the layer, so that an overlay shows no edge.
    let from_edge: vec2f = (0.5 - abs(screen.uv - 0.5)) * look.layer_size / shorter_side();
    let window: vec2f = smoothstep(vec2f(0.01), vec2f(0.16), from_edge);
    let strength: f32 = max(0.0, 1.0 - exp(-2.2 * pow(brightness, 0.8)) - 0.004);
    let halo: vec3f = srgb_from_linear(light.rgb / brightness) * strength * window.x * window.y;
    return vec4f(halo, 1.0 - exp(-1.5 * light.a));
}

struct Frame {
    camera: mat4x4<f32>,
    // The size of the picture in xy. With z = 1, object ids are drawn in place of colours.
    pixels: vec4<f32>,
    sky: vec4<f32>,
}

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

@vertex
fn vertex(@location(0) position: vec4<f32>, @location(1) color: vec4<f32>, @location(2) object: u32) -> Fragment {
    var out = Fragment(frame.camera * position, color);
    if position.w == 0.0 {
        let unit = position.xy / frame.pixels.xy;
        out.position = vec4(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0);
    } else {
        out.color = vec4(mix(color.rgb, frame.sky.rgb, smoothstep(25.0, 170.0, out.position.w)), color.a);
    }
    if frame.pixels.z == 1.0 {
        out.color = vec4(unpack4x8unorm(object).rgb, 1.0);
    }
    return out;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    return saturate(in.color);
}

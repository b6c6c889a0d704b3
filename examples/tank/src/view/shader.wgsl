struct Frame {
    camera: mat4x4<f32>,
    // The size of the window in xy.
    pixels: vec4<f32>,
    sky: vec4<f32>,
}

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

@vertex
fn vertex(@location(0) position: vec4<f32>, @location(1) color: vec4<f32>) -> Fragment {
    if position.w == 0.0 {
        let unit = position.xy / frame.pixels.xy;
        return Fragment(vec4(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0), color);
    }
    let clip = frame.camera * position;
    let haze = smoothstep(25.0, 170.0, clip.w);
    return Fragment(clip, vec4(mix(color.rgb, frame.sky.rgb, haze), color.a));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    return saturate(in.color);
}

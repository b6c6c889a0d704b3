struct View {
    camera: mat4x4<f32>,
    // With w = 1, object ids are drawn in place of colours.
    eye: vec4<f32>,
}

struct Corner {
    @location(0) position: vec3<f32>,
    @location(1) color: vec3<f32>,
    @location(2) bones: vec4<u32>,
    @location(3) weights: vec4<f32>,
    // These two come with each instance.
    @location(4) first_bone: u32,
    @location(5) object: u32,
}

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) to_eye: vec3<f32>,
    @location(1) color: vec3<f32>,
    @location(2) @interpolate(flat) object: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> bones: array<mat4x4<f32>>;

@vertex
fn skin(corner: Corner) -> Surface {
    var world = vec3(0.0);
    for (var pull = 0; pull < 4; pull++) {
        let bone = bones[corner.first_bone + corner.bones[pull]];
        world += corner.weights[pull] * (bone * vec4(corner.position, 1.0)).xyz;
    }
    return Surface(view.camera * vec4(world, 1.0), view.eye.xyz - world, corner.color, corner.object);
}

@fragment
fn light(surface: Surface) -> @location(0) vec4<f32> {
    let normal = normalize(cross(dpdy(surface.to_eye), dpdx(surface.to_eye)));
    let lit = surface.color * (0.65 + 0.5 * dot(normal, vec3(0.5, 0.75, 0.43)));
    return vec4(select(lit, unpack4x8unorm(surface.object).rgb, view.eye.w == 1.0), 1.0);
}

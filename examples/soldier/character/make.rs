//! Writes `soldier.glb`: a figure of boxes, with clips made of sine waves.
//!
//! Run it with `cargo run -p soldier --example make_character`.

use std::f32::consts::TAU;

use rapier3d::glamx::{EulerRot, Mat4, Quat, Vec2, Vec3};
use serde_json::{Value, json};

type Color = [f32; 3];
const CLOTH: Color = [0.16, 0.24, 0.1];
const TROUSERS: Color = [0.2, 0.19, 0.1];
const SKIN: Color = [0.7, 0.42, 0.28];
const LEATHER: Color = [0.05, 0.035, 0.025];
const STEEL: Color = [0.07, 0.09, 0.12];
const KEYS: usize = 16;

/// Name, parent, and the place in the bind pose. The figure faces along z, so its left is along x.
fn joints() -> Vec<(String, Option<String>, Vec3)> {
    let trunk = [
        ("hips", "", 0.95),
        ("spine", "hips", 1.05),
        ("chest", "spine", 1.25),
        ("neck", "chest", 1.48),
        ("head", "neck", 1.55),
    ];
    let limbs = [
        ("upper_arm", "chest", [0.24, 1.43]),
        ("forearm", "upper_arm", [0.24, 1.14]),
        ("hand", "forearm", [0.24, 0.88]),
        ("thigh", "hips", [0.1, 0.92]),
        ("shin", "thigh", [0.1, 0.5]),
        ("foot", "shin", [0.1, 0.09]),
    ];
    let mut joints: Vec<_> = trunk
        .map(|(name, parent, y)| {
            (name.to_owned(), (!parent.is_empty()).then(|| parent.to_owned()), Vec3::Y * y)
        })
        .into();
    for (side, sign) in [("l", 1.0), ("r", -1.0)] {
        joints.extend(limbs.map(|(name, parent, [x, y])| {
            let parent = if ["chest", "hips"].contains(&parent) {
                parent.to_owned()
            } else {
                format!("{parent}_{side}")
            };
            (format!("{name}_{side}"), Some(parent), Vec3::new(sign * x, y, 0.0))
        }));
    }
    joints
}

fn joint(name: &str) -> usize {
    joints().iter().position(|(known, ..)| known == name).expect("the figure has this joint")
}

/// A level rectangle of a limb: its middle, its half width and depth, and the two joints that share it.
type Ring<'a> = ([f32; 3], [f32; 2], [&'a str; 2]);

#[derive(Default)]
struct Mesh {
    positions: Vec<f32>,
    colors: Vec<f32>,
    joints: Vec<u8>,
    indices: Vec<u16>,
}

impl Mesh {
    /// Joins rings from the lowest up, and closes both ends.
    fn tube(&mut self, color: Color, rings: &[Ring<'_>]) {
        let first = (self.positions.len() / 3) as u16;
        for &(middle, [width, depth], joints) in rings {
            for [x, z] in [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]] {
                self.positions.extend((Vec3::from(middle) + Vec3::new(x * width, 0.0, z * depth)).to_array());
                self.colors.extend(color);
                self.joints.extend([joint(joints[0]) as u8, joint(joints[1]) as u8, 0, 0]);
            }
        }
        let top = 4 * (rings.len() as u16 - 1);
        let walls = (0..top)
            .map(|corner| (corner, corner / 4 * 4 + (corner + 1) % 4))
            .map(|(a, b)| [a, b, b + 4, a + 4]);
        for quad in walls.chain([[3, 2, 1, 0], [top, top + 1, top + 2, top + 3]]) {
            self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + quad[corner]));
        }
    }

    fn block(&mut self, color: Color, [x, y, z]: [f32; 3], [width, height, depth]: [f32; 3], joint: &str) {
        self.tube(color, &[-height, height].map(|up| ([x, y + up, z], [width, depth], [joint; 2])));
    }
}

fn body() -> Mesh {
    let mut mesh = Mesh::default();
    let trunk = [
        (0.88, 0.17, ["hips"; 2]),
        (1.05, 0.15, ["hips", "spine"]),
        (1.25, 0.18, ["spine", "chest"]),
        (1.48, 0.2, ["chest"; 2]),
    ];
    mesh.tube(CLOTH, &trunk.map(|(y, width, joints)| ([0.0, y, 0.0], [width, 0.11], joints)));
    mesh.block(LEATHER, [0.0, 0.99, 0.0], [0.17, 0.025, 0.12], "hips");
    mesh.block(TROUSERS, [0.0, 1.3, -0.16], [0.13, 0.14, 0.06], "chest");
    mesh.block(SKIN, [0.0, 1.52, 0.0], [0.045, 0.05, 0.045], "neck");
    mesh.block(SKIN, [0.0, 1.66, 0.01], [0.09, 0.11, 0.1], "head");
    for (side, sign) in [("l", 1.0), ("r", -1.0)] {
        let names =
            ["upper_arm", "forearm", "hand", "thigh", "shin", "foot"].map(|name| format!("{name}_{side}"));
        let [arm, forearm, hand, thigh, shin, foot] = names.each_ref().map(String::as_str);
        let ring = |x: f32| move |(y, half, joints)| ([sign * x, y, 0.0], [half; 2], joints);
        mesh.tube(
            CLOTH,
            &[(0.89, 0.04, [forearm; 2]), (1.14, 0.05, [arm, forearm]), (1.47, 0.055, [arm; 2])]
                .map(ring(0.25)),
        );
        mesh.tube(
            TROUSERS,
            &[(0.12, 0.055, [shin; 2]), (0.5, 0.07, [thigh, shin]), (0.92, 0.08, [thigh; 2])].map(ring(0.1)),
        );
        mesh.block(SKIN, [sign * 0.25, 0.84, 0.0], [0.03, 0.05, 0.04], hand);
        mesh.block(LEATHER, [sign * 0.1, 0.06, 0.05], [0.06, 0.06, 0.12], foot);
        mesh.block(LEATHER, [sign * 0.04, 1.66, 0.11], [0.015, 0.015, 0.005], "head");
    }
    mesh
}

/// These two are fixed to a joint, and given relative to it.
fn helmet() -> Mesh {
    let mut mesh = Mesh::default();
    let rings = [(0.145, 0.15), (0.17, 0.125), (0.24, 0.115), (0.28, 0.07)];
    mesh.tube([0.1, 0.2, 0.3], &rings.map(|(y, half)| ([0.0, y, 0.01], [half, half + 0.01], ["head"; 2])));
    mesh
}

fn weapon() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block([0.25, 0.1, 0.03], [0.0, 0.0, 0.08], [0.03, 0.2, 0.045], "hand_r");
    mesh.block(STEEL, [0.0, -0.38, 0.09], [0.02, 0.2, 0.022], "hand_r");
    mesh.block(STEEL, [0.0, -0.15, 0.0], [0.02, 0.03, 0.06], "hand_r");
    mesh
}

/// A joint's turn in degrees about x, y and z, at a point of a clip's cycle. About x, less is forwards.
fn angles(clip: &str, name: &str, turn: Vec2) -> [f32; 3] {
    let (part, side) = name
        .rsplit_once('_')
        .map_or((name, 0.0), |(part, side)| (part, if side == "l" { 1.0 } else { -1.0 }));
    let (swing, lift, is_armed) = (turn.y * side, (turn.x * side).max(0.0), side < 0.0);
    let [forward, left] = match clip {
        "walk_forward" => [1.0, 0.0],
        "walk_back" => [-0.7, 0.0],
        "walk_left" => [0.0, 1.0],
        "walk_right" => [0.0, -1.0],
        _ => [0.0; 2],
    };
    let is_walk = clip.starts_with("walk");
    match (clip, part) {
        ("nod", "head") => [14.0 - 14.0 * turn.x, 0.0, 0.0],
        ("wave", "upper_arm") if !is_armed => [0.0, 0.0, 135.0],
        ("wave", "forearm") if !is_armed => [0.0, 0.0, 30.0 + 25.0 * turn.y],
        ("aim", "upper_arm") => [-55.0, if is_armed { 12.0 } else { -48.0 }, 0.0],
        ("aim", "forearm") => [-35.0 + turn.y, 0.0, 0.0],
        ("jump", "thigh") => [-35.0 - 20.0 * side, 0.0, 0.0],
        ("jump", "shin") => [70.0 + 5.0 * turn.y, 0.0, 0.0],
        ("jump", "upper_arm") => [-10.0, 0.0, 40.0 * side],
        (_, "thigh") if is_walk => {
            [-34.0 * swing * forward - 14.0 * lift, 0.0, 16.0 * swing * left + 5.0 * side * left.abs()]
        }
        (_, "shin") if is_walk => [8.0 + 55.0 * lift, 0.0, 0.0],
        (_, "spine") if is_walk => [7.0 * forward, 7.0 * turn.y * forward, -4.0 * left],
        (_, "upper_arm") if is_walk => {
            [swing * forward * if is_armed { 10.0 } else { 30.0 }, 0.0, 6.0 * side]
        }
        (_, "upper_arm") => [2.0 * turn.y, 0.0, 6.0 * side],
        (_, "forearm") => [if is_armed { -55.0 } else { -18.0 }, 0.0, 0.0],
        (_, "chest") => [1.5 * turn.y, 0.0, 0.0],
        _ => [0.0; 3],
    }
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add(
        &mut self,
        bytes: impl IntoIterator<Item = u8>,
        component: u32,
        shape: &str,
        count: usize,
    ) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors.push(json!({ "bufferView": self.accessors.len(), "componentType": component, "type": shape, "count": count }));
        self.accessors.len() - 1
    }

    fn floats(&mut self, floats: &[f32], shape: &str, width: usize) -> usize {
        let index =
            self.add(floats.iter().flat_map(|float| float.to_le_bytes()), 5126, shape, floats.len() / width);
        for (key, pick) in
            [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)].into_iter().filter(|_| width <= 3)
        {
            let bound = |axis| floats.iter().copied().skip(axis).step_by(width).reduce(pick);
            self.accessors[index][key] = json!((0..width).map(bound).collect::<Vec<_>>());
        }
        index
    }

    fn mesh(&mut self, Mesh { positions, colors, mut joints, indices }: Mesh, is_skinned: bool) -> Value {
        let mut attributes = json!({ "POSITION": self.floats(&positions, "VEC3", 3), "COLOR_0": self.floats(&colors, "VEC3", 3) });
        if is_skinned {
            // glTF lets a vertex name a joint only once.
            let share = |bones: &mut [u8]| {
                if bones[0] == bones[1] {
                    bones[1] = 0;
                    [1.0, 0.0, 0.0, 0.0]
                } else {
                    [0.5, 0.5, 0.0, 0.0]
                }
            };
            attributes["WEIGHTS_0"] =
                self.floats(&joints.chunks_mut(4).flat_map(share).collect::<Vec<_>>(), "VEC4", 4).into();
            attributes["JOINTS_0"] = self.add(joints, 5121, "VEC4", positions.len() / 3).into();
        }
        let indices =
            self.add(indices.iter().flat_map(|index| index.to_le_bytes()), 5123, "SCALAR", indices.len());
        json!({ "primitives": [{ "attributes": attributes, "indices": indices }] })
    }

    fn clip(&mut self, name: &str, seconds: f32) -> Value {
        let shares = || (0..=KEYS).map(|key| key as f32 / KEYS as f32);
        let input = self.floats(&shares().map(|share| share * seconds).collect::<Vec<_>>(), "SCALAR", 1);
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (node, (joint, ..)) in joints().iter().enumerate() {
            let keys: Vec<_> = shares()
                .map(|share| angles(name, joint, Vec2::from_angle(share * TAU)).map(f32::to_radians))
                .collect();
            if keys.iter().any(|key| *key != [0.0; 3]) {
                let turns: Vec<f32> = keys
                    .iter()
                    .flat_map(|&[x, y, z]| Quat::from_euler(EulerRot::YZX, y, z, x).to_array())
                    .collect();
                channels.push(
                    json!({ "sampler": samplers.len(), "target": { "node": node, "path": "rotation" } }),
                );
                samplers.push(json!({ "input": input, "output": self.floats(&turns, "VEC4", 4) }));
            }
        }
        json!({ "name": name, "samplers": samplers, "channels": channels })
    }
}

fn main() -> anyhow::Result<()> {
    let (joints, mut buffer) = (joints(), Buffer::default());
    let fixed = [("helmet", "head"), ("weapon", "hand_r")];
    let node = |(name, parent, at): &(String, Option<String>, Vec3)| {
        let offset = *at - parent.as_ref().map_or(Vec3::ZERO, |parent| joints[joint(parent)].2);
        let parents = joints
            .iter()
            .map(|(_, parent, _)| parent.as_deref())
            .chain(fixed.map(|(_, parent)| Some(parent)));
        let children: Vec<usize> =
            parents.zip(0..).filter(|(parent, _)| *parent == Some(name)).map(|(_, child)| child).collect();
        let mut node = json!({ "name": name, "translation": offset.to_array() });
        if !children.is_empty() {
            node["children"] = children.into();
        }
        node
    };
    let mut nodes: Vec<Value> = joints.iter().map(node).collect();
    nodes.extend(fixed.iter().zip(1..).map(|((name, _), mesh)| json!({ "name": name, "mesh": mesh })));
    nodes.push(json!({ "name": "body", "mesh": 0, "skin": 0 }));
    let binds: Vec<f32> =
        joints.iter().flat_map(|(.., at)| Mat4::from_translation(-*at).to_cols_array()).collect();
    let walks = ["walk_forward", "walk_back", "walk_left", "walk_right"].map(|name| (name, 0.7));
    let clips =
        [("idle", 3.0), ("jump", 1.0), ("aim", 2.0), ("wave", 0.6), ("nod", 0.6)].into_iter().chain(walks);
    let document = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0, nodes.len() - 1] }],
        "nodes": nodes,
        "meshes": [buffer.mesh(body(), true), buffer.mesh(helmet(), false), buffer.mesh(weapon(), false)],
        "skins": [{ "joints": (0..joints.len()).collect::<Vec<_>>(), "inverseBindMatrices": buffer.floats(&binds, "MAT4", 16) }],
        "animations": clips.map(|(name, seconds)| buffer.clip(name, seconds)).collect::<Vec<_>>(),
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let file =
        gltf::Glb { header, json: serde_json::to_vec(&document)?.into(), bin: Some(buffer.bytes.into()) };
    Ok(std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/character/soldier.glb"), file.to_vec()?)?)
}

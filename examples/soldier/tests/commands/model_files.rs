//! One character, written in each of the ways that glTF allows, is drawn the same.

use serde_json::{Value, json};

use crate::animation::unpacked;
use crate::shell::Shell;

const FLOAT: u32 = 5126;
const SHORT: u32 = 5123;

struct File {
    document: Value,
    buffer: Vec<u8>,
}

impl File {
    fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.document[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.document["buffers"][0]["byteLength"] = json!(self.buffer.len());
        self.push("bufferViews", view)
    }

    fn add_indices(&mut self, indices: &[u16]) -> usize {
        let view = self.add_view(&Vec::from_iter(indices.iter().flat_map(|index| index.to_le_bytes())));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": SHORT, "count": indices.len(), "type": "SCALAR" }),
        )
    }

    fn primitives(&mut self) -> impl Iterator<Item = &mut Value> {
        self.document["meshes"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .flat_map(|mesh| mesh["primitives"].as_array_mut().unwrap())
    }

    /// Makes each mesh anew, from its first primitive and its corners in threes.
    fn rebuild(&mut self, mut primitives: impl FnMut(&mut Self, Value, &[[u16; 3]]) -> Vec<Value>) {
        let text = self.document.to_string();
        let buffer = self.buffer.clone();
        for mesh in gltf::Gltf::from_slice(text.as_bytes()).unwrap().meshes() {
            let mut rebuilt = Vec::new();
            for primitive in mesh.primitives() {
                let reader = primitive.reader(|_| Some(&buffer));
                let all = || (0..reader.read_positions().unwrap().len() as u16).collect();
                let corners: Vec<u16> =
                    reader.read_indices().map_or_else(all, |it| it.into_u32().map(|it| it as u16).collect());
                let old = self.document["meshes"][mesh.index()]["primitives"][primitive.index()].clone();
                rebuilt.extend(primitives(self, old, corners.as_chunks().0));
            }
            self.document["meshes"][mesh.index()]["primitives"] = json!(rebuilt);
        }
    }
}

/// Every accessor starts as zeros, and has all its elements as sparse ones.
fn sparse(file: &mut File) {
    for index in 0..file.document["accessors"].as_array().unwrap().len() {
        let mut accessor = file.document["accessors"][index].take();
        let count = accessor["count"].as_u64().unwrap() as u16;
        let places = file.add_view(&Vec::from_iter((0..count).flat_map(u16::to_le_bytes)));
        let keys = accessor.as_object_mut().unwrap();
        let values = json!({ "bufferView": keys.remove("bufferView"), "byteOffset": keys.remove("byteOffset").unwrap_or(json!(0)) });
        accessor["sparse"] = json!({ "count": count, "indices": { "bufferView": places, "componentType": SHORT }, "values": values });
        file.document["accessors"][index] = accessor;
    }
}

fn with_indices(mut primitive: Value, mode: u32, indices: usize) -> Value {
    (primitive["mode"], primitive["indices"]) = (json!(mode), json!(indices));
    primitive
}

/// Triangles without area join the others into one strip.
fn strips(file: &mut File) {
    file.rebuild(|file, primitive, triangles| {
        let strip: Vec<u16> = triangles.iter().flat_map(|&[a, b, c]| [a, a, a, b, c, c]).collect();
        vec![with_indices(primitive, 5, file.add_indices(&strip))]
    });
}

fn fans(file: &mut File) {
    file.rebuild(|file, primitive, triangles| {
        triangles
            .iter()
            .map(|&[a, b, c]| with_indices(primitive.clone(), 6, file.add_indices(&[c, a, b])))
            .collect()
    });
}

/// The joints that pull are in the second set, and the first has weights that are all zero.
fn eight_joints(file: &mut File) {
    file.rebuild(|file, mut primitive, _| {
        let attributes = &mut primitive["attributes"];
        if let Some(weights) = attributes["WEIGHTS_0"].as_u64() {
            let count = file.document["accessors"][weights as usize]["count"].clone();
            let zeros =
                file.push("accessors", json!({ "componentType": FLOAT, "count": count, "type": "VEC4" }));
            attributes["JOINTS_1"] = attributes["JOINTS_0"].clone();
            (attributes["WEIGHTS_0"], attributes["WEIGHTS_1"]) = (json!(zeros), json!(weights));
        }
        vec![primitive]
    });
}

fn things_to_ignore(file: &mut File) {
    file.document["extensionsUsed"] = json!(["KHR_materials_unlit", "KHR_animation_pointer"]);
    file.document["extensionsRequired"] = json!(["KHR_materials_unlit"]);
    file.primitives().for_each(|primitive| primitive["attributes"]["_HEAT"] = json!(0));
    file.document["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({ "attributes": {} }));
    let pointing = json!({ "sampler": 0, "target": { "path": "pointer" } });
    file.document["animations"][0]["channels"].as_array_mut().unwrap().push(pointing);
    let aside =
        file.push("nodes", json!({ "name": "in another scene", "mesh": 0, "translation": [0.5, 0, 0] }));
    file.push("scenes", json!({ "nodes": [aside] }));
    file.push("scenes", json!({}));
}

#[test]
fn sparse_accessors_strips_fans_more_joints_and_extras_are_drawn_like_the_plain_file() {
    let shell = Shell::new();
    shell.write("keys.jsonl", include_str!("../../cases/drill/inputs.jsonl"));
    let shoot = |name: &str, change: fn(&mut File)| {
        let (document, buffer) = unpacked();
        let mut file = File { document, buffer };
        change(&mut file);
        shell.write(&format!("{name}/soldier.gltf"), file.document.to_string());
        shell.write(&format!("{name}/soldier.bin"), file.buffer);
        shell.text(
            0,
            &format!("record --inputs keys.jsonl -o {name}/run.aarec --set model={name}/soldier.gltf"),
        );
        shell.text(0, &format!("shot {name}/run.aarec --tick 130 --size 240x240 -o {name}"));
    };
    shoot("plain", |_| {});
    let changes = [
        ("sparse", sparse as fn(&mut File)),
        ("strips", strips),
        ("fans", fans),
        ("eight", eight_joints),
        ("extras", things_to_ignore),
    ];
    for (name, change) in changes {
        shoot(name, change);
        shell.text(0, &format!("compare plain {name}"));
    }
    shoot("lines", |file| file.primitives().skip(1).for_each(|primitive| primitive["mode"] = json!(1)));
    shell.text(1, "compare plain lines");
}

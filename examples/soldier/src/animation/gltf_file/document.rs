//! Parses a file, without what the `gltf` crate refuses although the specification allows it.

use anyhow::{Result, anyhow, bail, ensure};
use gltf::json::validation::{Checked, Error, Validate};
use gltf::json::{Path, Root};
use gltf::{Document, Glb, Gltf};
use serde_json::Value;

use super::REMEDY;

/// Extensions with these starts change nothing that is read here, or only the types of accessors.
const HARMLESS: [&str; 9] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_xmp",
    "KHR_animation_pointer",
    "KHR_mesh_quantization",
];

fn not_gltf(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("it is not valid glTF ({error}); {REMEDY}")
}

fn list<'v>(value: &'v mut Value, key: &str) -> Option<&'v mut Vec<Value>> {
    value.get_mut(key)?.as_array_mut()
}

/// A channel may be without a node, and a primitive without positions or with attributes of the game's own. All are to be ignored.
fn drop_ignorable(root: &mut Value) {
    for channels in list(root, "animations").into_iter().flatten().filter_map(|clip| list(clip, "channels")) {
        channels.retain(|channel| channel.pointer("/target/node").is_some());
    }
    for primitives in list(root, "meshes").into_iter().flatten().filter_map(|mesh| list(mesh, "primitives")) {
        primitives.retain(|primitive| primitive.pointer("/attributes/POSITION").is_some());
        for attributes in primitives.iter_mut().filter_map(|it| it.get_mut("attributes")?.as_object_mut()) {
            attributes.retain(|name, _| !name.starts_with('_') && !name.contains(':'));
        }
    }
    for scene in list(root, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
}

fn check(root: &Root) -> Result<()> {
    let is_harmless = |name: &&String| HARMLESS.iter().any(|start| name.starts_with(start));
    if let Some(name) = root.extensions_required.iter().find(|name| !is_harmless(name)) {
        bail!("it needs the extension {name:?}; export it without that");
    }
    // The crate's own validation follows these indices blindly, or passes over them.
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|it| it.attributes.values());
    let mut targets = root.animations.iter().flat_map(|clip| &clip.channels).map(|channel| &channel.target);
    let is_whole = attributes.all(|accessor| accessor.value() < root.accessors.len())
        && targets.all(|target| target.node.value() < root.nodes.len() && target.path != Checked::Invalid);
    ensure!(is_whole, "it refers to something that it does not have; {REMEDY}");

    let mut faults = Vec::new();
    root.validate(root, Path::new, &mut |path, error| faults.push((path(), error)));
    // An accessor without a view is all zeros, and a texture's image may be an extension's. Nothing here needs a mesh's bounds.
    let is_allowed = |(path, error): &(Path, Error)| {
        let is_in = |lists: [&str; 2]| lists.iter().any(|list| path.as_str().starts_with(list));
        is_in(["accessors", "meshes"]) && *error == Error::Missing
            || is_in(["extensionsRequired", "textures"])
    };
    faults.retain(|fault| !is_allowed(fault));
    if faults.is_empty() { Ok(()) } else { Err(not_gltf(gltf::Error::Validation(faults))) }
}

/// The text and the buffer of a GLB file. Chunks of other kinds are to be ignored.
fn chunks(bytes: &[u8]) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let is_whole = bytes.get(8..12) == Some(&(bytes.len() as u32).to_le_bytes());
    ensure!(is_whole, "it is not as long as its header says; copy it again");
    let text_end = bytes
        .get(12..)
        .and_then(|rest| rest.first_chunk())
        .map(|length| 20 + u32::from_le_bytes(*length) as usize);
    let other = text_end.filter(|&end| bytes.get(end + 4..end + 8).is_some_and(|kind| kind != b"BIN\0"));
    let mut known = bytes[..other.unwrap_or(bytes.len())].to_vec();
    let length = (known.len() as u32).to_le_bytes();
    known[8..12].copy_from_slice(&length);
    let Glb { json, bin, .. } = Glb::from_slice(&known).map_err(not_gltf)?;
    Ok((json.into_owned(), bin.map(Into::into)))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Gltf> {
    let (text, blob) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes.to_vec(), None) };
    let mut root =
        serde_json::from_slice(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&text)).map_err(not_gltf)?;
    drop_ignorable(&mut root);
    let root = serde_json::from_value(root).map_err(not_gltf)?;
    check(&root)?;
    Ok(Gltf { document: Document::from_json_without_validation(root), blob })
}

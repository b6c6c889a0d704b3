//! Reads a skinned glTF or GLB file. Textures are left out, and morph targets keep the weights that they start with.

mod accessors;
mod document;
mod primitive;

use std::path::Path;

use accessors::Buffers;
use afteraction::{Skeleton, SkinVertex};
use anyhow::{Context, Result, anyhow, ensure};
use gltf::accessor::Dimensions;
use gltf::animation::{Interpolation, Property};
use gltf::{Gltf, Node};
use pathfinding::directed::bfs::bfs_reach;
use rapier3d::glamx::{Mat4, Quat, Vec3, Vec4};

use super::clip::{Channel, Clip};
use super::posture::Transform;

const REMEDY: &str = "export it again";

/// A mesh that pictures name.
pub struct Part {
    pub name: String,
    /// Three for each triangle.
    pub corners: Vec<SkinVertex>,
}

pub struct Contents {
    pub skeleton: Skeleton,
    pub rest: Vec<Transform>,
    pub clips: Vec<Clip>,
    pub parts: Vec<Part>,
    pub bones: Vec<(usize, Mat4)>,
}

struct Reader {
    buffers: Buffers,
    /// For each node.
    joint_of: Vec<Option<usize>>,
}

/// A name that none of `taken` has.
fn unique(name: Option<&str>, kind: &str, index: usize, taken: &[String]) -> String {
    let name = name.filter(|name| !name.is_empty()).map_or(format!("{kind}-{index}"), str::to_owned);
    if taken.contains(&name) { format!("{name}-{index}") } else { name }
}

impl Reader {
    fn channel(&self, channel: &gltf::animation::Channel<'_>, joint: usize) -> Result<Channel> {
        let (sampler, property) = (channel.sampler(), channel.target().property());
        let times = self.buffers.floats::<1>(Some(sampler.input()), &[Dimensions::Scalar])?.into_flattened();
        let output = Some(sampler.output());
        let values: Vec<Vec4> = match property {
            Property::Rotation => {
                self.buffers.floats(output, &[Dimensions::Vec4])?.into_iter().map(Vec4::from).collect()
            }
            _ => {
                let values = self.buffers.floats(output, &[Dimensions::Vec3])?;
                values.into_iter().map(|value| Vec3::from(value).extend(0.0)).collect()
            }
        };
        let interpolation = sampler.interpolation();
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let is_whole = !times.is_empty() && times.is_sorted() && values.len() == per_key * times.len();
        ensure!(is_whole, "the keys of an animation are out of order or incomplete; {REMEDY}");
        Ok(Channel { joint, property, interpolation, times, values })
    }

    /// Adds the bones that its vertices refer to.
    fn part(
        &self,
        node: &Node<'_>,
        mesh: &gltf::Mesh<'_>,
        bones: &mut Vec<(usize, Mat4)>,
    ) -> Result<Vec<SkinVertex>> {
        let first_bone = u16::try_from(bones.len()).context("it has too many bones; merge its meshes")?;
        if let Some(skin) = node.skin() {
            let binds = self.buffers.floats(skin.inverse_bind_matrices(), &[Dimensions::Mat4])?;
            let binds = binds.iter().map(Mat4::from_cols_array).chain(std::iter::repeat(Mat4::IDENTITY));
            bones.extend(skin.joints().filter_map(|joint| self.joint_of[joint.index()]).zip(binds));
        } else {
            bones.extend(self.joint_of[node.index()].map(|joint| (joint, Mat4::IDENTITY)));
        }
        let morph_weights = node.weights().or(mesh.weights()).unwrap_or_default();
        let corners = mesh.primitives().map(|it| {
            primitive::corners(&self.buffers, &it, morph_weights, first_bone, node.skin().is_some())
        });
        Ok(corners.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// The skeleton has the skins' joints, the meshes that are fixed to a node, and the ancestors of both.
fn skeleton(file: &Gltf) -> Result<(Skeleton, Vec<Transform>, Vec<Option<usize>>)> {
    let mut parent_of = vec![None; file.nodes().len()];
    file.nodes()
        .for_each(|node| node.children().for_each(|child| parent_of[child.index()] = Some(node.index())));
    let fixed = file.nodes().filter(|node| node.mesh().is_some() && node.skin().is_none());
    let mut is_joint = vec![false; parent_of.len()];
    for node in file.skins().flat_map(|skin| skin.joints()).chain(fixed) {
        let chain = std::iter::successors(Some(node.index()), |&node| parent_of[node]);
        chain.take(parent_of.len()).for_each(|node| is_joint[node] = true);
    }
    let nodes: Vec<Node<'_>> = file.nodes().filter(|node| is_joint[node.index()]).collect();
    let (mut joint_of, mut names, mut rest) = (vec![None; parent_of.len()], Vec::new(), Vec::new());
    for node in &nodes {
        let (translation, rotation, scale) = node.transform().decomposed();
        let rotation = Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
        joint_of[node.index()] = Some(names.len());
        names.push(unique(node.name(), "node", node.index(), &names));
        rest.push(Transform { translation: translation.into(), rotation, scale: scale.into() });
    }
    let parents = nodes.iter().map(|node| parent_of[node.index()].and_then(|parent| joint_of[parent]));
    Ok((Skeleton::new(names.into_iter().zip(parents))?, rest, joint_of))
}

/// The nodes that have a mesh, in the scene that the file opens with. A file without scenes shows them all.
fn shown(file: &Gltf) -> Vec<(Node<'_>, gltf::Mesh<'_>)> {
    let nodes: Vec<Node<'_>> = file.nodes().collect();
    let scene = file.default_scene().or(file.scenes().next());
    let mut is_shown = vec![scene.is_none(); nodes.len()];
    for root in scene.iter().flat_map(gltf::Scene::nodes) {
        let below = bfs_reach(root.index(), |&node| nodes[node].children().map(|child| child.index()));
        below.for_each(|node| is_shown[node] = true);
    }
    let nodes = nodes.into_iter().filter(|node| is_shown[node.index()]);
    nodes.filter_map(|node| node.mesh().map(|mesh| (node, mesh))).collect()
}

/// `folder` is where its buffers' files are.
pub fn parse(bytes: &[u8], folder: Option<&Path>) -> Result<Contents> {
    let mut file = document::parse(bytes)?;
    let is_skinned = shown(&file).iter().any(|(node, _)| node.skin().is_some());
    ensure!(is_skinned, "it has no skin; export the mesh with its skeleton");
    let buffers = file.document.buffers().map(|buffer| {
        let source = match buffer.source() {
            gltf::buffer::Source::Uri(uri) if !uri.starts_with("data:") => format!("{uri:?}"),
            _ => buffer.index().to_string(),
        };
        gltf::buffer::Data::from_source_and_blob(buffer.source(), folder, &mut file.blob).map_err(|error| {
            anyhow!("its buffer {source} cannot be read ({error}); keep that file beside it, or {REMEDY}")
        })
    });
    let buffers = Buffers(buffers.collect::<Result<_>>()?);
    let (skeleton, rest, joint_of) = skeleton(&file)?;
    let (reader, mut parts, mut bones) = (Reader { buffers, joint_of }, Vec::new(), Vec::new());
    for (node, mesh) in shown(&file) {
        let name = node.name().or(mesh.name()).unwrap_or("body").to_owned();
        parts.push(Part { name, corners: reader.part(&node, &mesh, &mut bones)? });
    }
    let (mut clips, mut names) = (Vec::new(), Vec::new());
    for animation in file.animations() {
        let moves = animation
            .channels()
            .filter(|channel| channel.target().property() != Property::MorphTargetWeights);
        let channels = moves.filter_map(|it| {
            reader.joint_of[it.target().node().index()].map(|joint| reader.channel(&it, joint))
        });
        let name = unique(animation.name(), "clip", animation.index(), &names);
        names.push(name.clone());
        clips.push(Clip { name, channels: channels.collect::<Result<_>>()? });
    }
    Ok(Contents { skeleton, rest, clips, parts, bones })
}

pub fn load(path: &Path) -> Result<Contents> {
    ensure!(path.is_file(), "there is no such file; check the path");
    parse(&std::fs::read(path).context("cannot read it; check its permissions")?, path.parent())
}

//! Reads a skinned glTF or GLB file. Textures and morph targets are left out.
//!
//! The `gltf` crate panics on an accessor of the wrong type or size, so each is checked before it is read.

use std::path::Path;

use afteraction::{Skeleton, SkinVertex};
use anyhow::{Context, Result, anyhow, ensure};
use gltf::accessor::DataType::{F32, I8, I16, U8, U16, U32};
use gltf::accessor::{DataType, Dimensions};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Interpolation, Property};
use gltf::{Accessor, Gltf, Node, Semantic};
use rapier3d::glamx::{Mat4, Quat, Vec3, Vec4};

use super::clip::{Channel, Clip};
use super::posture::Transform;

const REMEDY: &str = "export it again";
/// For a material that is a texture alone.
const PLAIN: Vec3 = Vec3::new(0.55, 0.4, 0.25);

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
    buffers: Vec<gltf::buffer::Data>,
    /// For each node.
    joint_of: Vec<Option<usize>>,
}

/// A name that none of `taken` has.
fn unique(name: Option<&str>, kind: &str, index: usize, taken: &[String]) -> String {
    let name = name.filter(|name| !name.is_empty()).map_or(format!("{kind}-{index}"), str::to_owned);
    if taken.contains(&name) { format!("{name}-{index}") } else { name }
}

impl Reader {
    fn data(&self, buffer: gltf::Buffer<'_>) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(|data| &data.0[..])
    }

    fn check(&self, accessor: Option<Accessor<'_>>, shapes: &[Dimensions], types: &[DataType]) -> Result<()> {
        let Some(accessor) = accessor else { return Ok(()) };
        let is_inside = |view: gltf::buffer::View<'_>| {
            let (stride, last) = (view.stride().unwrap_or(accessor.size()), accessor.count().checked_sub(1)?);
            let end =
                stride.checked_mul(last)?.checked_add(accessor.offset())?.checked_add(accessor.size())?;
            let fits = view.offset().checked_add(view.length())? <= self.data(view.buffer())?.len();
            Some(fits && stride >= accessor.size() && end <= view.length())
        };
        let index = accessor.index();
        ensure!(
            accessor.sparse().is_none(),
            "accessor {index} is sparse; export it without sparse accessors"
        );
        let has_type = shapes.contains(&accessor.dimensions()) && types.contains(&accessor.data_type());
        ensure!(has_type, "accessor {index} has the wrong type; {REMEDY}");
        ensure!(
            accessor.view().and_then(is_inside) == Some(true),
            "accessor {index} lacks its data; {REMEDY}"
        );
        Ok(())
    }

    fn channel(&self, channel: &gltf::animation::Channel<'_>, joint: usize) -> Result<Channel> {
        let (sampler, property) = (channel.sampler(), channel.target().property());
        self.check(Some(sampler.input()), &[Dimensions::Scalar], &[F32])?;
        match property {
            Property::Rotation => {
                self.check(Some(sampler.output()), &[Dimensions::Vec4], &[F32, I8, U8, I16, U16])?
            }
            _ => self.check(Some(sampler.output()), &[Dimensions::Vec3], &[F32])?,
        }
        let reader = channel.reader(|buffer| self.data(buffer));
        let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
        let values: Vec<Vec4> = match reader.read_outputs() {
            Some(ReadOutputs::Rotations(values)) => values.into_f32().map(Vec4::from).collect(),
            Some(ReadOutputs::Translations(values) | ReadOutputs::Scales(values)) => {
                values.map(|value| Vec3::from(value).extend(0.0)).collect()
            }
            _ => Vec::new(),
        };
        let interpolation = sampler.interpolation();
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let is_whole = !times.is_empty() && times.is_sorted() && values.len() == per_key * times.len();
        ensure!(is_whole, "the keys of an animation are out of order or incomplete; {REMEDY}");
        Ok(Channel { joint, property, interpolation, times, values })
    }

    /// `first_bone` is that of its skin, or its only one.
    fn corners(
        &self,
        primitive: &gltf::Primitive<'_>,
        first_bone: u16,
        is_skinned: bool,
    ) -> Result<Vec<SkinVertex>> {
        self.check(primitive.get(&Semantic::Positions), &[Dimensions::Vec3], &[F32])?;
        self.check(primitive.get(&Semantic::Joints(0)), &[Dimensions::Vec4], &[U8, U16])?;
        self.check(primitive.get(&Semantic::Weights(0)), &[Dimensions::Vec4], &[F32, U8, U16])?;
        self.check(
            primitive.get(&Semantic::Colors(0)),
            &[Dimensions::Vec3, Dimensions::Vec4],
            &[F32, U8, U16],
        )?;
        self.check(primitive.indices(), &[Dimensions::Scalar], &[U8, U16, U32])?;
        let (reader, material) =
            (primitive.reader(|buffer| self.data(buffer)), primitive.material().pbr_metallic_roughness());
        let tint =
            material.base_color_texture().map_or(Vec3::from_slice(&material.base_color_factor()), |_| PLAIN);
        let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32());
        let mut joints = reader.read_joints(0).into_iter().flat_map(|joints| joints.into_u16());
        let mut weights = reader.read_weights(0).into_iter().flat_map(|weights| weights.into_f32());
        let vertex = |position| {
            // Exporters drop a vertex's fifth joint, and not all of them share out its weight.
            let shared_out = |weights: [f32; 4]| {
                Some(Vec4::from(weights) / weights.iter().sum::<f32>()).filter(|it| it.is_finite())
            };
            let bound =
                joints.next().zip(weights.next().and_then(shared_out).map(Into::into)).filter(|_| is_skinned);
            let (joints, weights) = bound.unwrap_or(([0; 4], [1.0, 0.0, 0.0, 0.0]));
            let color = (tint * Vec3::from(colors.next().unwrap_or([1.0; 3]))).into();
            SkinVertex::new(position, joints.map(|joint| joint.saturating_add(first_bone)), weights, color)
        };
        let vertices: Vec<SkinVertex> = reader.read_positions().into_iter().flatten().map(vertex).collect();
        let mut corners = match reader.read_indices() {
            Some(indices) => indices.into_u32().map(|index| vertices.get(index as usize).copied()).collect(),
            None => Some(vertices),
        }
        .with_context(|| format!("a triangle has a corner that does not exist; {REMEDY}"))?;
        corners.truncate(corners.len() / 3 * 3);
        Ok(corners)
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
            self.check(skin.inverse_bind_matrices(), &[Dimensions::Mat4], &[F32])?;
            let binds =
                skin.reader(|buffer| self.data(buffer)).read_inverse_bind_matrices().into_iter().flatten();
            let binds = binds
                .map(|columns| Mat4::from_cols_array_2d(&columns))
                .chain(std::iter::repeat(Mat4::IDENTITY));
            bones.extend(skin.joints().filter_map(|joint| self.joint_of[joint.index()]).zip(binds));
        } else {
            bones.extend(self.joint_of[node.index()].map(|joint| (joint, Mat4::IDENTITY)));
        }
        let triangles = mesh.primitives().filter(|primitive| primitive.mode() == gltf::mesh::Mode::Triangles);
        let corners = triangles.map(|primitive| self.corners(&primitive, first_bone, node.skin().is_some()));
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

/// Checks the indices that the crate's own validation follows blindly, or passes over.
fn document(bytes: &[u8]) -> Result<Gltf> {
    let not_gltf = |error| anyhow!("it is not valid glTF ({error}); {REMEDY}");
    let is_cut = bytes.starts_with(b"glTF") && bytes.get(8..12) != Some(&(bytes.len() as u32).to_le_bytes());
    ensure!(!is_cut, "it is not as long as its header says; copy it again");
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(not_gltf)?;
    let root = document.into_json();
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|it| it.attributes.values());
    let mut targets = root.animations.iter().flat_map(|clip| &clip.channels).map(|channel| &channel.target);
    let is_whole = attributes.all(|accessor| accessor.value() < root.accessors.len())
        && targets.all(|target| {
            target.node.value() < root.nodes.len() && target.path != gltf::json::validation::Checked::Invalid
        });
    ensure!(is_whole, "it refers to something that it does not have; {REMEDY}");
    Ok(Gltf { document: gltf::Document::from_json(root).map_err(not_gltf)?, blob })
}

/// `folder` is where its buffers' files are.
pub fn parse(bytes: &[u8], folder: Option<&Path>) -> Result<Contents> {
    let mut file = document(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
    let is_skinned = file.nodes().any(|node| node.skin().is_some() && node.mesh().is_some());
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
    let buffers = buffers.collect::<Result<_>>()?;
    let (skeleton, rest, joint_of) = skeleton(&file)?;
    let (reader, mut parts, mut bones) = (Reader { buffers, joint_of }, Vec::new(), Vec::new());
    for (node, mesh) in file.nodes().filter_map(|node| node.mesh().map(|mesh| (node, mesh))) {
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

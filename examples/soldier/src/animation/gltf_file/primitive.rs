//! The triangles of one primitive of a mesh.

use afteraction::SkinVertex;
use anyhow::{Context, Result};
use gltf::accessor::Dimensions::{Scalar, Vec3 as Triple, Vec4 as Quadruple};
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};
use rapier3d::glamx::{Vec3, Vec4};

use super::REMEDY;
use super::accessors::Buffers;

/// For a material that is a texture alone.
const PLAIN: Vec3 = Vec3::new(0.55, 0.4, 0.25);

/// With the morph targets at the weights that the file starts with.
fn positions(buffers: &Buffers, primitive: &Primitive<'_>, morph_weights: &[f32]) -> Result<Vec<Vec3>> {
    let read =
        |accessor| Ok::<_, anyhow::Error>(buffers.floats(accessor, &[Triple])?.into_iter().map(Vec3::from));
    let mut positions: Vec<Vec3> = read(primitive.get(&Semantic::Positions))?.collect();
    for (target, &weight) in
        primitive.morph_targets().zip(morph_weights).filter(|(_, weight)| **weight != 0.0)
    {
        positions
            .iter_mut()
            .zip(read(target.positions())?)
            .for_each(|(position, shift)| *position += shift * weight);
    }
    Ok(positions)
}

/// For each vertex, the joints of all its sets with their weights.
fn influences(buffers: &Buffers, primitive: &Primitive<'_>, vertices: usize) -> Result<Vec<Vec<(u16, f32)>>> {
    let mut influences = vec![Vec::new(); vertices];
    for set in (0..).take_while(|&set| primitive.get(&Semantic::Joints(set)).is_some()) {
        let joints = buffers.floats::<4>(primitive.get(&Semantic::Joints(set)), &[Quadruple])?;
        let weights = buffers.floats::<4>(primitive.get(&Semantic::Weights(set)), &[Quadruple])?;
        for ((all, joints), weights) in influences.iter_mut().zip(joints).zip(weights) {
            all.extend(joints.map(|joint| joint as u16).into_iter().zip(weights));
        }
    }
    Ok(influences)
}

/// The four joints that pull most. The others' weight is shared out, which not every exporter does when it drops one.
fn strongest(mut influences: Vec<(u16, f32)>) -> Option<([u16; 4], [f32; 4])> {
    if influences.len() > 4 {
        influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    let four = influences.first_chunk::<4>()?;
    let weights = four.map(|(_, weight)| weight);
    let weights = Vec4::from(weights) / weights.iter().sum::<f32>();
    weights.is_finite().then(|| (four.map(|(joint, _)| joint), weights.into()))
}

/// Three for each triangle. Points and lines have no surface.
fn corner_order(mode: Mode, indices: &[usize]) -> Vec<usize> {
    let triples = indices.windows(3);
    match mode {
        Mode::Triangles => indices[..indices.len() / 3 * 3].to_vec(),
        Mode::TriangleStrip => triples
            .enumerate()
            .flat_map(|(index, it)| [it[0], it[1 + index % 2], it[2 - index % 2]])
            .collect(),
        Mode::TriangleFan => triples.flat_map(|it| [it[1], it[2], indices[0]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    }
}

/// `first_bone` is that of its skin, or its only one.
pub(super) fn corners(
    buffers: &Buffers,
    primitive: &Primitive<'_>,
    morph_weights: &[f32],
    first_bone: u16,
    is_skinned: bool,
) -> Result<Vec<SkinVertex>> {
    let positions = positions(buffers, primitive, morph_weights)?;
    let material = primitive.material().pbr_metallic_roughness();
    let tint =
        material.base_color_texture().map_or(Vec3::from_slice(&material.base_color_factor()), |_| PLAIN);
    let mut colors = buffers.floats(primitive.get(&Semantic::Colors(0)), &[Triple, Quadruple])?.into_iter();
    let vertex = |(position, influences): (&Vec3, _)| {
        let (joints, weights) =
            strongest(influences).filter(|_| is_skinned).unwrap_or(([0; 4], [1.0, 0.0, 0.0, 0.0]));
        let color = (tint * Vec3::from(colors.next().unwrap_or([1.0; 3]))).into();
        SkinVertex::new(
            position.to_array(),
            joints.map(|joint| joint.saturating_add(first_bone)),
            weights,
            color,
        )
    };
    let vertices: Vec<SkinVertex> =
        positions.iter().zip(influences(buffers, primitive, positions.len())?).map(vertex).collect();
    let indices: Vec<usize> = match primitive.indices() {
        Some(indices) => {
            buffers.numbers(&indices, &[Scalar])?.into_iter().map(|[index]| index as usize).collect()
        }
        None => (0..vertices.len()).collect(),
    };
    let corners =
        corner_order(primitive.mode(), &indices).into_iter().map(|index| vertices.get(index).copied());
    corners
        .collect::<Option<_>>()
        .with_context(|| format!("a triangle has a corner that does not exist; {REMEDY}"))
}

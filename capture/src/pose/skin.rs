//! The triangles that a skeleton moves.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3};

use crate::error::PoseError;

/// A corner of a [`Skin`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinVertex {
    /// Where it is in the bind pose.
    pub position: [f32; 3],
    /// Indices into the skin's bones.
    pub bones: [u16; 4],
    /// How much each of those moves it, as shares of their sum.
    pub weights: [f32; 4],
    /// Linear red, green and blue.
    pub color: [f32; 3],
}

impl SkinVertex {
    /// A corner with the fields of these names.
    pub fn new(position: [f32; 3], bones: [u16; 4], weights: [f32; 4], color: [f32; 3]) -> Self {
        Self { position, bones, weights, color }
    }
}

/// A character's surface, bound as in glTF. Clones share it.
#[derive(Clone)]
pub struct Skin(Arc<Surface>);

struct Surface {
    vertices: Vec<SkinVertex>,
    triangles: Vec<[u32; 3]>,
    bones: Vec<(usize, [f32; 16])>,
}

impl Skin {
    /// A bone is the index of a joint, and its inverse bind matrix by columns.
    pub fn new(
        vertices: Vec<SkinVertex>,
        triangles: Vec<[u32; 3]>,
        bones: Vec<(usize, [f32; 16])>,
    ) -> Result<Self, PoseError> {
        let missing = |what, index, count| {
            Err(PoseError::Invalid(format!("a skin uses {what} {index}, but has {count}; check its indices")))
        };
        if let Some(&corner) =
            triangles.as_flattened().iter().find(|&&corner| corner as usize >= vertices.len())
        {
            return missing("vertex", corner, vertices.len());
        }
        let weighted = vertices.iter().flat_map(|vertex| vertex.bones.into_iter().zip(vertex.weights));
        match weighted.filter(|&(_, weight)| weight != 0.0).map(|(bone, _)| bone).max() {
            Some(bone) if usize::from(bone) >= bones.len() => missing("bone", bone.into(), bones.len()),
            _ => Ok(Self(Arc::new(Surface { vertices, triangles, bones }))),
        }
    }
}

impl std::fmt::Debug for Skin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Skin({} triangles)", self.0.triangles.len())
    }
}

/// A skin's vertices and triangles.
pub fn skin_parts(skin: &Skin) -> (&[SkinVertex], &[[u32; 3]]) {
    (&skin.0.vertices, &skin.0.triangles)
}

/// Where each vertex is, given each joint's matrix in model space. A bone without a joint stays put.
pub fn skinned(Skin(surface): &Skin, placed: &[Affine3A]) -> Vec<Vec3> {
    let matrix = |(joint, inverse_bind): &(usize, [f32; 16])| {
        placed.get(*joint).map_or(Mat4::IDENTITY, |&placed| placed * Mat4::from_cols_array(inverse_bind))
    };
    let matrices: Vec<Mat4> = surface.bones.iter().map(matrix).collect();
    let place = |vertex: &SkinVertex| {
        let pull = |(&bone, weight): (&u16, f32)| {
            Some(matrices.get(usize::from(bone))?.transform_point3(vertex.position.into()) * weight)
        };
        vertex.bones.iter().zip(vertex.weights).filter_map(pull).sum::<Vec3>()
            / vertex.weights.iter().sum::<f32>()
    };
    surface.vertices.iter().map(place).collect()
}

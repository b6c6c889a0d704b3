//! Skeletons and their poses, in terms that any engine can fill in.

mod recorder;
mod skin;

use std::collections::BTreeSet;
use std::sync::Arc;

use afteraction_core::registry::check_name;
use glam::{Affine3A, Quat};
pub use recorder::{JOINT_MESSAGE, PoseRecorder, SKELETON_MESSAGE, StoredSkeleton};
use serde::{Deserialize, Serialize};
pub use skin::{Skin, SkinVertex, skin_parts, skinned};

use crate::error::PoseError;

const MAX_JOINTS: usize = 4096;

/// The names and parents of joints. Clones share them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skeleton(Arc<Bones>);

#[derive(Debug, PartialEq, Eq)]
struct Bones {
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    /// Depth first, so every parent comes before its children.
    order: Vec<usize>,
}

impl Skeleton {
    /// Takes each joint's name and the index of its parent, in any order and with any number of roots.
    pub fn new(
        joints: impl IntoIterator<Item = (impl Into<String>, Option<usize>)>,
    ) -> Result<Self, PoseError> {
        let (names, parents): (Vec<String>, Vec<_>) =
            joints.into_iter().map(|(name, parent)| (name.into(), parent)).unzip();
        let invalid = |problem| Err(PoseError::Invalid(problem));
        if !(1..=MAX_JOINTS).contains(&names.len()) {
            return invalid(format!("the skeleton has {} joints; give it 1 to {MAX_JOINTS}", names.len()));
        }
        let mut seen = BTreeSet::new();
        for name in &names {
            check_name(name).map_err(|error| PoseError::Invalid(format!("a joint: {error}")))?;
            if !seen.insert(name) {
                return invalid(format!("two joints are named {name:?}; rename one"));
            }
        }
        let all = &parents;
        let children = |parent| (0..all.len()).rev().filter(move |&joint| all[joint] == parent);
        let (mut order, mut unvisited) = (Vec::new(), children(None).collect::<Vec<_>>());
        while let Some(joint) = unvisited.pop() {
            order.push(joint);
            unvisited.extend(children(Some(joint)));
        }
        if let Some(stray) = (0..names.len()).find(|joint| !order.contains(joint)) {
            return invalid(format!(
                "the parents of {:?} lead to no root; look for a loop or an unknown one",
                names[stray]
            ));
        }
        Ok(Self(Arc::new(Bones { names, parents, order })))
    }

    /// The joints' names.
    pub fn names(&self) -> &[String] {
        &self.0.names
    }

    /// The index of each joint's parent.
    pub fn parents(&self) -> &[Option<usize>] {
        &self.0.parents
    }
}

/// A skeleton's joints, depth first.
pub fn parents_first(skeleton: &Skeleton) -> &[usize] {
    &skeleton.0.order
}

/// A joint's transform, relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// In the model's units.
    #[serde(default)]
    pub translation: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// On each axis.
    #[serde(default = "unscaled")]
    pub scale: [f32; 3],
}

fn unscaled() -> [f32; 3] {
    [1.0; 3]
}

impl Default for Joint {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: Quat::IDENTITY.into(), scale: unscaled() }
    }
}

/// Replaces `placed` with each joint's matrix in model space.
pub fn place_joints(skeleton: &Skeleton, joints: &[Joint], placed: &mut Vec<Affine3A>) {
    placed.resize(joints.len(), Affine3A::IDENTITY);
    for &index in &skeleton.0.order {
        let Joint { translation, rotation, scale } = joints[index];
        let rotation = Quat::from_array(rotation).normalize();
        let local = Affine3A::from_scale_rotation_translation(scale.into(), rotation, translation.into());
        placed[index] = skeleton.0.parents[index].map_or(local, |parent| placed[parent] * local);
    }
}

/// A skeleton at one moment.
#[derive(Clone, Debug)]
pub struct Pose {
    skeleton: Skeleton,
    joints: Vec<Joint>,
    skin: Option<Skin>,
}

impl Pose {
    /// Takes a transform for each joint, in the skeleton's order.
    pub fn new(skeleton: &Skeleton, joints: impl IntoIterator<Item = Joint>) -> Result<Self, PoseError> {
        let (joints, wanted): (Vec<_>, _) = (joints.into_iter().collect(), skeleton.names().len());
        if joints.len() != wanted {
            let given = joints.len();
            return Err(PoseError::Invalid(format!(
                "a pose has {given} transforms for {wanted} joints; give one each"
            )));
        }
        Ok(Self { skeleton: skeleton.clone(), joints, skin: None })
    }

    /// Adds the character's surface, which a test report then draws. It is not stored.
    #[must_use]
    pub fn with_skin(self, skin: &Skin) -> Self {
        Self { skin: Some(skin.clone()), ..self }
    }

    /// Its skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Its transforms.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Its surface.
    pub fn skin(&self) -> Option<&Skin> {
        self.skin.as_ref()
    }
}

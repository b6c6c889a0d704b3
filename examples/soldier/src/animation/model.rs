//! The character: its skeleton, clips and surface. It is an asset, with a fingerprint for each clip.

use std::sync::Arc;

use afteraction::{Builder, Skeleton, Skin, SkinVertex, State, fingerprint};
use anyhow::{Context, ensure};
use rapier3d::glamx::{Mat4, Vec3};

use super::clip::Clip;
use super::gltf_file::{self, Contents, Part};
use super::posture::{Posture, Transform};
use super::roles::Roles;
use crate::{Setup, body};

const ASSET: &str = "character";

pub struct Model {
    pub skeleton: Skeleton,
    pub rest: Vec<Transform>,
    clips: Vec<Clip>,
    pub roles: Roles,
    /// Those that the setup shows.
    pub parts: Vec<Part>,
    /// Each a joint with its inverse bind matrix.
    pub bones: Vec<(usize, Mat4)>,
    /// The same surface, for reports on poses.
    pub skin: Skin,
    /// Stands it on the ground, at a soldier's size.
    pub fit: Mat4,
    /// The joint with a planted fault.
    pub bent: Option<usize>,
}

fn whole_skin(parts: &[Part], bones: &[(usize, Mat4)]) -> anyhow::Result<Skin> {
    let vertices: Vec<SkinVertex> = parts.iter().flat_map(|part| &part.corners).copied().collect();
    let triangles =
        (0..vertices.len() as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
    let bones = bones.iter().map(|(joint, matrix)| (*joint, matrix.to_cols_array()));
    Ok(Skin::new(vertices, triangles.collect(), bones.collect())?)
}

impl Model {
    fn new(
        Contents { skeleton, rest, clips, mut parts, bones }: Contents,
        setup: &Setup,
    ) -> anyhow::Result<Self> {
        let (names, Setup { bend, .. }) = (skeleton.names(), setup);
        let bent = names.iter().position(|name| name == bend);
        ensure!(
            bent.is_some() || bend.is_empty(),
            "it has no joint {bend:?} to bend; choose one of {names:?}"
        );
        let (skin, roles) = (whole_skin(&parts, &bones)?, Roles::guess(&skeleton, &clips));
        let mut model =
            Self { skeleton, rest, clips, roles, parts: Vec::new(), bones, skin, fit: Mat4::IDENTITY, bent };

        let matrices = model.bone_matrices(&Posture::at_rest(&model));
        let at_rest = parts.iter().flat_map(|part| &part.corners).map(|corner| {
            let pulls = corner.bones.iter().zip(corner.weights).filter(|(_, weight)| *weight != 0.0);
            pulls
                .map(|(&bone, weight)| {
                    matrices[usize::from(bone)].transform_point3(corner.position.into()) * weight
                })
                .sum()
        });
        let (low, high) =
            at_rest.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
        let scale = body::HEIGHT / (high - low).max_element();
        ensure!(scale.is_normal(), "its mesh has no size; check the file in an editor");
        model.fit = Mat4::from_scale(Vec3::splat(scale)) * Mat4::from_translation(-low.y * Vec3::Y);

        parts.retain(|part| {
            (setup.helmet || part.name != "helmet") && (setup.weapon || part.name != "weapon")
        });
        (model.skin, model.parts) = (whole_skin(&parts, &model.bones)?, parts);
        Ok(model)
    }

    pub fn register(setup: &Setup, game: &mut Builder) -> anyhow::Result<()> {
        let contents = match setup.model.as_str() {
            "" => gltf_file::parse(include_bytes!("../../character/soldier.glb"), None),
            path => gltf_file::load(path.as_ref()),
        };
        let model = contents.and_then(|contents| Self::new(contents, setup));
        let model = model.with_context(|| {
            format!("the model {:?}", if setup.model.is_empty() { "soldier.glb" } else { &setup.model })
        })?;
        for clip in &model.clips {
            game.asset_with_fingerprint(&format!("clip/{}", clip.name), (), clip.fingerprint()?);
        }
        let rest = Posture::at_rest(&model).to_pose().map(|pose| pose.joints().to_vec());
        let skeleton = fingerprint(&(model.skeleton.names(), model.skeleton.parents(), rest))?;
        game.asset_with_fingerprint(ASSET, model, skeleton);
        Ok(())
    }

    pub fn of(state: &State) -> Arc<Self> {
        state.asset(ASSET).expect("the game is built with its character")
    }

    pub fn sample(&self, clip: Option<usize>, seconds: f32) -> Posture<'_> {
        let mut posture = Posture::at_rest(self);
        clip.iter().for_each(|&clip| self.clips[clip].sample(seconds, &mut posture));
        posture
    }

    pub fn seconds_of(&self, clip: Option<usize>) -> f32 {
        clip.map_or(1.0, |clip| self.clips[clip].seconds())
    }

    /// What each bone does to a vertex.
    pub fn bone_matrices(&self, posture: &Posture<'_>) -> Vec<Mat4> {
        self.bones.iter().map(|&(joint, inverse_bind)| posture.matrix(joint) * inverse_bind).collect()
    }
}

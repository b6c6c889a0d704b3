//! A model's joints at one moment, and the ways to blend, aim and bend them.

use afteraction::{Joint, Pose};
use rapier3d::glamx::{Mat4, Quat, Vec3};

use super::Model;

#[derive(Clone, Copy)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

#[derive(Clone)]
pub struct Posture<'m> {
    pub model: &'m Model,
    pub joints: Vec<Transform>,
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    from.try_normalize()
        .zip(to.try_normalize())
        .map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

impl<'m> Posture<'m> {
    pub fn at_rest(model: &'m Model) -> Self {
        Self { model, joints: model.rest.clone() }
    }

    /// A joint and its ancestors, the nearest first.
    pub fn chain(&self, joint: usize) -> impl Iterator<Item = usize> + use<'m> {
        let parents = self.model.skeleton.parents();
        std::iter::successors(Some(joint), |&joint| parents[joint])
    }

    /// In model space, as are all the positions and turns below.
    pub fn matrix(&self, joint: usize) -> Mat4 {
        self.chain(joint).map(|joint| self.joints[joint]).fold(Mat4::IDENTITY, |below, local| {
            Mat4::from_scale_rotation_translation(local.scale, local.rotation, local.translation) * below
        })
    }

    pub fn position(&self, joint: usize) -> Vec3 {
        self.matrix(joint).w_axis.truncate()
    }

    fn rotation(&self, joint: usize) -> Quat {
        self.chain(joint).fold(Quat::IDENTITY, |below, joint| self.joints[joint].rotation * below).normalize()
    }

    fn turn(&mut self, joint: usize, turn: Quat) {
        let (own, local) = (self.rotation(joint), &mut self.joints[joint].rotation);
        *local = (*local * own.inverse() * turn * own).normalize();
    }

    pub fn shift(&mut self, joint: usize, by: Vec3) {
        let parent = self.chain(joint).nth(1).map_or(Mat4::IDENTITY, |parent| self.matrix(parent));
        self.joints[joint].translation += parent.inverse().transform_vector3(by);
    }

    pub fn blend(&mut self, other: &Self, share: f32) {
        for (own, other) in self.joints.iter_mut().zip(&other.joints) {
            own.translation = own.translation.lerp(other.translation, share);
            own.rotation = own.rotation.slerp(other.rotation, share).normalize();
            own.scale = own.scale.lerp(other.scale, share);
        }
    }

    /// Takes a joint and all below it from another posture.
    pub fn splice(&mut self, other: &Self, top: usize) {
        for joint in (0..other.joints.len()).filter(|&joint| other.chain(joint).any(|above| above == top)) {
            self.joints[joint] = other.joints[joint];
        }
    }

    /// Turns a joint of a model that faces along z towards a point, by `share` of up to `limit` radians.
    pub fn look_at(&mut self, joint: usize, target: Vec3, limit: f32, share: f32) {
        let way = target - self.position(joint);
        let level = way.with_y(0.0);
        let whole =
            arc(level, way) * Quat::from_rotation_y(rapier3d::glamx::Vec2::new(way.z, way.x).to_angle());
        self.turn(joint, Quat::IDENTITY.slerp(Quat::IDENTITY.rotate_towards(whole, limit), share));
    }

    /// Bends a leg so that its foot comes as near to a point as it can, and stays as level as it was.
    pub fn reach(&mut self, [hip, knee, foot]: [usize; 3], target: Vec3) {
        let ([top, middle, end], sole) =
            ([hip, knee, foot].map(|joint| self.position(joint)), self.rotation(foot));
        let (thigh, shin, way) =
            (top.distance(middle), middle.distance(end), (target - top).normalize_or(-Vec3::Y));
        let length = top.distance(target).min(thigh + shin).max((thigh - shin).abs()).max(f32::MIN_POSITIVE);
        let along = (thigh * thigh - shin * shin + length * length) / (2.0 * length);
        // A straight leg has no side to which it bends, so the knee is nudged forwards.
        let bend =
            (middle - top).reject_from_normalized((end - top).normalize_or(way)) + Vec3::Z * thigh * 0.01;
        let aside = bend.reject_from_normalized(way).normalize_or_zero()
            * (thigh * thigh - along * along).max(0.0).sqrt();
        self.turn(hip, arc(middle - top, way * along + aside));
        let middle = self.position(knee);
        self.turn(knee, arc(self.position(foot) - middle, target - middle));
        self.turn(foot, sole * self.rotation(foot).inverse());
    }

    /// For afteraction's pose capture.
    pub fn to_pose(&self) -> Option<Pose> {
        let joints = self.joints.iter().map(|joint| Joint {
            translation: joint.translation.into(),
            rotation: joint.rotation.into(),
            scale: joint.scale.into(),
        });
        Some(Pose::new(&self.model.skeleton, joints).ok()?.with_skin(&self.model.skin))
    }
}

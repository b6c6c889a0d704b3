//! The errors between two poses, in local and in model space.

use afteraction_capture::{Joint, Skeleton, parents_first, place_joints};
use glam::{Affine3A, Quat, Vec3};
use serde::{Serialize, Serializer};

/// How far one transform is from another. What is not a number, or not a rotation, is infinitely far from anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JointDeviation {
    /// Between the translations.
    #[serde(serialize_with = "number_or_inf")]
    pub distance: f32,
    /// The angle of the turn from one to the other, so q and −q are 0 apart.
    #[serde(serialize_with = "number_or_inf")]
    pub degrees: f32,
    /// The largest difference in scale on any axis.
    #[serde(serialize_with = "number_or_inf")]
    pub scale: f32,
}

fn number_or_inf<S: Serializer>(number: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    if number.is_finite() { serializer.serialize_f32(*number) } else { serializer.serialize_str("inf") }
}

#[inline]
fn apart<const N: usize>(a: [f32; N], b: [f32; N], measure: impl FnOnce() -> f32) -> f32 {
    let error = if a == b && a.iter().all(|number| number.is_finite()) { 0.0 } else { measure() };
    if error.is_nan() { f32::INFINITY } else { error }
}

/// The arc tangent keeps small angles exact, where an arc cosine would round them to 0 or to 0.04°.
#[inline]
fn degrees_between(a: Quat, b: Quat) -> f32 {
    let turn = a.conjugate() * b;
    let (sine, cosine) = (turn.xyz().length(), turn.w.abs());
    match () {
        () if !(sine + cosine).is_normal() => f32::INFINITY,
        () if a == b || a == -b => 0.0,
        () => 2.0 * sine.atan2(cosine).to_degrees(),
    }
}

impl JointDeviation {
    #[inline]
    pub(super) fn between(a: &Joint, b: &Joint) -> Self {
        let scales = || (Vec3::from(a.scale) - Vec3::from(b.scale)).abs();
        Self {
            distance: apart(a.translation, b.translation, || {
                Vec3::from(a.translation).distance(b.translation.into())
            }),
            degrees: degrees_between(Quat::from_array(a.rotation), Quat::from_array(b.rotation)),
            scale: apart(
                a.scale,
                b.scale,
                || if scales().is_nan() { f32::NAN } else { scales().max_element() },
            ),
        }
    }

    pub(super) fn exceeds(&self, limit: &Self) -> bool {
        self.distance > limit.distance || self.degrees > limit.degrees || self.scale > limit.scale
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self {
            distance: self.distance.max(other.distance),
            degrees: self.degrees.max(other.degrees),
            scale: self.scale.max(other.scale),
        }
    }

    /// How far it can move a point that is `reach` from the joint. It makes the three kinds comparable.
    pub(super) fn visible(&self, reach: f32) -> f32 {
        self.distance + reach * (self.degrees.to_radians() + self.scale)
    }
}

/// A pose in model space.
#[derive(Default)]
pub(super) struct Placed {
    matrices: Vec<Affine3A>,
    pub joints: Vec<Joint>,
}

impl Placed {
    /// Rotations and scales are chained by themselves, since a sheared matrix has neither.
    pub fn update(&mut self, skeleton: &Skeleton, local: &[Joint]) {
        place_joints(skeleton, local, &mut self.matrices);
        self.joints.resize(local.len(), Joint::default());
        for &index in parents_first(skeleton) {
            let parent = skeleton.parents()[index].map_or(Joint::default(), |parent| self.joints[parent]);
            self.joints[index] = Joint {
                translation: self.matrices[index].translation.into(),
                rotation: (Quat::from_array(parent.rotation) * Quat::from_array(local[index].rotation))
                    .into(),
                scale: (Vec3::from(parent.scale) * Vec3::from(local[index].scale)).into(),
            };
        }
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.joints.iter().map(|joint| joint.translation.into())
    }

    /// The mean length of its bones, or 1 if it has none.
    pub fn reach(&self, skeleton: &Skeleton) -> f32 {
        let length = |(at, parent): (Vec3, &Option<usize>)| {
            Some(at.distance(self.joints[(*parent)?].translation.into()))
        };
        let lengths: Vec<f32> = self
            .positions()
            .zip(skeleton.parents())
            .filter_map(length)
            .filter(|length| length.is_normal())
            .collect();
        if lengths.is_empty() { 1.0 } else { lengths.iter().sum::<f32>() / lengths.len() as f32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_measured_in_degrees_whichever_sign_its_quaternion_has() {
        let turned = |rotation: Quat| {
            JointDeviation::between(
                &Joint::default(),
                &Joint { rotation: rotation.to_array(), ..Joint::default() },
            )
        };
        let quarter = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        assert!((turned(quarter).degrees - 90.0).abs() < 1e-3);
        assert!((turned(-quarter).degrees - 90.0).abs() < 1e-3);
        assert_eq!(turned(-Quat::IDENTITY).degrees, 0.0);
    }
}

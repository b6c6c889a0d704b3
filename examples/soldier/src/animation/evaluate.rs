//! Works out a soldier's pose, and marks each feature that this passes through.

use afteraction::{Combination, Feature, State};
use rapier3d::glamx::{Mat4, Quat, Vec2, Vec3};

use super::{Gesture, Layer, Model, Motion, Playing, Posture};
use crate::level::Level;
use crate::soldier::Soldier;
use crate::{Setup, body};

const FULL_BODY: Feature = Feature::new("F", "full body");
const DIRECTIONAL: Feature = Feature::new("d", "between two directions");
const TRANSITION: Feature = Feature::new("2", "in transition to");
const SPLICE: Feature = Feature::new("s", "with a splice of");
const HEAD: Feature = Feature::new("h", "head");
const UPPER_BODY: Feature = Feature::new("u", "upper body");
const NOTHING: Feature = Feature::new("o", "nothing");
const LOOK_AT: Feature = Feature::new("l", "with look-at");
const FOOT_IK: Feature = Feature::new("k", "with foot IK");

/// In radians.
const NECK_LIMIT: f32 = 1.2;
/// How far above or below the soldier a foot finds ground, and how little is not worth bending for.
const FOOT_REACH: f32 = 0.4;
const LEVEL_GROUND: f32 = 0.015;
/// A direction with less of a share than this is not blended in.
const SLIGHT: f32 = 0.02;

fn layered<'m, T>(
    layer: &Layer<T>,
    marks: &mut Combination,
    play: impl Fn(&Playing<T>, &mut Combination) -> Posture<'m>,
) -> Option<Posture<'m>> {
    let (oldest, later) = layer.0.split_first()?;
    let mut posture = play(oldest, marks);
    for playing @ Playing { share, .. } in later {
        let next = play(playing, marks.mark(TRANSITION));
        posture.blend(&next, share * share * (3.0 - 2.0 * share));
    }
    Some(posture)
}

/// The clips of both directions are at the same point of their strides.
fn walking<'m>(model: &'m Model, stride: f32, seconds: f32, marks: &mut Combination) -> Posture<'m> {
    let (way, [forward, back, left, right]) = (Vec2::from_angle(stride), model.roles.walks);
    let strides = seconds / model.seconds_of(forward);
    let sample = |clip| model.sample(clip, strides * model.seconds_of(clip));
    let (along, across) =
        (if way.x >= 0.0 { forward } else { back }, if way.y >= 0.0 { left } else { right });
    match way.y.abs() / way.abs().element_sum() {
        sideways if sideways < SLIGHT || along == across => sample(along),
        sideways if sideways > 1.0 - SLIGHT => sample(across),
        sideways => {
            marks.mark(DIRECTIONAL);
            let mut posture = sample(along);
            posture.blend(&sample(across), sideways);
            posture
        }
    }
}

fn splice(
    posture: &mut Posture<'_>,
    layer: &Layer<Option<Gesture>>,
    top: usize,
    part: Feature,
    marks: &mut Combination,
) {
    if layer.0.iter().all(|playing| playing.what.is_none()) {
        return;
    }
    let model = posture.model;
    let spliced = marks.nest(SPLICE, |marks| {
        layered(layer, marks, |playing, marks| {
            marks.mark(if playing.what.is_some() { part } else { NOTHING });
            let sample = |gesture| model.sample(model.roles.gesture(gesture), playing.seconds);
            playing.what.map_or_else(|| posture.clone(), sample)
        })
    });
    spliced.iter().for_each(|spliced| posture.splice(spliced, top));
}

/// Sinks the body to the lowest foothold, and raises each foot to its own.
fn plant_feet(posture: &mut Posture<'_>, soldier: &Soldier, level: &Level, marks: &mut Combination) {
    let (place, legs) = (placement(posture.model, soldier), &posture.model.roles.legs);
    let ground = |&[.., foot]: &[usize; 3]| {
        let above =
            place.transform_point3(posture.position(foot)).with_y(soldier.pos[1] - body::SKIN + FOOT_REACH);
        level.cast_ray(above, -Vec3::Y, 2.0 * FOOT_REACH).map_or(0.0, |hit| FOOT_REACH - hit.time_of_impact)
    };
    let heights: Vec<f32> = legs.iter().map(ground).collect();
    if heights.iter().all(|height| height.abs() < LEVEL_GROUND) {
        return;
    }
    marks.mark(FOOT_IK);
    let up = place.inverse().transform_vector3(Vec3::Y);
    let targets: Vec<Vec3> =
        legs.iter().zip(&heights).map(|(leg, &height)| posture.position(leg[2]) + up * height).collect();
    let root = posture.chain(legs[0][0]).last().unwrap_or_default();
    posture.shift(root, up * heights.into_iter().fold(0.0, f32::min));
    legs.iter().zip(targets).for_each(|(&leg, target)| posture.reach(leg, target));
}

/// From model space into the world.
pub fn placement(model: &Model, soldier: &Soldier) -> Mat4 {
    let feet = Vec3::from(soldier.pos) - Vec3::Y * body::SKIN;
    Mat4::from_rotation_translation(Quat::from_rotation_y(soldier.animator.heading), feet) * model.fit
}

pub fn evaluate<'m>(model: &'m Model, soldier: &Soldier, state: &State) -> (Posture<'m>, Combination) {
    let (animator, roles, mut marks) = (&soldier.animator, &model.roles, Combination::new());
    let full_body = layered(&animator.body, &mut marks, |playing, marks| {
        marks.mark(FULL_BODY);
        match playing.what {
            Motion::Idle => model.sample(roles.idle, playing.seconds),
            Motion::Walk => walking(model, animator.stride, playing.seconds, marks),
            Motion::Jump => model.sample(roles.jump, playing.seconds),
        }
    });
    let mut posture = full_body.unwrap_or_else(|| Posture::at_rest(model));
    if let Some(spine) = roles.spine {
        splice(&mut posture, &animator.upper, spine, UPPER_BODY, &mut marks);
    }
    if let Some(head) = roles.head {
        splice(&mut posture, &animator.head, head, HEAD, &mut marks);
        if let (target, share @ 0.001..) = animator.gaze {
            marks.mark(LOOK_AT);
            let target = placement(model, soldier).inverse().transform_point3(target.into());
            posture.look_at(head, target, NECK_LIMIT, share);
        }
    }
    if soldier.is_grounded {
        plant_feet(&mut posture, soldier, &Level::of(state), &mut marks);
    }
    if let Some(joint) = model.bent {
        posture.joints[joint].rotation *= Quat::from_rotation_x(2_f32.to_radians());
    }
    if state.setup::<Setup>().negate_rotations {
        posture.joints.iter_mut().for_each(|joint| joint.rotation = -joint.rotation);
    }
    (posture, marks)
}

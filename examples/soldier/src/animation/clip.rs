//! Samples glTF animations.

use gltf::animation::{Interpolation, Property};
use rapier3d::glamx::{Quat, Vec4};

use super::posture::Posture;

pub struct Channel {
    pub joint: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Rising, and at least one.
    pub times: Vec<f32>,
    /// One for each time, or for a spline three: the tangent before, the value and the tangent after.
    pub values: Vec<Vec4>,
}

impl Channel {
    fn at(&self, time: f32) -> Vec4 {
        let after = self.times.partition_point(|&key| key <= time);
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let length = self.times[to] - self.times[from];
        let t = if length > 0.0 { (time - self.times[from]) / length } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                let [from, to] = [from, to].map(|key| Quat::from_vec4(self.values[key]).normalize());
                from.slerp(to, t).into()
            }
            Interpolation::Linear => self.values[from].lerp(self.values[to], t),
            Interpolation::CubicSpline => {
                let (start, leaving) = (self.values[3 * from + 1], self.values[3 * from + 2] * length);
                let (arriving, end) = (self.values[3 * to] * length, self.values[3 * to + 1]);
                start.lerp(end, t * t * (3.0 - 2.0 * t))
                    + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)
            }
        }
    }
}

pub struct Clip {
    pub name: String,
    pub channels: Vec<Channel>,
}

impl Clip {
    pub fn seconds(&self) -> f32 {
        self.channels
            .iter()
            .filter_map(|channel| channel.times.last().copied())
            .fold(f32::MIN_POSITIVE, f32::max)
    }

    /// Sets the joints that it moves. It loops.
    pub fn sample(&self, seconds: f32, posture: &mut Posture<'_>) {
        let time = seconds % self.seconds();
        for channel in &self.channels {
            let (value, joint) = (channel.at(time), &mut posture.joints[channel.joint]);
            match channel.property {
                Property::Translation => joint.translation = value.truncate(),
                Property::Rotation => joint.rotation = Quat::from_vec4(value.normalize_or(Vec4::W)),
                _ => joint.scale = value.truncate(),
            }
        }
    }

    pub fn fingerprint(&self) -> anyhow::Result<u64> {
        let keys = self.channels.iter().map(|Channel { joint, property, interpolation, times, values }| {
            (joint, property, interpolation, times, values.iter().map(Vec4::to_array).collect::<Vec<_>>())
        });
        Ok(afteraction::fingerprint(&keys.collect::<Vec<_>>())?)
    }
}

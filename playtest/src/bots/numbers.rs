//! The numbers of a plan, which are checked as they are read.

use glam::Vec3;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Finite(pub f32);

impl TryFrom<f32> for Finite {
    type Error = &'static str;

    fn try_from(number: f32) -> std::result::Result<Self, Self::Error> {
        (number.abs() <= 1e6).then_some(Self(number)).ok_or("give a number between -1000000 and 1000000")
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Positive(pub f32);

impl TryFrom<f32> for Positive {
    type Error = &'static str;

    fn try_from(number: f32) -> std::result::Result<Self, Self::Error> {
        (0.001..=1e6).contains(&number).then_some(Self(number)).ok_or("give a number from 0.001 to 1000000")
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Finite>")]
pub(super) struct Point(pub Vec3);

impl TryFrom<Vec<Finite>> for Point {
    type Error = &'static str;

    fn try_from(numbers: Vec<Finite>) -> std::result::Result<Self, Self::Error> {
        let [x, y, z] = numbers[..] else { return Err("write a point as [x, y, z], with y up") };
        Ok(Self(Vec3::new(x.0, y.0, z.0)))
    }
}

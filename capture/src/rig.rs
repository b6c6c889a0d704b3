//! Cameras on the vertices of a solid, all looking at its centre. Y is up.

use glam::Vec3;
use serde::Deserialize;

const GOLDEN: f32 = 1.618_034;
const FIELD_OF_VIEW: f32 = std::f32::consts::FRAC_PI_4;

/// The solid whose vertices carry a rig's cameras.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Solid {
    /// 4 views.
    Tetrahedron,
    /// 6 views.
    Octahedron,
    /// 8 views.
    Cube,
    /// 12 views.
    Icosahedron,
    /// 20 views.
    Dodecahedron,
    /// 24 views.
    Rhombicuboctahedron,
}

/// Which of a solid's vertices carry cameras. Those level with the centre belong to both halves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Half {
    /// Every one.
    #[default]
    All,
    /// None from below.
    Upper,
    /// None from above.
    Lower,
}

/// A perspective camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub eye: [f32; 3],
    /// What it looks at.
    pub target: [f32; 3],
    /// Which way is up in its picture.
    pub up: [f32; 3],
    /// The angle from the bottom of its picture to the top, in radians.
    pub vertical_fov: f32,
}

/// Cameras around a point, whose pictures are all taken at the same tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rig {
    solid: Solid,
    half: Half,
    centre: Vec3,
    distance: f32,
}

impl Solid {
    /// Unit vectors, the highest first. The order is part of the names of references.
    fn vertices(self) -> Vec<Vec3> {
        let (bases, turns): (&[Vec3], &[usize]) = match self {
            Self::Tetrahedron | Self::Cube => (&[Vec3::ONE], &[1]),
            Self::Octahedron => (&[Vec3::X], &[3]),
            Self::Icosahedron => (&[Vec3::new(0.0, 1.0, GOLDEN)], &[3]),
            Self::Dodecahedron => (&[Vec3::ONE, Vec3::new(0.0, 1.0 / GOLDEN, GOLDEN)], &[1, 3]),
            Self::Rhombicuboctahedron => (&[Vec3::new(1.0, 1.0, 1.0 + std::f32::consts::SQRT_2)], &[3]),
        };
        let mut vertices = Vec::new();
        for (base, &turns) in bases.iter().zip(turns) {
            for (turn, signs) in (0..turns).flat_map(|turn| (0..8u8).map(move |signs| (turn, signs))) {
                let vertex = Vec3::from_array(std::array::from_fn(|axis| {
                    base[(axis + turn) % 3] * if signs >> axis & 1 == 0 { 1.0 } else { -1.0 }
                }));
                let is_skipped = self == Self::Tetrahedron && signs.count_ones() % 2 == 1;
                if !is_skipped && !vertices.contains(&vertex) {
                    vertices.push(vertex);
                }
            }
        }
        vertices.sort_by(|a, b| (b.y + 0.0).total_cmp(&(a.y + 0.0)));
        vertices.into_iter().map(Vec3::normalize).collect()
    }
}

impl Rig {
    /// Cameras at a distance from a centre.
    pub fn around(solid: Solid, half: Half, centre: [f32; 3], distance: f32) -> Self {
        Self { solid, half, centre: centre.into(), distance }
    }

    /// Cameras as near as they can be while a sphere fits each picture of this width over height.
    pub fn fitting(solid: Solid, half: Half, centre: [f32; 3], radius: f32, aspect: f32) -> Self {
        let narrowest = ((FIELD_OF_VIEW / 2.0).tan() * aspect.min(1.0)).atan();
        Self::around(solid, half, centre, radius / narrowest.sin())
    }

    fn directions(&self) -> impl Iterator<Item = Vec3> {
        self.solid.vertices().into_iter().filter(|vertex| match self.half {
            Half::All => true,
            Half::Upper => vertex.y >= 0.0,
            Half::Lower => vertex.y <= 0.0,
        })
    }

    /// Its cameras, the highest first.
    pub fn cameras(&self) -> Vec<Camera> {
        let camera = |direction: Vec3| Camera {
            eye: (self.centre + direction * self.distance).into(),
            target: self.centre.into(),
            up: if direction.y.abs() > 0.999 { Vec3::Z } else { Vec3::Y }.into(),
            vertical_fov: FIELD_OF_VIEW,
        };
        self.directions().map(camera).collect()
    }

    /// The solid's edges between its cameras, for drawing the rig while placing it.
    pub fn wireframe(&self) -> Vec<[[f32; 3]; 2]> {
        let all = self.solid.vertices();
        let edge = all[1..].iter().map(|vertex| vertex.distance(all[0])).fold(f32::INFINITY, f32::min);
        let corners: Vec<Vec3> = self.directions().collect();
        let pairs =
            corners.iter().enumerate().flat_map(|(index, &a)| corners[..index].iter().map(move |&b| [a, b]));
        pairs
            .filter(|[a, b]| a.distance(*b) < 1.01 * edge)
            .map(|ends| ends.map(|end| (self.centre + end * self.distance).into()))
            .collect()
    }
}

//! Cuts seeded holes into a level's floor, to count how many of them bots find.
//!
//! Where a hole may go follows from the mesh alone, and owes nothing to the bots' survey.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use afteraction::Rng;
use rapier3d::glamx::Vec3;

use crate::body::{HEIGHT, RADIUS, SKIN, SLOPE_DEGREES};
use crate::obj::Mesh;

/// The least radius of a hole, by which the soldier just fits, and the greatest of one that is cut out.
const LEAST_RADIUS: f32 = RADIUS + SKIN + 0.03;
const MOST_RADIUS: f32 = 1.0;
/// In square metres. Smaller floors are the tops of things.
const LEAST_FLOOR: f32 = 10.0;
/// A finding this near a hole is about it, so holes lie twice as far apart.
const NEAR: f32 = 1.0;
const MAX_TRIES: usize = 20_000;

type Triangle = [Vec3; 3];

/// A convex hole.
pub struct Hole {
    /// In the order of a floor's corners.
    outline: Vec<Vec3>,
    /// The middle of the widest circle in it.
    middle: Vec3,
}

fn edges(outline: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// Seen from above, how far a point is inside an edge of a floor's outline.
fn inside_by((from, to): (Vec3, Vec3), point: Vec3) -> f32 {
    (to - from).with_y(0.0).normalize_or_zero().cross(point - from).y
}

fn normal([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a)
}

/// Seen from above.
fn area(outline: &[Vec3]) -> f32 {
    edges(outline).map(|(from, to)| (from - outline[0]).cross(to - outline[0]).y).sum::<f32>() / 2.0
}

/// The part of a polygon that is inside an edge.
fn clip(polygon: &[Vec3], edge: (Vec3, Vec3)) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (from, to) in edges(polygon) {
        let (before, after) = (inside_by(edge, from), inside_by(edge, to));
        kept.extend((before >= 0.0).then_some(from));
        kept.extend((before * after < 0.0).then(|| from.lerp(to, before / (before - after))));
    }
    kept
}

fn regular(middle: Vec3, radius: f32, corners: u8, turn: f32) -> Vec<Vec3> {
    let angle = TAU / f32::from(corners);
    let reach = radius / (angle / 2.0).cos();
    (0..corners).map(|corner| middle + Vec3::X.rotate_y(turn + angle * f32::from(corner)) * reach).collect()
}

impl Hole {
    /// Whether a finding is about it.
    pub fn is_at(&self, point: [f32; 3]) -> bool {
        let point = Vec3::from(point);
        let to_edge = |(from, to): (Vec3, Vec3)| {
            let (along, off) = ((to - from).with_y(0.0), (point - from).with_y(0.0));
            off.distance(along * (off.dot(along) / along.length_squared()).clamp(0.0, 1.0))
        };
        let is_over = edges(&self.outline).all(|edge| inside_by(edge, point) >= 0.0)
            || edges(&self.outline).any(|edge| to_edge(edge) <= NEAR);
        is_over && self.outline.iter().any(|corner| (corner.y - point.y).abs() <= NEAR + MOST_RADIUS)
    }

    /// Where it is widest.
    pub fn middle(&self) -> [f32; 3] {
        self.middle.into()
    }

    /// The part of a face that is over or under an outline, and within a soldier's height of the hole.
    fn overlap(&self, outline: &[Vec3], face: &Triangle) -> Option<Vec<Vec3>> {
        let part = edges(outline).fold(face.to_vec(), |part, edge| clip(&part, edge));
        let is_near = part.iter().any(|at| at.y < self.middle.y + HEIGHT + 0.2)
            && part.iter().any(|at| at.y > self.middle.y - HEIGHT - 0.2);
        is_near.then_some(part)
    }

    /// Whether it lies wholly in the floor, and has nothing else just over or under its middle.
    fn fits(&self, floor: &[Triangle], others: &[Triangle]) -> bool {
        let in_floor: f32 =
            floor.iter().filter_map(|face| self.overlap(&self.outline, face)).map(|it| area(&it)).sum();
        let shaft = regular(self.middle, LEAST_RADIUS, 12, 0.0);
        (in_floor / area(&self.outline) - 1.0).abs() < 0.01
            && others.iter().all(|face| self.overlap(&shaft, face).is_none())
    }

    fn is_near(&self, other: &Self) -> bool {
        let reach =
            |hole: &Self| hole.outline.iter().map(|corner| corner.distance(hole.middle)).fold(0.0, f32::max);
        self.middle.distance(other.middle) < reach(self) + reach(other) + 2.0 * NEAR
    }

    /// What is left of a face of the floor.
    fn cut(&self, face: Triangle) -> Vec<Triangle> {
        if self.overlap(&self.outline, &face).is_none_or(|part| area(&part) < 1e-4) {
            return vec![face];
        }
        let mut pieces = Vec::new();
        let mut rest = face.to_vec();
        for (from, to) in edges(&self.outline) {
            let outside = clip(&rest, (to, from));
            pieces
                .extend((2..outside.len()).map(|corner| [outside[0], outside[corner - 1], outside[corner]]));
            rest = clip(&rest, (from, to));
        }
        pieces.retain(|piece| area(piece) > 1e-6);
        pieces
    }
}

/// The faces of large stretches that face up and can be walked on, and all the others.
fn floor_and_rest(mesh: &Mesh) -> (Vec<Triangle>, Vec<Triangle>) {
    let faces =
        mesh.triangles.iter().map(|corners| corners.map(|corner| Vec3::from(mesh.vertices[corner as usize])));
    let is_walkable =
        |face: &Triangle| normal(*face).normalize_or_zero().y >= SLOPE_DEGREES.to_radians().cos();
    let (walkable, mut rest): (Vec<Triangle>, Vec<Triangle>) = faces.partition(is_walkable);
    let key = |corner: Vec3| (corner * 100.0).round().to_array().map(|at| at as i32);
    let mut at_corner: BTreeMap<[i32; 3], Vec<usize>> = BTreeMap::new();
    for (index, face) in walkable.iter().enumerate() {
        face.iter().for_each(|&corner| at_corner.entry(key(corner)).or_default().push(index));
    }
    let touching =
        |&index: &usize| walkable[index].into_iter().flat_map(|corner| at_corner[&key(corner)].clone());
    let mut floor = Vec::new();
    let mut is_sorted = vec![false; walkable.len()];
    while let Some(first) = is_sorted.iter().position(|is_sorted| !is_sorted) {
        let stretch: Vec<usize> = pathfinding::directed::bfs::bfs_reach(first, touching).collect();
        stretch.iter().for_each(|&index| is_sorted[index] = true);
        let is_large = stretch.iter().map(|&index| area(&walkable[index])).sum::<f32>() >= LEAST_FLOOR;
        if is_large { &mut floor } else { &mut rest }.extend(stretch.iter().map(|&index| walkable[index]));
    }
    (floor, rest)
}

/// A face of the mesh that has gone missing.
fn missing_face(rng: &mut Rng, floor: &[Triangle]) -> Option<Hole> {
    let face @ [a, b, c] = *rng.pick(floor)?;
    let [opposite_a, opposite_b, opposite_c] = [b - c, c - a, a - b].map(|side| side.with_y(0.0).length());
    let round = opposite_a + opposite_b + opposite_c;
    let middle = (a * opposite_a + b * opposite_b + c * opposite_c) / round;
    (2.0 * area(&face) / round >= LEAST_RADIUS).then(|| Hole { outline: face.to_vec(), middle })
}

/// Three to six corners, anywhere on the floor.
fn polygon(rng: &mut Rng, floor: &[Triangle]) -> Option<Hole> {
    let mut share = rng.f32() * floor.iter().map(|face| area(face)).sum::<f32>();
    let &[a, b, c] = floor.iter().find(|face| {
        share -= area(*face);
        share <= 0.0
    })?;
    let middle = a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt());
    let radius = LEAST_RADIUS + (MOST_RADIUS - LEAST_RADIUS) * rng.f32().powi(2);
    Some(Hole { outline: regular(middle, radius, 3 + rng.below(4) as u8, rng.f32() * TAU), middle })
}

/// The level with up to `count` holes, of which every other is a missing face where the level has one to spare.
pub fn cut(mesh: &Mesh, seed: u64, count: usize) -> (Mesh, Vec<Hole>) {
    let (mut floor, rest) = floor_and_rest(mesh);
    let mut rng = Rng::new(seed, "holes");
    let mut holes: Vec<Hole> = Vec::new();
    for attempt in 0..MAX_TRIES {
        let wants_face = holes.len().is_multiple_of(2) && attempt < MAX_TRIES / 2;
        let hole = if wants_face { missing_face(&mut rng, &floor) } else { polygon(&mut rng, &floor) };
        holes.extend(
            hole.filter(|hole| !holes.iter().any(|other| other.is_near(hole)) && hole.fits(&floor, &rest)),
        );
        if holes.len() >= count {
            break;
        }
    }
    for hole in &holes {
        floor = floor.into_iter().flat_map(|face| hole.cut(face)).collect();
    }
    let vertices: Vec<[f32; 3]> =
        floor.iter().chain(&rest).flatten().map(|corner| corner.to_array()).collect();
    let triangles =
        (0..vertices.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
    (Mesh { vertices, triangles }, holes)
}

/// The holes that no finding is at, and the findings that are left over once each hole has one.
pub fn score<'h>(holes: &'h [Hole], findings: &[[f32; 3]]) -> (Vec<&'h Hole>, Vec<[f32; 3]>) {
    let mut left = findings.to_vec();
    let mut is_missed =
        |hole: &&Hole| left.iter().position(|&at| hole.is_at(at)).map(|index| left.remove(index)).is_none();
    (holes.iter().filter(&mut is_missed).collect(), left)
}

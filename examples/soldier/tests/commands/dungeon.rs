//! Bots on a level made by others, which has one open end: the mouth of its cave.

use std::path::Path;

use afteraction::Rng;

use crate::levels::{Point, distance, point};
use crate::shell::Shell;

const CAVE_MOUTH: &str = "[[exit]]\nmin = [8, 22, -88]\nmax = [10.5, 32, -72]\n";
const HOLES: usize = 10;

fn dungeon() -> String {
    let corpus = std::env::var("AFTERACTION_CORPUS").expect("set AFTERACTION_CORPUS to the corpus folder");
    std::fs::read_to_string(Path::new(&corpus).join("levels/dungeon.obj")).unwrap()
}

/// Twice the area seen from above, positive for a face that is up.
fn area([a, b, c]: [Point; 3]) -> f32 {
    (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])
}

fn mix(triangle: [Point; 3], weights: [f32; 3]) -> Point {
    let total: f32 = weights.iter().sum();
    std::array::from_fn(|axis| {
        triangle.iter().zip(weights).map(|(corner, weight)| corner[axis] * weight / total).sum()
    })
}

fn height_at(triangle @ [a, b, c]: [Point; 3], at: Point) -> Option<f32> {
    let weights = [[at, b, c], [a, at, c], [a, b, at]].map(|part| area(part) / area(triangle));
    weights.iter().all(|weight| (0.0..=1.0).contains(weight)).then(|| mix(triangle, weights)[1])
}

/// Each line that is a face, with its triangle.
fn faces(lines: &[&str]) -> Vec<(usize, [Point; 3])> {
    let numbers = |line: &str| -> Point {
        let mut words =
            line.split_whitespace().skip(1).map(|word| word.split('/').next().unwrap().parse().unwrap());
        std::array::from_fn(|_| words.next().unwrap())
    };
    let vertices: Vec<Point> =
        lines.iter().filter(|line| line.starts_with("v ")).map(|line| numbers(line)).collect();
    let faces = lines.iter().enumerate().filter(|(_, line)| line.starts_with("f "));
    faces.map(|(index, line)| (index, numbers(line).map(|corner| vertices[corner as usize - 1]))).collect()
}

/// Whether a face is a floor whose removal leaves a hole wider than the soldier, with nothing just over or under it.
fn leaves_a_hole(&(line, triangle @ [a, b, c]): &(usize, [Point; 3]), faces: &[(usize, [Point; 3])]) -> bool {
    let sides = [distance(b, c), distance(c, a), distance(a, b)];
    let (middle, radius) = (mix(triangle, sides), area(triangle) / sides.iter().sum::<f32>());
    let is_in_the_way = |&(other, face): &(usize, _)| {
        other != line && height_at(face, middle).is_some_and(|y| (y - middle[1]).abs() < 2.0)
    };
    radius > 0.35 && (a[1] - b[1]).abs().max((a[1] - c[1]).abs()) < 0.1 && !faces.iter().any(is_in_the_way)
}

fn distance_to(triangle: [Point; 3], at: Point) -> f32 {
    let weights = (0..=40u8).flat_map(|a| (0..=40 - a).map(move |b| [a, b, 40 - a - b].map(f32::from)));
    weights.map(|weights| distance(mix(triangle, weights), at)).fold(f32::MAX, f32::min)
}

#[test]
#[ignore = "needs the corpus"]
fn the_intact_dungeon_has_no_finding_once_its_cave_is_an_exit() {
    let shell = Shell::new();
    shell.write("level.obj", dungeon());
    shell.write("plan.toml", CAVE_MOUTH);
    let report = shell.json(0, "playtest --set level=level.obj --plan plan.toml");
    assert!(report["coverage"].as_f64() > Some(0.95) && report["area"].as_f64() > Some(1900.0), "{report}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_hole_cut_into_the_dungeon_is_found_within_a_metre_and_nothing_else() {
    let (shell, text) = (Shell::new(), dungeon());
    let lines: Vec<&str> = text.lines().collect();
    let faces = faces(&lines);
    let mut floors: Vec<_> = faces.iter().filter(|face| leaves_a_hole(face, &faces)).collect();
    shell.write("plan.toml", format!("{CAVE_MOUTH}[[bots]]\nbehaviour = 'stand'"));
    for seed in 0..3 {
        Rng::new(seed, "holes").shuffle(&mut floors);
        // Triangles that touch would be one hole.
        let mut cut: Vec<(usize, [Point; 3])> = Vec::new();
        for &&(line, triangle) in &floors {
            if cut.len() < HOLES
                && cut
                    .iter()
                    .all(|(_, other)| triangle.iter().all(|&corner| distance_to(*other, corner) > 1.0))
            {
                cut.push((line, triangle));
            }
        }
        let kept = lines.iter().enumerate().filter(|(index, _)| cut.iter().all(|(line, _)| line != index));
        shell.write("level.obj", kept.map(|(_, line)| *line).collect::<Vec<_>>().join("\n"));
        let report = shell.json(1, "playtest --set level=level.obj --plan plan.toml");
        let findings = report["findings"].as_array().unwrap();
        assert_eq!([cut.len(), findings.len()], [HOLES; 2], "seed {seed}: {report:#}");
        for (line, triangle) in cut {
            let found =
                findings.iter().find(|finding| distance_to(triangle, point(&finding["position"])) <= 1.0);
            let finding =
                found.unwrap_or_else(|| panic!("seed {seed}: the hole of line {line} is missed: {report:#}"));
            shell.text(0, &format!("verify {}", finding["recording"].as_str().unwrap()));
        }
    }
}

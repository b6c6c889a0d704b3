//! Bots on a level made by others, which has one open end: the mouth of its cave.

use std::path::Path;

use soldier::holes::{cut, score};
use soldier::obj::{Mesh, load};

use crate::levels::point;
use crate::shell::Shell;

const CAVE_MOUTH: &str = include_str!("../../../../bench/dungeon.toml");
const HOLES: usize = 15;

fn dungeon() -> Mesh {
    let corpus = std::env::var("AFTERACTION_CORPUS").expect("set AFTERACTION_CORPUS to the corpus folder");
    load(Path::new(&corpus).join("levels/dungeon.obj").to_str().unwrap()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn the_intact_dungeon_has_no_finding_once_its_cave_is_an_exit() {
    let shell = Shell::new();
    shell.write("level.obj", dungeon().to_obj());
    shell.write("plan.toml", CAVE_MOUTH);
    let report = shell.json(0, "playtest --set level=level.obj --plan plan.toml");
    assert!(report["coverage"].as_f64() > Some(0.95) && report["area"].as_f64() > Some(1900.0), "{report}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_hole_cut_into_the_dungeon_is_found_within_a_metre_and_nothing_else() {
    let (shell, mesh) = (Shell::new(), dungeon());
    shell.write("plan.toml", format!("{CAVE_MOUTH}[[bots]]\nbehaviour = 'stand'"));
    for seed in 0..2 {
        let (holed, holes) = cut(&mesh, seed, HOLES);
        shell.write("level.obj", holed.to_obj());
        let report = shell.json(1, "playtest --set level=level.obj --plan plan.toml");
        let findings = report["findings"].as_array().unwrap();
        let (missed, extra) =
            score(&holes, &Vec::from_iter(findings.iter().map(|it| point(&it["position"]))));
        assert_eq!([holes.len(), missed.len(), extra.len()], [HOLES, 0, 0], "seed {seed}: {report:#}");
        shell.text(0, &format!("verify {}", findings[0]["recording"].as_str().unwrap()));
    }
}

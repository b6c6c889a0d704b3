//! How many seeded holes in a level's floor `playtest` finds, and what else it reports.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use soldier::holes::{cut, score};

use crate::measure::{Figures, figures};

const SEEDS: u64 = 16;
const HOLES_PER_SEED: usize = 20;

#[derive(serde::Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

#[derive(serde::Deserialize)]
struct Finding {
    position: [f32; 3],
}

fn findings(level: &Path, plan: Option<&Path>, out: &Path) -> Result<Vec<[f32; 3]>> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["playtest", "--json", "--set", &format!("level={}", level.display()), "--out"]).arg(out);
    let output = command.args(plan.into_iter().flat_map(|plan| ["--plan".as_ref(), plan])).output()?;
    let failure = || format!("the playtest failed: {}", String::from_utf8_lossy(&output.stderr));
    let report: Report = serde_json::from_slice(&output.stdout).with_context(failure)?;
    Ok(report.findings.iter().map(|finding| finding.position).collect())
}

pub fn run(level: Option<&str>, plan: Option<&Path>, first_seed: u64, folder: &Path) -> Result<Figures> {
    let Some(level) = level else {
        eprintln!(
            "note: `holes` was left out; give it --level, and a --plan that marks what is meant to be open"
        );
        return Ok(Figures::new());
    };
    let mesh = soldier::obj::load(level)?;
    let (file, out) = (folder.join("level.obj"), folder.join("report"));
    let (mut planted, mut missed, mut false_findings) = (0, 0, 0);
    for seed in first_seed..first_seed + SEEDS {
        let (holed, holes) = cut(&mesh, seed, HOLES_PER_SEED);
        std::fs::write(&file, holed.to_obj())?;
        let (unfound, extra) = score(&holes, &findings(&file, plan, &out)?);
        unfound
            .iter()
            .for_each(|hole| eprintln!("note: with seed {seed}, the hole at {:?} was missed", hole.middle()));
        extra.iter().for_each(|at| eprintln!("note: with seed {seed}, the finding at {at:?} is false"));
        planted += holes.len();
        missed += unfound.len();
        false_findings += extra.len();
    }
    ensure!(planted > 0, "the level has no floor with room for a hole");
    Ok(figures([
        ("planted", planted as f64),
        ("missed", missed as f64),
        ("found_percent", 100.0 * (planted - missed) as f64 / planted as f64),
        ("false_findings", false_findings as f64),
    ]))
}

//! Holds a case's poses against their reference, and draws what differs.

use std::collections::BTreeMap;
use std::path::Path;

use afteraction_analyze::{
    Column, JointTolerance, PoseDiff, PoseDiffError, PoseReport, columns, heat_maps, overlay, portraits,
};
use afteraction_capture::Skin;
use afteraction_store::Recording;
use serde::{Deserialize, Serialize};

use crate::error::{CaseError, Result};
use crate::files::write;

/// What the files of a pose capture end in.
pub(crate) const POSES_ENDING: &str = "poses.aarec";

/// How a pose capture came out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PoseCheck {
    pub name: String,
    pub passed: bool,
    pub lines: Vec<String>,
    /// As `pose-diff --json` prints it.
    diff: Option<serde_json::Value>,
    /// Those of its pictures, if it has any.
    columns: Vec<Column>,
    /// How far the skin has moved at the worst frame, if it was drawn.
    skin_distance: Option<f32>,
    #[serde(skip)]
    pub failing_tick: Option<u64>,
    #[serde(skip)]
    pub has_other_assets: bool,
}

impl PoseCheck {
    pub fn failed(name: &str, problem: String) -> Self {
        Self { name: name.to_owned(), lines: vec![problem], ..Self::default() }
    }

    /// Pictures go beside the actual poses.
    pub fn of(
        name: &str,
        [reference, actual]: [&Path; 2],
        tolerances: &BTreeMap<String, JointTolerance>,
        skin: Option<&Skin>,
    ) -> Result<Self> {
        let compare = || {
            let diff = PoseDiff::new(&Recording::open(reference)?, &Recording::open(actual)?);
            tolerances.iter().fold(diff, |diff, (joints, tolerance)| diff.tolerance(joints, *tolerance)).run()
        };
        let report = match compare() {
            Ok(report) => report,
            Err(error @ PoseDiffError::Tolerance { .. }) => return Err(CaseError::Game(error.to_string())),
            Err(error) => return Ok(Self::failed(name, error.to_string())),
        };
        let mut check = Self {
            name: name.to_owned(),
            passed: report.passed,
            lines: report.to_string().lines().map(str::to_owned).collect(),
            diff: serde_json::to_value(&report).ok(),
            failing_tick: report.first.iter().map(|first| first.tick).chain(report.first_unpaired).min(),
            has_other_assets: !report.changed_assets.is_empty(),
            ..Self::default()
        };
        if report.first.is_some() {
            check.draw(&report, actual, skin)?;
        }
        Ok(check)
    }

    fn draw(&mut self, report: &PoseReport, beside: &Path, skin: Option<&Skin>) -> Result<()> {
        let Some([local, model]) = heat_maps(report)? else { return Ok(()) };
        local.save(beside.with_extension("local.png"))?;
        model.save(beside.with_extension("model.png"))?;
        write(&beside.with_extension("svg"), overlay(report))?;
        self.columns = columns(report);
        if let Some((pictures, distance)) = skin.map_or(Ok(None), |skin| portraits(report, skin))? {
            for (picture, ending) in pictures.iter().zip(["reference.png", "actual.png", "error.png"]) {
                picture.save(beside.with_extension(ending))?;
            }
            self.skin_distance = Some(distance);
        }
        Ok(())
    }
}

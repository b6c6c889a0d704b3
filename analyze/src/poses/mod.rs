//! Compares two recordings of poses, joint by joint, in memory that does not grow with their length.

mod error;
mod heat;
mod measure;
mod overlay;
mod portrait;
mod report;
mod tally;
mod timeline;
mod tolerance;
mod track;

use std::collections::BTreeMap;

use afteraction_compare::{assets, step_text};
use afteraction_store::{Blocks, Recording};
pub use error::PoseDiffError;
use error::Result;
pub use heat::{Column, columns, heat_maps};
pub use measure::JointDeviation;
pub use overlay::overlay;
pub use portrait::portraits;
pub use report::{JointDifference, PoseMoment, PoseReport};
use tally::Tally;
use timeline::Timeline;
pub use tolerance::JointTolerance;
use track::Track;

/// A comparison of two recordings of poses. Joints are matched by name, and frames by tick.
#[derive(Clone, Debug)]
#[must_use = "nothing is compared until `run` is called"]
pub struct PoseDiff {
    recordings: [Recording; 2],
    tolerances: BTreeMap<String, JointTolerance>,
}

impl PoseDiff {
    /// With the default tolerances.
    pub fn new(reference: &Recording, actual: &Recording) -> Self {
        Self { recordings: [reference.clone(), actual.clone()], tolerances: BTreeMap::new() }
    }

    /// Sets the tolerance of the joints that fit a pattern, in which `*` is any text. Where several
    /// fit, the one that spells out most of the name wins.
    pub fn tolerance(mut self, joints: &str, tolerance: JointTolerance) -> Self {
        self.tolerances.insert(joints.to_owned(), tolerance);
        self
    }

    /// Reads both to their ends.
    pub fn run(&self) -> Result<PoseReport> {
        let [reference, actual] = &self.recordings;
        let (mut a, mut b) = (Track::open(reference)?, Track::open(actual)?);
        let skeletons = [&a.skeleton, &b.skeleton];
        tolerance::check(&self.tolerances, skeletons.iter().flat_map(|it| it.names()).map(String::as_str))?;
        let [step, other_step] = [reference, actual].map(|it| step_text(it.step_length()));
        if step != other_step {
            let problem =
                format!("its ticks last {other_step}, and the reference's {step}; record both at one rate");
            return Err(PoseDiffError::NotPoses { path: actual.path().to_owned(), problem });
        }
        let covered = reference.start().max(actual.start())..reference.end().min(actual.end());
        let mut tally = Tally::new(skeletons, &self.tolerances);
        tally.report.timeline = Timeline::new(covered.clone(), tally.report.joints.len(), skeletons);
        while let Some(tick) = a.tick.into_iter().chain(b.tick).min() {
            if a.tick == b.tick {
                tally.add(tick, [&a, &b]);
            } else if covered.contains(&tick) {
                tally.report.unpaired_frames += 1;
                if *tally.report.first_unpaired.get_or_insert(tick) == tick {
                    tally.report.is_unpaired_in_reference = a.tick == Some(tick);
                }
            }
            [&mut a, &mut b]
                .into_iter()
                .filter(|track| track.tick == Some(tick))
                .try_for_each(Track::advance)?;
        }

        let (mut report, [before, mut after]) = (tally.report, [assets(reference)?, assets(actual)?]);
        report.has_assets = !before.is_empty() && !after.is_empty();
        if report.has_assets {
            let changed = before.into_iter().filter(|(name, hash)| after.remove(name) != Some(*hash));
            report.changed_assets = changed.map(|(name, _)| name).collect();
            report.changed_assets.extend(after.into_keys());
        }
        (report.reference_ticks, report.actual_ticks) = (a.ticks, b.ticks);
        report.passed = report.failed_frames + report.unpaired_frames == 0
            && report.reference_ticks == report.actual_ticks
            && [&report.added, &report.missing, &report.reparented].iter().all(|names| names.is_empty());
        Ok(report)
    }
}

//! What a comparison of poses found, and its text.

use std::fmt;
use std::ops::Range;

use afteraction_core::text::printable;
use serde::Serialize;

use super::JointDeviation;
use super::timeline::Timeline;

const LISTED_NAMES: usize = 8;

/// How two recordings of poses differ. It displays as a few lines, the gravest first.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PoseReport {
    /// Whether the skeletons and ticks are the same, and every joint is within its tolerance.
    pub passed: bool,
    /// How many ticks have a pose in both.
    pub frames: u64,
    /// How many of those are out of tolerance.
    pub failed_frames: u64,
    /// The first such frame, with the joint where the error starts: the one furthest off among those
    /// whose ancestors are all right.
    pub first: Option<PoseMoment>,
    /// The one that looks worst, with the joint that is furthest off in model space.
    pub worst: Option<PoseMoment>,
    /// Each joint that both have, parents first.
    pub joints: Vec<JointDifference>,
    /// Joints that only the actual poses have.
    pub added: Vec<String>,
    /// Joints that only the reference has.
    pub missing: Vec<String>,
    /// Joints with another parent. They are compared in model space only.
    pub reparented: Vec<String>,
    /// The ticks of the reference, from its first pose to its last.
    pub reference_ticks: Range<u64>,
    /// The ticks of the actual poses.
    pub actual_ticks: Range<u64>,
    /// How many ticks that both cover have a pose in only one.
    pub unpaired_frames: u64,
    /// The first of those.
    pub first_unpaired: Option<u64>,
    /// The assets whose fingerprints differ, if both have any. That alone fails nothing.
    pub changed_assets: Vec<String>,
    #[serde(skip)]
    pub(super) has_assets: bool,
    #[serde(skip)]
    pub(super) is_unpaired_in_reference: bool,
    #[serde(skip)]
    pub(super) timeline: Timeline,
}

/// A joint at a tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PoseMoment {
    /// The tick.
    pub tick: u64,
    /// The joint's name.
    pub joint: String,
    /// Its error relative to its parent.
    pub local: JointDeviation,
    /// Its error as it is seen, with what it inherits.
    pub model: JointDeviation,
}

/// A joint over all ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JointDifference {
    /// Its name.
    pub name: String,
    /// When it is first out of its tolerance in local space, and so at fault.
    pub first_tick: Option<u64>,
    /// When it is first out of its tolerance in model space, which may be an ancestor's doing.
    pub first_model_tick: Option<u64>,
    /// Its largest errors relative to its parent.
    pub local: JointDeviation,
    /// Its largest errors in model space.
    pub model: JointDeviation,
}

/// To three significant digits.
fn short(number: f32) -> f32 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

impl fmt::Display for JointDeviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if ![self.degrees, self.distance, self.scale].iter().all(|error| error.is_finite()) {
            return f.write_str("no valid transform");
        }
        // Rounding leaves traces in the kinds that have not changed.
        let parts = [
            ("turned", self.degrees, "°", 1e-3),
            ("moved", self.distance, "", 1e-4),
            ("off in scale", self.scale, "", 1e-4),
        ];
        let is_slight = parts.iter().all(|&(_, error, _, trace)| error < trace);
        let shown =
            parts.iter().filter(|&&(_, error, _, trace)| error >= trace || (is_slight && error > 0.0));
        let texts: Vec<_> =
            shown.map(|(verb, error, unit, _)| format!("{verb} by {}{unit}", short(*error))).collect();
        f.write_str(&if texts.is_empty() { "unchanged".to_owned() } else { texts.join(" and ") })
    }
}

fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names = names.into_iter().map(|name| printable(name));
    let shown = names.by_ref().take(LISTED_NAMES).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

impl fmt::Display for PoseReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            ("missing joints", &self.missing),
            ("added joints", &self.added),
            ("joints with another parent", &self.reparented),
        ];
        for (kind, names) in kinds.into_iter().filter(|(_, names)| !names.is_empty()) {
            writeln!(f, "{kind}: {}", listed(names))?;
        }
        if let Some((first, worst)) = self.first.as_ref().zip(self.worst.as_ref()) {
            let (error, space) = if first.local == JointDeviation::default() {
                (first.model, " in model space")
            } else {
                (first.local, "")
            };
            writeln!(
                f,
                "the error starts at tick {} in {}, which is {error}{space}",
                first.tick,
                printable(&first.joint)
            )?;
            writeln!(
                f,
                "it looks worst at tick {}, where {} is {}",
                worst.tick,
                printable(&worst.joint),
                worst.model
            )?;
            let is_local = self.joints.iter().any(|joint| joint.first_tick.is_some());
            let failed_at =
                |joint: &JointDifference| if is_local { joint.first_tick } else { joint.first_model_tick };
            let at_fault =
                self.joints.iter().filter(|joint| failed_at(joint).is_some()).map(|joint| &joint.name);
            writeln!(f, "{} of {} frames are off, in {}", self.failed_frames, self.frames, listed(at_fault))?;
        }
        if self.reference_ticks != self.actual_ticks {
            writeln!(
                f,
                "the lengths differ: ticks {:?} have become {:?}",
                self.reference_ticks, self.actual_ticks
            )?;
        }
        if let Some(tick) = self.first_unpaired {
            let side =
                if self.is_unpaired_in_reference { "the reference has" } else { "the actual poses have" };
            writeln!(f, "only {side} the character in tick {tick}; such ticks: {}", self.unpaired_frames)?;
        }
        if self.passed {
            writeln!(f, "{} joints are within tolerance in all {} frames", self.joints.len(), self.frames)?;
        }
        if !self.changed_assets.is_empty() {
            writeln!(f, "the data has changed: {}", listed(&self.changed_assets))?;
        } else if !self.passed && self.has_assets {
            writeln!(f, "the data is unchanged, so look at the code and the setup")?;
        }
        Ok(())
    }
}

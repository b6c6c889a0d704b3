//! Pairs the joints of two skeletons, and adds frame after frame to a report.

use std::collections::BTreeMap;

use afteraction_capture::{Skeleton, parents_first};

use super::measure::Placed;
use super::tolerance::{self, Limits};
use super::track::Track;
use super::{JointDeviation, JointDifference, JointTolerance, PoseMoment, PoseReport};

struct Pair {
    /// In the reference and the actual skeleton.
    indices: [usize; 2],
    /// The pair of its nearest ancestor that has one.
    parent: Option<usize>,
    is_reparented: bool,
    limits: Limits,
    local: JointDeviation,
    model: JointDeviation,
    has_failed: bool,
}

pub(super) struct Tally {
    pub report: PoseReport,
    pairs: Vec<Pair>,
    placed: [Placed; 2],
    reach: Option<f32>,
    worst: f32,
}

fn parent_name(skeleton: &Skeleton, joint: usize) -> Option<&String> {
    skeleton.parents()[joint].map(|parent| &skeleton.names()[parent])
}

impl Tally {
    pub fn new([a, b]: [&Skeleton; 2], tolerances: &BTreeMap<String, JointTolerance>) -> Self {
        let (mut report, mut pairs) = (PoseReport::default(), Vec::new());
        let mut nearest_pair = vec![None; a.names().len()];
        for &index in parents_first(a) {
            let (name, parent) =
                (&a.names()[index], a.parents()[index].and_then(|parent| nearest_pair[parent]));
            nearest_pair[index] = parent;
            let Some(other) = b.names().iter().position(|known| known == name) else {
                report.missing.push(name.clone());
                continue;
            };
            let is_reparented = parent_name(a, index) != parent_name(b, other);
            report.reparented.extend(is_reparented.then(|| name.clone()));
            report.joints.push(JointDifference { name: name.clone(), ..JointDifference::default() });
            nearest_pair[index] = Some(pairs.len());
            let (limits, (local, model, has_failed)) =
                (tolerance::limits(tolerances, name), Default::default());
            pairs.push(Pair {
                indices: [index, other],
                parent,
                is_reparented,
                limits,
                local,
                model,
                has_failed,
            });
        }
        report.added = b.names().iter().filter(|name| !a.names().contains(name)).cloned().collect();
        Self { report, pairs, placed: Default::default(), reach: None, worst: -1.0 }
    }

    fn moment(&self, tick: u64, pair: usize) -> PoseMoment {
        let Pair { local, model, .. } = self.pairs[pair];
        PoseMoment { tick, joint: self.report.joints[pair].name.clone(), local, model }
    }

    /// Of the failing joints with no failing ancestor, the one furthest off.
    fn origin(&self, reach: f32) -> Option<usize> {
        let ancestors =
            |pair: usize| std::iter::successors(self.pairs[pair].parent, |&up| self.pairs[up].parent);
        let has_failed = |pair: usize| self.pairs[pair].has_failed;
        let size = |pair: usize| self.pairs[pair].local.visible(reach);
        let origins =
            (0..self.pairs.len()).filter(|&pair| has_failed(pair) && !ancestors(pair).any(has_failed));
        origins.rev().max_by(|&a, &b| size(a).total_cmp(&size(b)))
    }

    pub fn add(&mut self, tick: u64, tracks: [&Track; 2]) {
        self.placed
            .iter_mut()
            .zip(tracks)
            .for_each(|(placed, track)| placed.update(&track.skeleton, &track.joints));
        let reach = *self.reach.get_or_insert_with(|| self.placed[0].reach(&tracks[0].skeleton));
        let PoseReport { timeline, joints, .. } = &mut self.report;
        let stretch = timeline.index_of(tick);
        let (stretch, mut has_failed, mut most) = (&mut timeline.stretches[stretch], false, (0.0, 0));
        for (index, ((pair, joint), cell)) in
            self.pairs.iter_mut().zip(joints).zip(&mut stretch.cells).enumerate()
        {
            let [a, b] = pair.indices;
            if !pair.is_reparented {
                pair.local = JointDeviation::between(&tracks[0].joints[a], &tracks[1].joints[b]);
            }
            pair.model = JointDeviation::between(&self.placed[0].joints[a], &self.placed[1].joints[b]);
            let (is_at_fault, looks_wrong) =
                (pair.local.exceeds(&pair.limits.local), pair.model.exceeds(&pair.limits.model));
            pair.has_failed = is_at_fault || looks_wrong;
            (joint.local, joint.model) = (joint.local.max(pair.local), joint.model.max(pair.model));
            (has_failed, cell.is_at_fault) = (has_failed || pair.has_failed, cell.is_at_fault || is_at_fault);
            joint.first_tick = joint.first_tick.or(is_at_fault.then_some(tick));
            joint.first_model_tick = joint.first_model_tick.or(looks_wrong.then_some(tick));
            let visible = pair.model.visible(reach);
            (cell.local, cell.model) = (cell.local.max(pair.local.visible(reach)), cell.model.max(visible));
            most = if visible > most.0 { (visible, index) } else { most };
        }
        if stretch.worst.is_none_or(|(failed, visible, _)| (has_failed, most.0) > (failed, visible)) {
            stretch.worst = Some((has_failed, most.0, tick));
            stretch.positions = self.placed.each_ref().map(|placed| placed.positions().collect());
        }
        self.report.frames += 1;
        self.report.failed_frames += u64::from(has_failed);
        if has_failed && self.report.first.is_none() {
            self.report.first = self.origin(reach).map(|pair| self.moment(tick, pair));
        }
        if has_failed && most.0 > self.worst {
            (self.worst, self.report.worst) = (most.0, Some(self.moment(tick, most.1)));
            self.report.timeline.worst_poses = tracks.map(|track| track.joints.clone());
        }
    }
}

//! Merges what went wrong for single bots into findings, and records each.

use std::cmp::Reverse;
use std::path::Path;

use afteraction_recorder::Recorder;
use afteraction_store::crash_text;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::bot::Script;
use super::incident::{Incident, Trouble};
use super::openings::Opening;
use super::plan::Zone;
use super::play::World;
use crate::error::Result;
use crate::runner::Runner;
use crate::signature::Signature;

/// Incidents of one kind are one finding if a chain of steps this long joins them.
pub(super) const ONE_SPOT: f32 = 2.0;
const ONE_OPENING: f32 = 0.9;

/// One thing that is wrong, as `findings.json` holds it.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the manual documents each key")]
pub struct BotFinding {
    pub kind: String,
    pub position: [f32; 3],
    pub recording: String,
    pub description: String,
    pub start: [f32; 3],
    pub tick: u64,
    pub bot: String,
    pub count: usize,
    pub command: String,
}

/// To the centimetre, and without a negative zero.
pub(super) fn rounded(point: Vec3) -> [f32; 3] {
    point.to_array().map(|at| (at * 100.0).round() / 100.0 + 0.0)
}

impl Incident {
    fn description(&self) -> String {
        match &self.trouble {
            Trouble::Crash(crash) => crash_text(crash),
            Trouble::Hole => "the floor has a hole, and a bot fell through it".to_owned(),
            Trouble::Drop(depth, zone) => {
                let marking = zone.map(|Zone { min, max }| {
                    let corners = [(min * 10.0).floor(), (max * 10.0).ceil()];
                    let [min, max] = corners.map(|corner| rounded(corner / 10.0));
                    format!(
                        "; if that is meant, give the plan a [[drop]] with min = {min:?} and max = {max:?}"
                    )
                });
                let marking = marking.unwrap_or_default();
                format!("the floor has a hole, and a bot fell {depth:.1} m through it onto another{marking}")
            }
            Trouble::OutOfBounds => "a bot left the playable area here".to_owned(),
            Trouble::Stuck => {
                "a bot could not get a metre away, walking and jumping in eight directions".to_owned()
            }
            Trouble::Unreachable { goal, short_by } => {
                format!("no bot came nearer than {short_by:.1} m to {goal:?}")
            }
            Trouble::Seam => "rays fall through the floor, although no bot did".to_owned(),
        }
    }

    /// One bug crashes the game wherever it strikes, so crashes are told apart by what they say.
    fn is_like(&self, other: &Self) -> bool {
        match (&self.trouble, &other.trouble) {
            (Trouble::Crash(a), Trouble::Crash(b)) => Signature::of(a) == Signature::of(b),
            (Trouble::OutOfBounds, Trouble::OutOfBounds) | (Trouble::Stuck, Trouble::Stuck) => {
                self.position.distance(other.position) < ONE_SPOT
            }
            _ => false,
        }
    }

    /// Plays some scripts into a file, and returns whether the bot fared as it did before.
    fn replay(
        &self,
        world: &World<'_>,
        runner: &mut Runner,
        scripts: &[Script],
        path: &Path,
    ) -> Result<bool> {
        world.spawn(runner, scripts.iter())?;
        let recorder = Recorder::to_file(path).overwrite(true).threadless().attach(&mut runner.bus)?;
        let tag = |runner: &Runner, name, text: &str| recorder.tag(&runner.bus, name, text);
        let mut actions: Vec<_> =
            scripts.iter().map(|script| (&script.name, script.actions.iter().peekable())).collect();
        let (has_fallen, expected_crash) = match &self.trouble {
            Trouble::Crash(crash) => (false, Some(Signature::of(crash))),
            trouble => (trouble.is_fall(), None),
        };
        let mut crash = None;
        while crash.is_none() && runner.bus.tick() < self.end.0.max(1) + u64::from(expected_crash.is_some()) {
            let tick = runner.bus.tick();
            if has_fallen && tick == self.surface.1 {
                tag(runner, "left-the-surface", "")?;
            }
            for (name, actions) in &mut actions {
                while let Some(&(_, action)) = actions.next_if(|(due, _)| *due == tick) {
                    world.adapter.act(&runner.bus, name, action)?;
                }
            }
            crash = runner.step()?;
        }
        let mut has_recurred = crash.as_ref().map(Signature::of) == expected_crash;
        if crash.is_none() {
            let found = world.adapter.locate(&runner.bus, &self.script.name).map(Vec3::from);
            has_recurred &=
                found.is_none_or(|feet| !feet.is_finite() || feet.distance(self.end.1) < ONE_SPOT / 2.0);
            tag(runner, "finding", &self.description())?;
        }
        runner.finish(recorder, crash.is_some())?;
        Ok(has_recurred)
    }

    /// Records the bot alone, or else with its batch.
    pub fn record(
        &self,
        world: &World<'_>,
        runner: &mut Runner,
        path: &Path,
        count: usize,
    ) -> Result<BotFinding> {
        let mut description = self.description();
        if !self.replay(world, runner, std::slice::from_ref(&self.script), path)? {
            let needs_company = self.company.len() > 1 && self.replay(world, runner, &self.company, path)?;
            description += match needs_company {
                true => "; it takes other bots in the same game, and batch = 1 keeps them apart",
                false => "; it did not recur while being recorded, so run `check` on the recording",
            };
        }
        Ok(BotFinding {
            kind: self.rank_and_kind().1.to_owned(),
            position: rounded(self.position),
            recording: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            description,
            start: rounded(self.script.start),
            tick: if self.trouble.is_fall() { self.surface.1 } else { self.end.0 },
            bot: self.script.name.clone(),
            count,
            command: String::new(),
        })
    }
}

/// The shortest incident of each spot, with how many there were.
pub(super) fn merge(incidents: Vec<Incident>) -> Vec<(Incident, usize)> {
    let mut spots: Vec<Vec<Incident>> = Vec::new();
    for incident in incidents {
        let joined = spots.extract_if(.., |spot| spot.iter().any(|known| known.is_like(&incident)));
        let mut spot = joined.reduce(|a, b| a.into_iter().chain(b).collect()).unwrap_or_default();
        spot.push(incident);
        spots.push(spot);
    }
    let shortest = |spot: Vec<Incident>| {
        let count = spot.len();
        Some((spot.into_iter().min_by_key(|incident| (incident.end.0, incident.script.name.clone()))?, count))
    };
    spots.into_iter().filter_map(shortest).collect()
}

/// What a probe has found at an opening.
pub(super) struct ProbedSpot {
    pub opening: usize,
    pub incident: Incident,
    /// How many probes met it, which is the same in every shard, and how many other bots did.
    pub probes: usize,
    pub falls: usize,
}

/// Counts the falls through each probed opening to its finding.
/// A ragged hole gives several openings close together, a tapering one seams, and a slanted edge many pieces. The gravest stands for them.
pub(super) fn merge_openings(
    mut probed: Vec<(usize, Incident)>,
    openings: &[Opening],
    incidents: &mut Vec<Incident>,
) -> Vec<ProbedSpot> {
    let (mut spots, is_seam) = (Vec::new(), |incident: &Incident| matches!(incident.trouble, Trouble::Seam));
    probed.sort_by_key(|(index, incident)| (incident.rank_and_kind(), Reverse(openings[*index].rim.len())));
    while !probed.is_empty() {
        let (first, incident) = probed.remove(0);
        let mut unsearched = vec![(first, is_seam(&incident))];
        let (mut probes, mut falls) = (0, 0);
        while let Some((index, is_closed)) = unsearched.pop() {
            // A fall shows that a seam is more than that, and stays a finding of its own.
            probes += 1;
            falls +=
                incidents.extract_if(.., |fall| !is_closed && openings[index].has_swallowed(fall)).count();
            let is_near = |at: &Vec3| openings[index].rim.iter().any(|rim| rim.distance(*at) < ONE_SPOT);
            let is_edge = |incident: &Incident| matches!(incident.trouble, Trouble::OutOfBounds);
            let joined = probed.extract_if(.., |(other, found)| {
                let other = &openings[*other];
                let is_ragged = found.position.distance(incident.position) < ONE_OPENING
                    && other.family != openings[first].family;
                let goes_on = is_seam(found) && other.is_thin || is_edge(found) && is_edge(&incident);
                is_ragged || goes_on && other.rim.iter().any(is_near)
            });
            unsearched.extend(joined.map(|(other, found)| (other, is_seam(&found))));
        }
        spots.push(ProbedSpot { opening: first, incident, probes, falls });
    }
    spots
}

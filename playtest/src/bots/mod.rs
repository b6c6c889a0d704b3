//! Bots that play a level by themselves: a survey by rays, probes of its openings, then the plan's bots.
//!
//! Invariant: each task starts from the same fresh game and draws from streams named after its bots, and
//! results are gathered in the tasks' order. So neither threads nor shards change what a bot does.

mod adapter;
mod behaviour;
mod bot;
mod explorer;
mod extent;
mod findings;
mod incident;
mod ledger;
mod lobes;
mod map;
mod merge;
mod numbers;
mod openings;
mod plan;
mod play;
mod probes;
mod rays;
mod regions;
mod registry;
mod report;
mod rims;
mod stairwells;
mod stock;
mod survey;
mod sweep;

use std::path::Path;

pub use adapter::{Body, BotAction, BotAdapter, RayHit};
use afteraction_core::State;
use afteraction_core::access::InspectBus;
pub use behaviour::{Behaviour, Turn};
use bot::Bot;
pub use findings::BotFinding;
use findings::ProbedSpot;
use glam::Vec3;
use incident::Incident;
pub use ledger::BotRun;
use ledger::{Entry, Ledger};
pub use merge::{is_playtest_report, merge_playtests};
use openings::Opening;
pub use plan::Plan;
use plan::Wave;
use play::{Log, World};
pub use registry::Bots;
pub use report::BotReport;
use survey::{Class, Survey};

use crate::error::{PlaytestError, Result};
use crate::runner::{Runner, RunnerPool};

/// Without a `spacing`, bots start this far apart, or further so that a wave has about this many.
const SPACING: f32 = 3.0;
const BOTS_PER_WAVE: f32 = 400.0;
/// How far from a floor the plan's `start` may be.
const START_SLACK: f32 = 2.0;

enum Task<'a> {
    Batch(&'a Wave, Vec<Bot>),
    Goal(usize),
}

/// The plan's `start`, or else the middle of the largest region.
fn start_node(survey: &Survey, plan: &Plan) -> Result<usize> {
    let mut regions: Vec<_> =
        survey.playable().filter(|(_, node)| node.is_clear).map(|(_, node)| (node.region, node.at)).collect();
    regions.sort_by_key(|(region, _)| *region);
    let Some(largest) = regions.chunk_by(|a, b| a.0 == b.0).max_by_key(|nodes| nodes.len()) else {
        let remedy = "check the plan's boxes, and that the level is in metres with Y up";
        return Err(PlaytestError::Game(format!(
            "the playable area has no floor with room for a bot; {remedy}"
        )));
    };
    let middle = largest.iter().map(|(_, at)| *at).sum::<Vec3>() / largest.len() as f32;
    let node = match plan.start {
        Some(start) => survey
            .nearest(start.0, |node| node.is_clear)
            .filter(|&node| survey.nodes[node].at.distance(start.0) < START_SLACK),
        None => survey.nearest(middle, |node| node.is_clear && node.region == largest[0].0),
    };
    node.ok_or_else(|| {
        PlaytestError::Game(format!(
            "the plan's `start` has no floor within {START_SLACK} m; move it onto one"
        ))
    })
}

fn tasks<'a>(world: &World<'a>, start: usize) -> Vec<Task<'a>> {
    let (plan, mut tasks, mut number) = (world.plan, Vec::new(), 0);
    let spacing = SPACING.max((world.survey.area_of(Class::Playable) / BOTS_PER_WAVE).sqrt());
    for wave in &plan.waves {
        let mut nodes = world.survey.spawn_nodes(wave.spacing.unwrap_or(spacing));
        if let Some(count) = wave.count {
            let from_start = wave.brain.is_none() && plan.start.is_some();
            nodes = (0..count)
                .map(
                    |index| {
                        if from_start { start } else { nodes[(2 * index + 1) * nodes.len() / (2 * count)] }
                    },
                )
                .collect();
        }
        let bots: Vec<Bot> = nodes
            .iter()
            .zip(number + 1..)
            .map(|(&node, number)| world.bot(format!("{}-{number}", wave.behaviour), node))
            .collect();
        number += bots.len();
        let batch = if wave.brain.is_some() { wave.batch } else { 1 };
        tasks.extend(bots.chunks(batch).map(|bots| Task::Batch(wave, bots.to_vec())));
    }
    tasks.extend((0..plan.goals.len()).map(Task::Goal));
    tasks
}

fn perform(world: &World<'_>, runner: &mut Runner, task: &Task<'_>, start: usize) -> Result<Log> {
    match task {
        Task::Batch(Wave { brain: Some(brain), seconds, .. }, bots) => {
            Ok(world.play_batch(runner, bots, &**brain, *seconds)?.1)
        }
        Task::Batch(wave, bots) => explorer::explore(world, runner, &bots[0], wave.seconds),
        Task::Goal(index) => probes::seek(world, runner, start, &world.plan.goals[*index], index + 1),
    }
}

fn find_openings(pool: &RunnerPool<'_>, world: &World<'_>, state: &State) -> Result<Vec<Opening>> {
    let World { adapter, plan, survey, .. } = *world;
    let groups = rims::find(survey, &survey.rays(adapter, state), plan);
    let found = pool.map(groups.len(), |runner, family| {
        Ok(openings::openings(survey, &survey.rays(adapter, &runner.bus), plan, &groups[family], family))
    })?;
    Ok(found.into_iter().flatten().collect())
}

/// A spot where something went wrong, how often, and the opening that it is at.
type Spot = (Incident, usize, Option<usize>);

fn record_findings(
    pool: &RunnerPool<'_>,
    world: &World<'_>,
    mut spots: Vec<Spot>,
    folder: &Path,
) -> Result<Vec<Entry>> {
    spots.sort_by_key(|(incident, ..)| incident.order());
    pool.map(spots.len(), |runner, index| {
        let (incident, count, opening) = &spots[index];
        let file = folder.join(report::recording_name(index, incident.rank_and_kind().1));
        Ok(Entry::new(world.survey, incident.record(world, runner, &file, *count)?, incident, *opening))
    })
}

/// Runs one shard of a plan, and writes its report.
pub fn playtest(pool: &RunnerPool<'_>, bots: &Bots, plan: &Plan, run: &BotRun<'_>) -> Result<BotReport> {
    let BotRun { shard, out, keeps_play, .. } = *run;
    let (adapter, runner) = (&*bots.adapter, pool.runner()?);
    let mut survey = sweep::sweep(pool, adapter, &runner.bus, plan)?;
    regions::classify(&mut survey, plan.start.map(|start| start.0));
    let (world, start) =
        (&World { adapter, plan, survey: &survey, play_folder: None }, start_node(&survey, plan)?);
    let is_ours = |index: usize| index % shard.1 == shard.0 - 1;
    let tasks: Vec<Task<'_>> = tasks(world, start)
        .into_iter()
        .enumerate()
        .filter(|(index, _)| is_ours(*index))
        .map(|(_, task)| task)
        .collect();
    if tasks.is_empty() {
        return Err(PlaytestError::Game(format!(
            "shard {}/{} has no bots; use fewer shards",
            shard.0, shard.1
        )));
    }
    let folder = report::prepare(out)?;

    // Every shard probes every opening, to know which falls are another shard's finding.
    let openings = find_openings(pool, world, &runner.bus)?;
    let probes =
        pool.map(openings.len(), |runner, index| probes::probe(world, runner, &openings[index], index + 1))?;
    let (mut log, mut confirmed) = (Log::default(), Vec::new());
    for (index, (incident, probe_log)) in probes.into_iter().enumerate() {
        confirmed.extend(incident.map(|incident| (index, incident)));
        log.append(if is_ours(index) { probe_log } else { Log::default() });
    }
    let recorded = &World { play_folder: keeps_play.then_some(&folder), ..*world };
    pool.map(tasks.len(), |runner, index| perform(recorded, runner, &tasks[index], start))?
        .into_iter()
        .for_each(|done| log.append(done));

    let mut incidents = std::mem::take(&mut log.incidents);
    let mut ledger = Ledger::new(world, &log, runner.bus.game().name(), run);
    let mut spots = Vec::new();
    for ProbedSpot { opening, incident, probes, falls } in
        findings::merge_openings(confirmed, &openings, &mut incidents)
    {
        if is_ours(opening) {
            spots.push((incident, probes + falls, Some(opening)));
        } else {
            ledger.falls_elsewhere.insert(opening, falls);
        }
    }
    spots.extend(findings::merge(incidents).into_iter().map(|(incident, count)| (incident, count, None)));
    ledger.entries = record_findings(pool, world, spots, &folder)?;
    for storey in 0..ledger.maps.len() {
        map::picture(&survey, &log, storey)?.save(folder.join(report::map_name(storey)))?;
    }
    report::write_report(out, &ledger)
}

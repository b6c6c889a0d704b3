//! Bots with one thing to find out: whether an opening can be fallen through, or a goal be reached.

use glam::Vec3;

use super::behaviour::{Brain, brain};
use super::explorer::Explorer;
use super::incident::{Incident, Trouble};
use super::openings::Opening;
use super::plan::Goal;
use super::play::{Log, Player, World};
use super::stock::{RandomPlay, follow};
use super::survey::Class;
use crate::error::Result;
use crate::runner::Runner;

/// The slowest pace that a probe allows for, in metres a second.
const SLOW_PACE: f32 = 1.0;
const SPARE_S: f32 = 2.0;
const WANDER_S: f32 = 6.0;
/// How often a bot on its way to a goal is looked at.
const LOOK_EVERY_S: f32 = 0.1;
/// How near an opening's rim a bot must have left the surface to have gone through it.
const THROUGH: f32 = 1.5;
/// Or how near a hole's it must have come on its way down.
const PAST: f32 = 1.0;

impl Opening {
    pub fn has_swallowed(&self, incident: &Incident) -> bool {
        let is_near = |point: &Vec3, reach: f32| self.rim.iter().any(|at| at.distance(*point) < reach);
        // It may have slid or leapt a long way to get there.
        let has_passed = || self.middle.is_some() && incident.flight.iter().any(|point| is_near(point, PAST));
        incident.trouble.is_fall() && (is_near(&incident.position, THROUGH) || has_passed())
    }
}

/// Once it has dropped, it wanders, since what it has landed on may be a ledge outside the level.
fn walk_in(target: Vec3, depth: f32) -> Brain<'static> {
    let (mut approach, mut wander) = (follow(vec![target]), brain(RandomPlay::default()));
    Box::new(move |turn| if turn.position.y < target.y - depth { wander(turn) } else { approach(turn) })
}

/// Sends bots into an opening until one falls through. The incident is that fall, or else the seam that it is.
pub(super) fn probe(
    world: &World<'_>,
    runner: &mut Runner,
    opening: &Opening,
    number: usize,
) -> Result<(Option<Incident>, Log)> {
    let (mut log, mut seam) = (Log::default(), None);
    for &(node, target) in &opening.approaches {
        let mut bot = world.bot(format!("probe-{number}"), node);
        bot.dropped_below = opening.drop.map(|zone| zone.max.y - world.survey.body.climb());
        let seconds = SPARE_S + bot.position.distance(target) / SLOW_PACE + WANDER_S;
        let (played, mut attempt) =
            world.play_batch(runner, &[bot], &|| walk_in(target, world.survey.body.height), seconds)?;
        let fall = attempt.incidents.pop_if(|incident| opening.has_swallowed(incident));
        // A drop elsewhere has a probe of its own, or is meant.
        attempt.incidents.retain(|incident| !matches!(incident.trouble, Trouble::Drop(..)));
        log.append(attempt);
        if let Some(fall) = fall {
            let trouble = match fall.trouble {
                Trouble::Drop(depth, _) => Trouble::Drop(depth, opening.drop),
                _ => Trouble::Hole,
            };
            let hole = opening.middle.map(|position| Incident { trouble, position, ..fall.clone() });
            return Ok((hole.or(Some(fall)), log));
        }
        seam =
            seam.or(opening.seam.map(|at| Incident::new(Trouble::Seam, at, &played[0], runner.bus.tick())));
    }
    Ok((seam, log))
}

/// Walks the survey's way to a goal, or to the nearest point that has one. If that fails, it explores from there.
pub(super) fn seek(
    world: &World<'_>,
    runner: &mut Runner,
    start: usize,
    goal: &Goal,
    number: usize,
) -> Result<Log> {
    let (survey, region) = (world.survey, world.survey.nodes[start].region);
    let ends = [
        survey.nearest(goal.at.0, |node| node.is_clear && node.class != Class::Outside),
        survey.nearest(goal.at.0, |node| node.is_clear && node.region == region),
    ];
    let nodes = ends.into_iter().find_map(|end| survey.route(start, end?)).unwrap_or(vec![start]);
    let route: Vec<Vec3> = nodes.iter().map(|&node| survey.nodes[node].at).chain([goal.at.0]).collect();
    let seconds = SPARE_S + route.len() as f32 * survey.grid.cell / SLOW_PACE;

    let bot = world.bot(format!("seeker-{number}"), start);
    let mut explorer = Explorer::new(&bot, Some((goal.at.0, goal.radius())));
    world.spawn(runner, std::iter::once(&bot.script))?;
    let mut player = Player::new(bot, follow(route));
    for look in 1..=(seconds / LOOK_EVERY_S) as u32 {
        if !explorer.leg(world, runner, &mut player, look as f32 * LOOK_EVERY_S)? || explorer.has_arrived() {
            break;
        }
    }
    explorer.roam(world, runner, goal.seconds())?;
    if !explorer.has_arrived() {
        let (bot, tick) = &explorer.nearest;
        let trouble =
            Trouble::Unreachable { goal: goal.name.clone(), short_by: bot.position.distance(goal.at.0) };
        explorer.log.incidents.push(Incident::new(trouble, goal.at.0, bot, *tick));
    }
    Ok(explorer.log)
}

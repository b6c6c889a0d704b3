//! Plays bots on one bus, and notes where they go.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use afteraction_core::time::headless_rate;
use afteraction_format::Crash;
use afteraction_recorder::Recorder;
use afteraction_store::file_name;
use glam::Vec3;

use super::adapter::{BotAction, BotAdapter};
use super::behaviour::{Brain, Turn};
use super::bot::{Bot, Ending, Script};
use super::incident::{Incident, Trouble};
use super::plan::Plan;
use super::survey::{Survey, Tile, tile_of};
use crate::error::{PlaytestError, Result};
use crate::runner::Runner;

/// How long past its time a bot is watched while it falls or struggles.
const OVERTIME_S: f32 = 10.0;
const SPAWN_WITHIN_S: f32 = 5.0;
const PATH_STEP: f32 = 0.5;

/// What all bots of a run share.
pub(super) struct World<'a> {
    pub adapter: &'a dyn BotAdapter,
    pub plan: &'a Plan,
    pub survey: &'a Survey,
    /// Where each batch of the plan's bots is recorded, if anywhere.
    pub play_folder: Option<&'a Path>,
}

/// What some bots have done.
#[derive(Default)]
pub(super) struct Log {
    pub bots: u64,
    pub bot_seconds: f64,
    pub tiles: BTreeSet<Tile>,
    /// Each with its bot's name.
    pub paths: Vec<(String, Vec<Vec3>)>,
    pub incidents: Vec<Incident>,
}

impl Log {
    pub fn append(&mut self, mut other: Self) {
        (self.bots, self.bot_seconds) = (self.bots + other.bots, self.bot_seconds + other.bot_seconds);
        self.tiles.extend(other.tiles);
        self.paths.append(&mut other.paths);
        self.incidents.append(&mut other.incidents);
    }
}

/// A bot with what steers it.
pub(super) struct Player<'a> {
    pub bot: Bot,
    brain: Brain<'a>,
    ticks: u32,
    path: Vec<Vec3>,
}

impl<'a> Player<'a> {
    pub fn new(bot: Bot, brain: Brain<'a>) -> Self {
        Self { path: vec![bot.position], bot, brain, ticks: 0 }
    }

    fn take_turn(&mut self, world: &World<'_>, runner: &Runner, dt: f32, is_time_up: bool) -> Result<()> {
        let (Self { bot, ticks, brain, .. }, mut actions) = (&mut *self, Vec::new());
        let struggle = bot.is_struggling().then(|| bot.struggle());
        let turn = &mut Turn {
            state: &runner.bus,
            name: &bot.script.name,
            position: bot.position,
            start: bot.script.start,
            seconds: [(*ticks as f32 - 1.0) * dt, *ticks as f32 * dt],
            rng: &mut bot.rng,
            other_actions: world.adapter.other_actions(),
            actions: &mut actions,
        };
        match struggle {
            Some(struggle) => struggle(turn),
            None if is_time_up => {}
            None => brain(turn),
        }
        *ticks += 1;
        actions.into_iter().try_for_each(|action| self.send(world, runner, action))
    }

    fn send(&mut self, world: &World<'_>, runner: &Runner, action: BotAction) -> Result<()> {
        match action {
            BotAction::Walk(walk) if walk == self.bot.walk => return Ok(()),
            BotAction::Walk(walk) => self.bot.walk = walk,
            _ => {}
        }
        self.bot.script.actions.push((runner.bus.tick(), action));
        Ok(world.adapter.act(&runner.bus, &self.bot.script.name, action)?)
    }
}

impl World<'_> {
    pub fn bot(&self, name: String, node: usize) -> Bot {
        Bot::new(name, self.survey.spawn_point(node), self.plan.seed)
    }

    /// Starts the game afresh, with these bots about to appear.
    pub fn spawn<'s>(
        &self,
        runner: &mut Runner,
        mut scripts: impl Iterator<Item = &'s Script>,
    ) -> Result<()> {
        runner.reset()?;
        scripts
            .try_for_each(|script| Ok(self.adapter.spawn(&runner.bus, &script.name, script.start.into())?))
    }

    /// Runs until each bot has ended or had its time. Returns how the game died, if it did.
    pub fn run(
        &self,
        runner: &mut Runner,
        players: &mut [Player<'_>],
        seconds: f32,
        log: &mut Log,
    ) -> Result<Option<Crash>> {
        let (length, per) = headless_rate(runner.bus.step_length());
        let (dt, mut active): (_, Vec<_>) = (length as f32 / per as f32, players.iter_mut().collect());
        let (mut crash, has_company) = (None, active.len() > 1);
        while !active.is_empty() && crash.is_none() {
            for player in active.iter_mut().filter(|player| player.bot.has_appeared) {
                player.take_turn(self, runner, dt, player.ticks as f32 * dt >= seconds)?;
            }
            crash = runner.step()?;
            log.bot_seconds += f64::from(dt) * active.len() as f64;
            for player in std::mem::take(&mut active).into_iter().filter(|_| crash.is_none()) {
                self.watch(runner, player, dt, log)?;
                let Player { bot, ticks, .. } = &*player;
                let overtime = if bot.is_over_surface && !bot.is_struggling() { 0.0 } else { OVERTIME_S };
                if bot.ending.is_none() && (*ticks as f32 * dt) < seconds + overtime {
                    active.push(player);
                } else if has_company {
                    player.send(self, runner, BotAction::Walk([0.0; 2]))?;
                }
            }
        }
        for Player { bot, path, .. } in players.iter_mut().filter(|player| player.path.len() > 1) {
            log.paths.push((bot.script.name.clone(), path.clone()));
            path.drain(..path.len() - 1);
        }
        Ok(crash)
    }

    fn watch(
        &self,
        runner: &Runner,
        Player { bot, path, .. }: &mut Player<'_>,
        dt: f32,
        log: &mut Log,
    ) -> Result<()> {
        let (tick, name) = (runner.bus.tick(), &bot.script.name);
        let found = self.adapter.locate(&runner.bus, name).map(Vec3::from);
        if found.is_none() && !bot.has_appeared && tick as f32 * dt > SPAWN_WITHIN_S {
            let problem = format!(
                "{name:?} has not appeared after {SPAWN_WITHIN_S} s; check the adapter's `spawn` and `locate`"
            );
            return Err(PlaytestError::Game(problem));
        }
        let tile = bot.has_appeared.then(|| tile_of(bot.surface.0));
        bot.ending = bot.watch(found, (tick, dt), self.survey, &self.plan.exits).map(|ending| (ending, tick));
        log.tiles.extend(Some(tile_of(bot.surface.0)).filter(|&now| Some(now) != tile));
        if path.last().is_some_and(|last| (bot.position - *last).with_y(0.0).length() > PATH_STEP) {
            path.push(bot.position);
        }
        Ok(())
    }

    /// Plays a batch from the start. If the game dies, each bot plays alone, to find whose doing it was.
    pub fn play_batch<'b>(
        &self,
        runner: &mut Runner,
        bots: &[Bot],
        brain: &dyn Fn() -> Brain<'b>,
        seconds: f32,
    ) -> Result<(Vec<Bot>, Log)> {
        let mut players: Vec<_> = bots.iter().map(|bot| Player::new(bot.clone(), brain())).collect();
        let mut log = Log { bots: bots.len() as u64, ..Log::default() };
        self.spawn(runner, bots.iter().map(|bot| &bot.script))?;
        let file = self
            .play_folder
            .map(|folder| folder.join(format!("play-{}.aarec", file_name(&bots[0].script.name))));
        let recorder = file
            .map(|file| Recorder::to_file(file).overwrite(true).threadless().attach(&mut runner.bus))
            .transpose()?;
        let crash = self.run(runner, &mut players, seconds, &mut log)?;
        recorder.map_or(Ok(()), |recorder| runner.finish(recorder, crash.is_some()))?;
        let played: Vec<Bot> = players.into_iter().map(|player| player.bot).collect();
        let company: Arc<[Script]> = played.iter().map(|bot| bot.script.clone()).collect();
        match crash {
            None => log.incidents.extend(played.iter().filter_map(|bot| incident(bot, None, &company))),
            Some(crash) if bots.len() == 1 => {
                log.incidents.extend(incident(&played[0], Some(crash), &company))
            }
            Some(crash) => {
                log = Log::default();
                for bot in bots.chunks(1) {
                    log.append(self.play_batch(runner, bot, brain, seconds)?.1);
                }
                if log.incidents.iter().all(|incident| !matches!(incident.trouble, Trouble::Crash(_))) {
                    log.incidents.extend(incident(&played[0], Some(crash), &company));
                }
            }
        }
        Ok((played, log))
    }
}

/// What went wrong for a bot that has played, if anything.
pub(super) fn incident(bot: &Bot, crash: Option<Crash>, company: &Arc<[Script]>) -> Option<Incident> {
    let (trouble, position, tick) = match (crash, bot.ending) {
        (Some(crash), _) => (Trouble::Crash(crash.clone()), bot.position, crash.tick),
        (_, Some((Ending::OutOfBounds, tick))) => (Trouble::OutOfBounds, bot.surface.0, tick),
        (_, Some((Ending::Dropped, tick))) => {
            let trouble = Trouble::Drop(bot.footing.0.y - bot.position.y, None);
            let fall = Incident::new(trouble, bot.footing.0, bot, tick);
            return Some(Incident { company: company.clone(), surface: bot.footing, ..fall });
        }
        (_, Some((Ending::Stuck, tick))) => (Trouble::Stuck, bot.position, tick),
        _ => return None,
    };
    Some(Incident { company: company.clone(), ..Incident::new(trouble, position, bot, tick) })
}

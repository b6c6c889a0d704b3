//! An explorer keeps a snapshot for each place that it has stood in, and plays on from the least tried.

use std::collections::BTreeMap;
use std::sync::Arc;

use afteraction_core::{Rng, Snapshot};
use glam::Vec3;

use super::behaviour::brain;
use super::bot::Bot;
use super::play::{Log, Player, World, incident};
use super::stock::RandomPlay;
use super::survey::{Tile, tile_of};
use crate::error::Result;
use crate::runner::Runner;

const LEG_S: f32 = 1.0;
const LEGS_PER_TRIP: usize = 3;
/// In metres.
const PLACE_SIZE: f32 = 1.5;
/// The most tried places are forgotten beyond this many snapshots.
const MAX_SNAPSHOTS: usize = 2000;

struct Place {
    /// How often a trip has begun or passed here.
    tries: u32,
    saved: Option<(Snapshot, Bot)>,
}

/// A point to get near, and how near.
pub(super) type Aim = (Vec3, f32);

pub(super) struct Explorer {
    places: BTreeMap<Tile, Place>,
    rng: Rng,
    aim: Option<Aim>,
    /// The bot when it was nearest the aim, and the tick.
    pub nearest: (Bot, u64),
    pub log: Log,
}

impl Explorer {
    pub fn new(bot: &Bot, aim: Option<Aim>) -> Self {
        let log = Log { bots: 1, ..Log::default() };
        Self { places: BTreeMap::new(), rng: bot.rng.clone(), aim, nearest: (bot.clone(), 0), log }
    }

    fn distance(&self, bot: &Bot) -> f32 {
        self.aim.map_or(0.0, |(point, _)| point.distance(bot.position))
    }

    pub fn has_arrived(&self) -> bool {
        self.aim.is_some_and(|(_, radius)| self.distance(&self.nearest.0) <= radius)
    }

    /// Plays for a moment from where the bus is, and remembers where that led. Returns whether it can go on.
    pub fn leg(
        &mut self,
        world: &World<'_>,
        runner: &mut Runner,
        player: &mut Player<'_>,
        seconds: f32,
    ) -> Result<bool> {
        let crash = world.run(runner, std::slice::from_mut(player), seconds, &mut self.log)?;
        let (bot, can_go_on) = (&player.bot, crash.is_none() && player.bot.ending.is_none());
        self.log.incidents.extend(incident(bot, crash, &Arc::default()));
        if self.distance(bot) < self.distance(&self.nearest.0) || self.nearest.1 == 0 {
            self.nearest = (bot.clone(), runner.bus.tick());
        }
        if can_go_on && bot.is_over_surface {
            let scale = Vec3::new(PLACE_SIZE, 0.5, PLACE_SIZE);
            let place =
                self.places.entry(tile_of(bot.surface.0 / scale)).or_insert(Place { tries: 0, saved: None });
            place.tries += 1;
            if place.tries == 1 && runner.can_restore() {
                place.saved = Some((runner.bus.snapshot()?, bot.clone()));
            }
        }
        Ok(can_go_on)
    }

    /// Any place may be chosen, but the frontier mostly is, and of it what lies towards the aim.
    fn choose(&mut self) -> Option<(Snapshot, Bot)> {
        let draw = self.rng.f64();
        let saved = || {
            self.places
                .iter()
                .filter_map(|(tile, place)| Some((*tile, place.tries, &place.saved.as_ref()?.1)))
        };
        let (most_tried, count) = (saved().max_by_key(|(_, tries, _)| *tries)?.0, saved().count());
        let weight = |tries: u32, bot| 1.0 / f64::from(tries).powi(2) / f64::from(1.0 + self.distance(bot));
        let mut share = draw * saved().map(|(_, tries, bot)| weight(tries, bot)).sum::<f64>();
        let chosen = saved().find(|&(_, tries, bot)| {
            share -= weight(tries, bot);
            share <= 0.0
        });
        let place = self.places.get_mut(&chosen.map_or(most_tried, |(tile, ..)| tile))?;
        place.tries += 1;
        let saved = place.saved.clone();
        if count > MAX_SNAPSHOTS {
            self.places.get_mut(&most_tried)?.saved = None;
        }
        saved
    }

    /// Makes trips from the places known so far, for some seconds of play or until it has arrived.
    pub fn roam(&mut self, world: &World<'_>, runner: &mut Runner, seconds: f32) -> Result<()> {
        let until = self.log.bot_seconds + f64::from(seconds);
        while self.log.bot_seconds < until
            && !self.has_arrived()
            && let Some((snapshot, mut bot)) = self.choose()
        {
            runner.restore(&snapshot)?;
            bot.rng = Rng::new(self.rng.next_u64(), "trip");
            let mut player = Player::new(bot, brain(RandomPlay::default()));
            for leg in 1..=LEGS_PER_TRIP {
                if !self.leg(world, runner, &mut player, LEG_S * leg as f32)? {
                    break;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn explore(world: &World<'_>, runner: &mut Runner, bot: &Bot, seconds: f32) -> Result<Log> {
    if !runner.can_restore() {
        // The refusal names the part that cannot be saved.
        runner.restore(&runner.bus.snapshot()?)?;
    }
    let mut explorer = Explorer::new(bot, None);
    world.spawn(runner, std::iter::once(&bot.script))?;
    explorer.leg(world, runner, &mut Player::new(bot.clone(), Box::new(|_| {})), LEG_S)?;
    explorer.roam(world, runner, seconds)?;
    Ok(explorer.log)
}

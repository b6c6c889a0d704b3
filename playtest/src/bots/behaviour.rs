//! How a behaviour steers a bot, and how a game offers its bots and behaviours.

use std::sync::Arc;

use afteraction_core::{Rng, State};
use glam::{Vec2, Vec3};
use serde::de::DeserializeOwned;

use super::adapter::BotAction;

/// A way to play. Its fields are read from its `[[bots]]` table in the plan, and each bot gets a clone.
pub trait Behaviour: Clone + DeserializeOwned + Send + Sync + 'static {
    /// Called before every tick. Draw random numbers only from the turn, so that runs repeat.
    fn act(&mut self, turn: &mut Turn<'_>);
}

/// One bot's moment to act.
pub struct Turn<'a> {
    pub(super) state: &'a State,
    pub(super) name: &'a str,
    pub(super) position: Vec3,
    pub(super) start: Vec3,
    /// Since the behaviour began, at the turn before and now.
    pub(super) seconds: [f32; 2],
    pub(super) rng: &'a mut Rng,
    pub(super) other_actions: &'a [&'static str],
    pub(super) actions: &'a mut Vec<BotAction>,
}

impl Turn<'_> {
    /// The game.
    pub fn state(&self) -> &State {
        self.state
    }

    /// The name that the bot was spawned with.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Where its feet are.
    pub fn position(&self) -> [f32; 3] {
        self.position.into()
    }

    /// Where it was spawned.
    pub fn start(&self) -> [f32; 3] {
        self.start.into()
    }

    /// How long it has played.
    pub fn seconds(&self) -> f32 {
        self.seconds[1]
    }

    /// True in the first turn, and then once in each period.
    pub fn every(&self, seconds: f32) -> bool {
        (self.seconds[0] / seconds).floor() < (self.seconds[1] / seconds).floor()
    }

    /// The bot's own random stream.
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// Has the bot do something in this tick.
    pub fn act(&mut self, action: BotAction) {
        self.actions.push(action);
    }

    pub(super) fn passes(&self, seconds: f32) -> bool {
        self.seconds[0] < seconds && seconds <= self.seconds[1]
    }

    /// A heading of 0 is along x, and a quarter turn along z.
    pub(super) fn head(&mut self, radians: f32) {
        self.act(BotAction::Walk(Vec2::from_angle(radians).into()));
    }
}

pub(super) type Brain<'a> = Box<dyn FnMut(&mut Turn<'_>) + 'a>;
pub(super) type BrainMaker = Arc<dyn Fn() -> Brain<'static> + Send + Sync>;

pub(super) fn brain(mut behaviour: impl Behaviour) -> Brain<'static> {
    Box::new(move |turn| behaviour.act(turn))
}

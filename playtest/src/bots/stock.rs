//! The behaviours that come with every game.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use super::adapter::BotAction;
use super::behaviour::{Behaviour, Brain, Turn};
use super::numbers::{Finite, Positive};

const STEER_EVERY_S: f32 = 0.1;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stand {}

impl Behaviour for Stand {
    fn act(&mut self, _: &mut Turn<'_>) {}
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Spiral {
    first_turn_seconds: Positive,
    #[serde(skip)]
    phase: Option<f32>,
}

impl Default for Spiral {
    fn default() -> Self {
        Self { first_turn_seconds: Positive(1.0), phase: None }
    }
}

impl Behaviour for Spiral {
    /// At a steady speed, an angle that grows with the root of time keeps the turns evenly apart.
    fn act(&mut self, turn: &mut Turn<'_>) {
        let phase = *self.phase.get_or_insert_with(|| turn.rng().f32());
        if turn.every(STEER_EVERY_S) {
            turn.head(TAU * (phase + (turn.seconds() / self.first_turn_seconds.0).sqrt()));
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Jump {
    /// In degrees. Without one, it jumps on the spot.
    heading: Option<Finite>,
    run_up: Finite,
    seconds: Positive,
}

impl Default for Jump {
    fn default() -> Self {
        Self { heading: None, run_up: Finite(0.25), seconds: Positive(1.25) }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Jumps {
    jumps: Vec<Jump>,
    /// How many are done, and when the last one was.
    #[serde(skip)]
    done: (usize, f32),
}

impl Default for Jumps {
    fn default() -> Self {
        let jumps = [0.0, 90.0, 180.0, 270.0]
            .map(|degrees| Jump { heading: Some(Finite(degrees)), ..Jump::default() });
        Self { jumps: jumps.into(), done: (0, 0.0) }
    }
}

impl Behaviour for Jumps {
    fn act(&mut self, turn: &mut Turn<'_>) {
        let Some(last) = self.jumps.get(self.done.0 % self.jumps.len().max(1)) else { return };
        if turn.seconds() >= self.done.1 + last.seconds.0 {
            self.done = (self.done.0 + 1, turn.seconds());
        }
        let (jump, began) = (&self.jumps[self.done.0 % self.jumps.len()], self.done.1);
        match jump.heading {
            Some(degrees) => turn.head(degrees.0.to_radians()),
            None => turn.act(BotAction::Walk([0.0; 2])),
        }
        if turn.passes(began + jump.run_up.0.max(0.0)) {
            turn.act(BotAction::Jump);
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct RandomPlay {
    actions_per_second: Positive,
}

impl Default for RandomPlay {
    fn default() -> Self {
        Self { actions_per_second: Positive(1.5) }
    }
}

impl Behaviour for RandomPlay {
    fn act(&mut self, turn: &mut Turn<'_>) {
        let (is_first, chance) =
            (turn.passes(0.0), (turn.seconds[1] - turn.seconds[0]) * self.actions_per_second.0);
        if !is_first && !turn.rng.chance(chance.into()) {
            return;
        }
        let (heading, other) = (turn.rng.f32() * TAU, turn.rng.pick(turn.other_actions).copied());
        match (turn.rng.below(10), other) {
            (0..3, _) if !is_first => turn.act(BotAction::Jump),
            (3..6, Some(name)) if !is_first => turn.act(BotAction::Other(name)),
            _ => turn.head(heading),
        }
    }
}

/// Walks through some points and stops at the last. It jumps when one is slow in coming.
pub(super) fn follow(route: Vec<Vec3>) -> Brain<'static> {
    const PASSED: f32 = 0.25;
    const BRAKING: f32 = 0.5;
    const PATIENCE_S: f32 = 0.6;
    let (mut next, mut since) = (0, 0.0);
    Box::new(move |turn| {
        let (position, is_last) = (turn.position, |index: usize| index + 1 == route.len());
        while !is_last(next) && route[next].xz().distance(position.xz()) < PASSED {
            (next, since) = (next + 1, turn.seconds());
        }
        let ahead: Vec2 = (route[next] - position).xz();
        let walk =
            if is_last(next) { (ahead / BRAKING).clamp_length_max(1.0) } else { ahead.normalize_or_zero() };
        if turn.every(STEER_EVERY_S / 2.0) {
            turn.act(BotAction::Walk(walk.into()));
        }
        let is_under_way = !is_last(next) || ahead.length() > BRAKING;
        if is_under_way && turn.seconds() > since + PATIENCE_S && turn.every(STEER_EVERY_S) {
            turn.act(BotAction::Jump);
        }
    })
}

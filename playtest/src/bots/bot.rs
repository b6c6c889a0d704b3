//! Watches one bot: where it last had the level beneath it, and whether it is out, stuck or done.

use std::f32::consts::TAU;

use afteraction_core::Rng;
use glam::Vec3;

use super::adapter::BotAction;
use super::behaviour::Turn;
use super::plan::Zone;
use super::survey::{Class, Survey};

/// A bot that walks for this long and gets no further than that may be stuck.
const STALL_S: f32 = 2.5;
const STALL_DISTANCE: f32 = 1.0;
/// It then tries each of these turns from its heading, in eighths, jumping all the while.
const STRUGGLE_TURNS: [f32; 8] = [4.0, 2.0, 6.0, 3.0, 7.0, 1.0, 5.0, 0.0];
const STRUGGLE_TURN_S: f32 = 1.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// Its time is up, it has taken an exit, or the game has removed it.
    Done,
    OutOfBounds,
    /// It has fallen to a lower floor.
    Dropped,
    Stuck,
}

/// All that is needed to play a bot's run again.
#[derive(Clone)]
pub(super) struct Script {
    pub name: String,
    pub start: Vec3,
    /// With their ticks.
    pub actions: Vec<(u64, BotAction)>,
}

#[derive(Clone)]
pub(super) struct Bot {
    pub script: Script,
    pub rng: Rng,
    pub position: Vec3,
    pub has_appeared: bool,
    /// The last point of the surface that it was over, and the tick.
    pub surface: (Vec3, u64),
    pub is_over_surface: bool,
    /// Points of its way since then.
    pub flight: Vec<Vec3>,
    /// Where it last stood, and the tick.
    pub footing: (Vec3, u64),
    /// It ends once it is this low within the level. Only one that is sent into a drop has such a height.
    pub dropped_below: Option<f32>,
    pub walk: [f32; 2],
    /// With its tick.
    pub ending: Option<(Ending, u64)>,
    /// Where it has been since when, in seconds of walking.
    stall: (Vec3, f32),
    stalled_heading: f32,
}

impl Bot {
    pub fn new(name: String, start: Vec3, seed: u64) -> Self {
        Self {
            rng: Rng::new(seed, &name),
            script: Script { name, start, actions: Vec::new() },
            position: start,
            has_appeared: false,
            surface: (start, 0),
            is_over_surface: true,
            flight: Vec::new(),
            footing: (start, 0),
            dropped_below: None,
            walk: [0.0; 2],
            ending: None,
            stall: (start, 0.0),
            stalled_heading: 0.0,
        }
    }

    pub fn is_struggling(&self) -> bool {
        self.stall.1 >= STALL_S
    }

    /// What it does in place of its behaviour while it struggles.
    pub fn struggle(&self) -> impl FnOnce(&mut Turn<'_>) + use<> {
        let attempt = ((self.stall.1 - STALL_S) / STRUGGLE_TURN_S) as usize;
        let heading = self.stalled_heading + STRUGGLE_TURNS[attempt % STRUGGLE_TURNS.len()] * TAU / 8.0;
        move |turn| {
            turn.head(heading);
            if turn.every(0.25) {
                turn.act(BotAction::Jump);
            }
        }
    }

    fn track_stall(&mut self, dt: f32) {
        if !self.is_struggling() {
            self.stalled_heading = self.walk[1].atan2(self.walk[0]);
        }
        // A jump on the spot is no progress, but a fall is.
        let moved = self.position - self.stall.0;
        let is_walking = self.walk[0].hypot(self.walk[1]) > 0.5;
        self.stall = match moved.with_y(0.0).length() > STALL_DISTANCE || moved.y < -3.0 * STALL_DISTANCE {
            false if is_walking => (self.stall.0, self.stall.1 + dt),
            _ => (self.position, 0.0),
        };
    }

    /// Takes in where it is after a tick of `dt` seconds.
    pub fn watch(
        &mut self,
        found: Option<Vec3>,
        (tick, dt): (u64, f32),
        survey: &Survey,
        exits: &[Zone],
    ) -> Option<Ending> {
        let Some(feet) = found else {
            return self.has_appeared.then_some(if self.is_over_surface {
                Ending::Done
            } else {
                Ending::OutOfBounds
            });
        };
        if !feet.is_finite() {
            return Some(Ending::OutOfBounds);
        }
        (self.position, self.has_appeared) = (feet, true);
        let (floor, body) = (survey.floor_under(feet), survey.body);
        self.is_over_surface = floor.is_some_and(|floor| floor.class.is_inside());
        if let Some(floor) = floor.filter(|_| self.is_over_surface) {
            self.surface = (feet.with_y(floor.at.y), tick);
            self.flight.clear();
        } else if self.flight.last().is_none_or(|last| last.distance(feet) > body.radius) {
            self.flight.push(feet);
        }
        let is_standing = floor.is_some_and(|floor| feet.y - floor.at.y < body.step_height);
        let is_low = self.dropped_below.is_some_and(|height| feet.y < height);
        // One that has walked down some stairs has not fallen.
        if is_low && is_standing && self.is_over_surface && self.footing.0.y - feet.y > body.climb() {
            return Some(Ending::Dropped);
        }
        if is_standing {
            self.footing = (feet, tick);
        }
        self.track_stall(dt);

        let is_at_exit = |point| survey.is_in_any(exits, point);
        // It may lean over an area's side, and jump over its top.
        let slack = Vec3::new(body.radius, body.step_height + body.climb(), body.radius);
        let is_in_area = survey.areas.iter().any(|area| area.grown(slack).contains(feet));
        let stands_outside = is_standing && floor.is_some_and(|floor| floor.class == Class::Outside);
        if is_at_exit(feet) || (!self.is_over_surface && is_at_exit(self.surface.0)) {
            Some(Ending::Done)
        } else if !is_in_area
            || (stands_outside && feet.distance(self.surface.0) > 2.0 * body.radius + survey.grid.cell)
        {
            Some(Ending::OutOfBounds)
        } else {
            (self.stall.1 >= STALL_S + STRUGGLE_TURN_S * STRUGGLE_TURNS.len() as f32).then_some(Ending::Stuck)
        }
    }
}

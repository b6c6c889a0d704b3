//! All that bots need to play this game, and two behaviours of its own.

use afteraction::{Behaviour, Body, BotAction, BotAdapter, Bots, Bus, BusError, RayHit, State, Turn};
use rapier3d::parry::shape::FeatureId;
use serde::Deserialize;

use crate::Setup;
use crate::animation::Gesture;
use crate::body::{HEIGHT, RADIUS, SLOPE_DEGREES, STEP_HEIGHT};
use crate::level::Level;
use crate::soldier::{Enlist, Order, Soldier};

const MARCH_ON: &str = "march on";
const MARCH_METRES: f32 = 8.0;
const ANTICS: [&str; 6] = ["nod", "wave", "aim", "lower the weapon", "look", "look ahead"];

struct Adapter;

fn soldier<'s>(state: &'s State, name: &str) -> Option<&'s Soldier> {
    state.actor(state.find(name)?)
}

impl BotAdapter for Adapter {
    fn body(&self, state: &State) -> Body {
        let jump_height = state.setup::<Setup>().jump_height;
        Body::new(RADIUS, HEIGHT)
            .step_height(STEP_HEIGHT)
            .slope_degrees(SLOPE_DEGREES)
            .jump_height(jump_height)
    }

    fn bounds(&self, state: &State) -> [[f32; 3]; 2] {
        let bounds = Level::of(state).bounds;
        [bounds.mins.into(), bounds.maxs.into()]
    }

    fn cast_ray(&self, state: &State, origin: [f32; 3], direction: [f32; 3], reach: f32) -> Option<RayHit> {
        let hit = Level::of(state).cast_ray(origin.into(), direction.into(), reach)?;
        // Rapier turns the normal towards the ray, and numbers a triangle's back 1.
        let normal = if hit.feature == FeatureId::Face(1) { -hit.normal } else { hit.normal };
        Some(RayHit::new(hit.time_of_impact, normal.into()))
    }

    fn spawn(&self, bus: &Bus, bot: &str, feet: [f32; 3]) -> Result<(), BusError> {
        bus.input(Enlist { name: bot.to_owned(), at: feet })
    }

    fn locate(&self, state: &State, bot: &str) -> Option<[f32; 3]> {
        Some(soldier(state, bot)?.pos)
    }

    fn act(&self, bus: &Bus, bot: &str, action: BotAction) -> Result<(), BusError> {
        let Some((id, [x, y, z])) = bus.find(bot).zip(self.locate(bus, bot)) else { return Ok(()) };
        let order = match action {
            BotAction::Walk(direction) => Order::Walk(direction),
            BotAction::Jump => Order::Jump,
            BotAction::Other(MARCH_ON) => Order::March(vec![
                [x + MARCH_METRES, y, z],
                [x, y, z + MARCH_METRES],
                [x - MARCH_METRES, y, z],
                [x, y, z],
            ]),
            BotAction::Other("nod") => Order::Gesture(Gesture::Nod),
            BotAction::Other("wave") => Order::Gesture(Gesture::Wave),
            BotAction::Other("aim") => Order::Aim(Some([x, y, z + MARCH_METRES])),
            BotAction::Other("lower the weapon") => Order::Aim(None),
            BotAction::Other("look") => Order::Look(Some([x + MARCH_METRES, y, z])),
            BotAction::Other("look ahead") => Order::Look(None),
            _ => return Ok(()),
        };
        bus.input_about(id, order)
    }
}

/// Marches a round of waypoints, rests, and marches again.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Patrol {
    rest_seconds: f32,
    #[serde(skip)]
    busy_until: f32,
}

impl Behaviour for Patrol {
    fn act(&mut self, turn: &mut Turn<'_>) {
        if soldier(turn.state(), turn.name()).is_some_and(|me| !me.waypoints.is_empty()) {
            self.busy_until = turn.seconds() + self.rest_seconds;
        } else if turn.seconds() >= self.busy_until {
            turn.act(BotAction::Other(MARCH_ON));
        }
    }
}

/// Starts, stops, jumps and gestures at random, which mixes animations as players do.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fidget {}

impl Behaviour for Fidget {
    fn act(&mut self, turn: &mut Turn<'_>) {
        if turn.every(0.7) {
            let way = [turn.rng().between(-1.0, 1.0), turn.rng().between(-1.0, 1.0)];
            let moves = [BotAction::Walk(way), BotAction::Walk([0.0; 2]), BotAction::Jump];
            let actions = [&moves[..], &ANTICS.map(BotAction::Other)].concat();
            let action = actions[turn.rng().below(actions.len() as u64) as usize];
            turn.act(action);
        }
    }
}

/// The soldier's bots, for `Launcher::bots`.
pub fn bots() -> Bots {
    Bots::new(Adapter).behaviour::<Patrol>("patrol").behaviour::<Fidget>("fidget")
}

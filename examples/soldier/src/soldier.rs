//! A soldier and its orders. Soldiers pass through each other.

use std::collections::VecDeque;

use afteraction::{Builder, Ctx, Pen, Tick};
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::animation::{Animator, Gesture, Model, evaluate};
use crate::level::Level;
use crate::{Setup, body, navigation};

const GRAVITY: f32 = 20.0;
const TOP_FALL_SPEED: f32 = 50.0;
/// Stepping down a kerb is too short a fall to show.
const SHORT_DROP_SPEED: f32 = 3.0;
/// Whoever falls this far below the level is removed.
const ABYSS: f32 = 50.0;
const AT_ROUTE_POINT: f32 = 0.2;
const JUMP_AFTER_S: f32 = 0.5;
const PATIENCE_S: f32 = 5.0;

/// Makes a named soldier appear.
#[derive(Serialize, Deserialize)]
pub struct Enlist {
    pub name: String,
    pub at: [f32; 3],
}

/// An input about a soldier.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Along x and z, until the next order. It ends a march.
    Walk([f32; 2]),
    Jump,
    /// To each of these in turn, by the shortest way.
    March(Vec<[f32; 3]>),
    /// Faces a place with the weapon raised, whichever way it walks, or stops that.
    Aim(Option<[f32; 3]>),
    /// Turns its head to a place, or back.
    Look(Option<[f32; 3]>),
    Gesture(Gesture),
}

#[derive(Serialize, Deserialize)]
struct Moved {
    pos: [f32; 3],
}

/// A soldier is at a waypoint, or has given up on it.
#[derive(Serialize, Deserialize)]
struct Waypoint {
    at: [f32; 3],
    is_reached: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Soldier {
    /// Of its feet.
    pub pos: [f32; 3],
    pub waypoints: VecDeque<[f32; 3]>,
    /// The way to the first waypoint, once it has been looked for.
    route: Option<VecDeque<[f32; 3]>>,
    /// Since the last point of the way.
    held_up_s: f32,
    walk: [f32; 2],
    rise_speed: f32,
    pub is_grounded: bool,
    pub animator: Animator,
}

impl Soldier {
    fn jump(&mut self, setup: &Setup) {
        if self.is_grounded {
            (self.rise_speed, self.is_grounded) = ((2.0 * GRAVITY * setup.jump_height).sqrt(), false);
        }
    }

    fn obey(&mut self, order: &Order, ctx: &mut Ctx<'_>) {
        match order {
            Order::Walk(walk) if Vector::new(walk[0], 0.0, walk[1]).length().is_finite() => {
                (self.walk, self.waypoints, self.route) = (*walk, VecDeque::new(), None);
            }
            Order::Walk(_) => ctx.reject("a direction must be finite"),
            Order::Jump => self.jump(ctx.setup()),
            Order::March(waypoints) => (self.waypoints, self.route) = (waypoints.clone().into(), None),
            Order::Aim(Some(at)) | Order::Look(Some(at)) if !Vector::from(*at).length().is_finite() => {
                ctx.reject("a place must be finite")
            }
            Order::Aim(at) => self.animator.aim = *at,
            Order::Look(at) => self.animator.look = *at,
            Order::Gesture(gesture) => {
                self.animator.begin(*gesture).unwrap_or_else(|reason| ctx.reject(reason))
            }
        }
    }

    /// A way starts from the ground, so a soldier in the air lands first.
    fn march(&mut self, level: &Level, dt: f32) -> Option<Waypoint> {
        let (&at, feet) = (self.waypoints.front()?, Vector::from(self.pos));
        self.walk = [0.0; 2];
        if self.route.is_none() {
            if !self.is_grounded {
                return None;
            }
            let points = navigation::route(level, feet, at.into());
            (self.route, self.held_up_s) =
                (points.map(|points| points.into_iter().map(Into::into).collect()), 0.0);
        }
        let ahead = |point: &[f32; 3]| (Vector::from(*point) - feet).with_y(0.0);
        let passed = self
            .route
            .as_mut()
            .and_then(|route| route.pop_front_if(|point| ahead(point).length() < AT_ROUTE_POINT));
        self.held_up_s = if passed.is_some() { 0.0 } else { self.held_up_s + dt };
        let Some(next) =
            self.route.as_ref().and_then(VecDeque::front).filter(|_| self.held_up_s < PATIENCE_S)
        else {
            self.waypoints.pop_front();
            return Some(Waypoint {
                at,
                is_reached: self.route.take().is_some_and(|route| route.is_empty()),
            });
        };
        let direction = ahead(next).normalize_or_zero();
        self.walk = [direction.x, direction.z];
        None
    }

    fn draw_plan(&self, pen: &mut Pen<'_>) {
        if self.walk != [0.0; 2] {
            pen.arrow(self.pos, Vector::from(self.pos) + Vector::new(self.walk[0], 0.0, self.walk[1]));
        }
        if let Some(route) = &self.route {
            pen.path([self.pos].into_iter().chain(route.iter().copied()));
        }
        for (&at, number) in self.waypoints.iter().zip(1..) {
            pen.sphere(at, AT_ROUTE_POINT).label(at, format_args!("waypoint {number}"));
        }
    }

    fn advance(&mut self, Tick { dt, .. }: &Tick, ctx: &mut Ctx<'_>) {
        self.travel(*dt, ctx);
        ctx.draw("soldiers' plans", |pen| self.draw_plan(pen));
        let is_short_drop =
            (-SHORT_DROP_SPEED..=0.0).contains(&self.rise_speed) && !self.animator.is_jumping();
        let walk = (self.is_grounded || is_short_drop).then_some(self.walk.into());
        self.animator.advance(self.pos, walk, *dt, ctx.setup::<Setup>().blend_seconds);
        // Nothing in the game depends on the pose, so without a recorder it is not even worked out.
        ctx.cover("animation", || evaluate(&Model::of(ctx), self, ctx).1);
    }

    fn travel(&mut self, dt: f32, ctx: &mut Ctx<'_>) {
        let (level, Some(me)) = (Level::of(ctx), ctx.me()) else { return };
        self.march(&level, dt).into_iter().for_each(|waypoint| ctx.send_about(me, waypoint));
        // The controller takes a step only head on.
        if self.route.is_some() && self.held_up_s > JUMP_AFTER_S {
            self.jump(ctx.setup());
        }
        if self.is_grounded && self.walk == [0.0; 2] {
            return;
        }
        // On the ground, snapping keeps it down, and pressing on the floor would cost a collision a tick.
        let rise = if self.is_grounded { 0.0 } else { (self.rise_speed - GRAVITY * dt / 2.0) * dt };
        let stride = Vector::new(self.walk[0], 0.0, self.walk[1]).clamp_length_max(1.0)
            * ctx.setup::<Setup>().speed
            * dt;
        let (feet, has_footing) = body::slide(&level, self.pos.into(), stride.with_y(rise), dt);
        let has_hit_head = rise > 0.0 && feet.y - self.pos[1] < rise / 2.0;
        (self.pos, self.is_grounded) = (feet.into(), has_footing);
        self.rise_speed = if self.is_grounded || has_hit_head {
            0.0
        } else {
            (self.rise_speed - GRAVITY * dt).max(-TOP_FALL_SPEED)
        };
        ctx.send_about(me, Moved { pos: self.pos });
        if self.pos[1] < level.bounds.mins.y - ABYSS {
            ctx.despawn(me);
        }
    }
}

fn enlist((): &mut (), Enlist { name, at }: &Enlist, ctx: &mut Ctx<'_>) {
    if ctx.find(name).is_some() || !Vector::from(*at).length().is_finite() {
        ctx.reject("a soldier needs a name of its own and a finite place");
    } else {
        ctx.spawn_named(name, Soldier { pos: *at, ..Soldier::default() });
    }
}

pub fn register(game: &mut Builder) {
    game.input::<Enlist>("enlist")
        .input::<Order>("order")
        .message::<Moved>("moved")
        .message::<Waypoint>("waypoint");
    game.component("barracks", ()).on(enlist);
    game.actor::<Soldier>("soldier").on(Soldier::obey).on_tick(Soldier::advance);
    game.invariant("every soldier is somewhere", |state| {
        let lost = state.actors::<Soldier>().find(|(_, soldier)| !Vector::from(soldier.pos).is_finite());
        lost.map_or(Ok(()), |(id, soldier)| Err(format!("{id} is at {:?}", soldier.pos)))
    });
}

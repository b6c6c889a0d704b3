//! An avatar as a client has it: dead reckoning, with corrections spread over a few ticks.

use afteraction::{Builder, Ctx, Tick};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Me;
use crate::protocol::{Fired, Health, Moved, unpacked};

/// The share of a correction that is still to be made after each tick.
const SMOOTHING: f32 = 0.8;
/// A correction longer than this is a jump, and is shown as one.
const JUMP: f32 = 5.0;
const FLASH_TICKS: u8 = 5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Figure {
    pos: Vec2,
    vel: Vec2,
    pub health: u8,
    pub hue: u8,
    /// From where it is reckoned to be to where it is drawn.
    #[serde(default, skip_serializing_if = "is_zero")]
    slack: Vec2,
}

fn is_zero(slack: &Vec2) -> bool {
    *slack == Vec2::ZERO
}

/// Shots being drawn: where from, which way, and for how many more ticks.
#[derive(Default, Serialize, Deserialize)]
pub struct Flashes(pub Vec<(Vec2, Vec2, u8)>);

impl Figure {
    pub fn new(pos: Vec2, vel: Vec2, health: u8, hue: u8) -> Self {
        Self { pos, vel, health, hue, slack: Vec2::ZERO }
    }

    pub fn shown(&self) -> Vec2 {
        self.pos + self.slack
    }

    fn correct(&mut self, moved: &Moved, _: &mut Ctx<'_>) {
        let shown = self.shown();
        (self.pos, self.vel) = moved.course();
        self.slack = Some(shown - self.pos).filter(|slack| slack.length() < JUMP).unwrap_or_default();
    }

    fn reckon(&mut self, Tick { dt, .. }: &Tick, ctx: &mut Ctx<'_>) {
        if ctx.get::<Me>().review.is_none() {
            self.pos += self.vel * dt;
            self.slack = if self.slack.length() < 0.001 { Vec2::ZERO } else { self.slack * SMOOTHING };
        }
    }
}

pub fn register(game: &mut Builder) {
    game.component("flashes", Flashes::default()).on(|flashes, _: &Tick, _| {
        flashes.0.retain_mut(|(.., left)| std::mem::replace(left, left.saturating_sub(1)) > 0);
    });
    game.actor::<Figure>("figure")
        .on(Figure::correct)
        .on(|figure, Health(health), _| figure.health = *health)
        .on(|figure, Fired(way), ctx| {
            ctx.get_mut::<Flashes>().0.push((figure.shown(), unpacked(*way), FLASH_TICKS))
        })
        .on_tick(Figure::reckon);
}

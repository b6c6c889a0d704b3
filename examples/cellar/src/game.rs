//! A player walks through a cellar, picks things up and uses them. Three bugs are planted, and the setup can mend each.

use afteraction::prelude::*;
use serde::{Deserialize, Serialize};

pub const SIZE: i32 = 40;
const POCKETS: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub struct Setup {
    /// Mends the panic when the bag is full.
    mend_bag: bool,
    /// Mends the division by zero at the well.
    mend_well: bool,
    /// Mends the health that rises past its limit.
    mend_health: bool,
    /// Changes the game before any crash.
    extra_health: i32,
    /// Stands for the bugs that leave no word: `abort`, `hang` or `hoard`, at the next shout.
    curse: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Step([i32; 2]),
    Take,
    Drink,
    Shout,
}

/// What a player types, which is private.
#[derive(Serialize, Deserialize)]
pub struct Chat(pub String);

#[derive(Serialize, Deserialize)]
struct Player {
    pos: [i32; 2],
    health: i32,
    bag: Vec<u64>,
}

impl Player {
    fn is_near(&self, [x, y]: [i32; 2], reach: i32) -> bool {
        (self.pos[0] - x).pow(2) + (self.pos[1] - y).pow(2) <= reach * reach
    }

    fn take(&mut self, ctx: &mut Ctx<'_>) {
        if self.is_near([10, 12], 7) && (self.bag.len() < POCKETS || !ctx.setup::<Setup>().mend_bag) {
            self.bag.push(ctx.rng().below(1000));
            assert!(self.bag.len() <= POCKETS, "no pocket for {:?} at {:?}", self.bag, self.pos);
        }
    }

    fn drink(&mut self, setup: &Setup) {
        if self.is_near([30, 10], 4) {
            let shares = self.bag.len().max(usize::from(setup.mend_well)) as i32;
            self.health -= 12 / shares;
        }
        if self.is_near([24, 30], 5) {
            self.health += 9;
            self.health = if setup.mend_health { self.health.min(100) } else { self.health };
        }
    }

    fn act(&mut self, action: &Action, ctx: &mut Ctx<'_>) {
        match action {
            Action::Step(by) => {
                self.pos = [0, 1].map(|axis| (self.pos[axis] + by[axis].signum()).clamp(0, SIZE))
            }
            Action::Take => self.take(ctx),
            Action::Drink => self.drink(ctx.setup()),
            Action::Shout => curse(&ctx.setup::<Setup>().curse),
        }
    }
}

fn curse(kind: &str) {
    match kind {
        "abort" => std::process::abort(),
        "hang" => loop {
            std::thread::park();
        },
        "hoard" => drop(std::hint::black_box(vec![1u8; 1 << 30])),
        _ => {}
    }
}

pub fn game() -> Game {
    let build = |setup: &Setup, game: &mut Builder| {
        game.input::<Action>("action").input::<Chat>("chat").private("chat");
        let player = Player { pos: [SIZE / 2; 2], health: 70 + setup.extra_health, bag: Vec::new() };
        game.component("player", player).on(Player::act);
        game.invariant("health is at most 100", |state| match state.get::<Player>().health {
            ..=100 => Ok(()),
            health => Err(format!("it is {health}")),
        });
        game.draw("cellar", |state, pen| {
            pen.aabb([0.0; 2], [SIZE as f32; 2]).point(state.get::<Player>().pos.map(|tile| tile as f32));
            for (name, at, reach) in
                [("shelves", [10.0, 12.0], 7.0), ("well", [30.0, 10.0], 4.0), ("spring", [24.0, 30.0], 5.0)]
            {
                pen.sphere(at, reach).label(at, name);
            }
        });
    };
    Game::new("cellar", "1.0", build).commit(option_env!("GIT_COMMIT"))
}

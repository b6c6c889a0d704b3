//! The authoritative world.

mod agent;
mod avatar;
mod combat;
mod goods;
mod grid;
mod sight;
mod talk;

use afteraction::{ActorId, Builder, Ctx, State};
use avatar::Avatar;
use glam::Vec2;

use crate::client::Figure;
use crate::{Setup, protocol};

/// A request's outcome. The reason for a refusal goes back to the player.
type Done = Result<(), &'static str>;

fn random_place(ctx: &mut Ctx<'_>) -> Vec2 {
    Vec2::new(ctx.rng().f32(), ctx.rng().f32()) * ctx.setup::<Setup>().side
}

/// Every avatar exactly where it is.
pub fn figures(state: &State) -> Vec<(ActorId, Figure)> {
    state.actors::<Avatar>().map(|(id, avatar)| (id, avatar.figure((avatar.pos, avatar.vel)))).collect()
}

/// Every avatar as its viewers reckon it, which is what later corrections count on.
pub fn reckoned_figures(state: &State) -> Vec<(ActorId, Figure)> {
    state.actors::<Avatar>().map(|(id, avatar)| (id, avatar.figure(avatar.told))).collect()
}

pub fn register(setup: &Setup, game: &mut Builder) {
    protocol().register_server(game);
    protocol::mark_private(game);
    game.shared("grid", grid::Grid::new(setup));
    agent::register(game);
    avatar::register(game);
    goods::register(game);
    sight::register(game);
    talk::register(game);
}

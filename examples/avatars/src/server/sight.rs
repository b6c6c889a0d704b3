//! Moves everyone, and then tells each client only what it can see, and only when its reckoning is off.

use afteraction::{ActorId, Builder, Ctx, Data, Tick};
use afteraction_net::{NetCtx, NetState};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::grid::{self, Grid};
use super::{Avatar, random_place};
use crate::Setup;
use crate::protocol::{FULL_HEALTH, Health, Loot, Moved};

/// In metres.
const MAX_DRIFT: f32 = 0.25;

#[derive(Serialize, Deserialize)]
struct World;

/// Returns a new course for its viewers if they need one, and whether it has fallen and risen elsewhere.
fn advance(id: ActorId, avatar: &mut Avatar, dt: f32, ctx: &mut Ctx<'_>) -> (Option<Moved>, bool) {
    let (from, has_fallen) = (avatar.pos, avatar.health == 0);
    if has_fallen {
        (avatar.pos, avatar.health, avatar.fights_until) = (random_place(ctx), FULL_HEALTH, 0);
    }
    avatar.walk(dt, ctx.setup::<Setup>().side);
    ctx.get_mut::<Grid>().shift(id, Some(from), Some(avatar.pos));
    avatar.told.0 += avatar.told.1 * dt;
    let has_stopped = avatar.vel == Vec2::ZERO && avatar.told.1 != Vec2::ZERO;
    let moved = (has_stopped || avatar.told.0.distance(avatar.pos) > MAX_DRIFT)
        .then(|| Moved::new(avatar.pos, avatar.vel));
    avatar.told = moved.map_or(avatar.told, Moved::course);
    (moved, has_fallen)
}

/// The clients that can see a place, and the avatar there if there is one.
fn onlookers(ctx: &Ctx<'_>, pos: Vec2, seen: Option<&Avatar>) -> Vec<u32> {
    let near = grid::within(ctx, ctx.setup::<Setup>().visual_range, pos).map(|(_, avatar)| avatar);
    let mut peers: Vec<u32> =
        near.filter(|it| seen.is_none_or(|seen| it.perceives(seen))).filter_map(|it| it.peer).collect();
    peers.sort_unstable();
    peers
}

/// `news` goes to those who saw it before and still do.
fn show_to<A: Data + Clone>(
    peers: &[u32],
    id: ActorId,
    value: &A,
    ctx: &mut Ctx<'_>,
    news: impl FnOnce(&mut Ctx<'_>),
) {
    let before: Vec<u32> = ctx.viewers(id).collect();
    before.iter().filter(|peer| peers.binary_search(peer).is_err()).for_each(|&peer| ctx.hide(peer, id));
    news(ctx);
    peers
        .iter()
        .filter(|peer| before.binary_search(peer).is_err())
        .for_each(|&peer| ctx.show(peer, id, value.clone()));
}

fn tick(_: &mut World, Tick { dt, .. }: &Tick, ctx: &mut Ctx<'_>) {
    let mut changes = Vec::new();
    ctx.for_each_actor(|id, avatar, ctx| {
        changes.extend(ctx.is_alive(id).then(|| (id, advance(id, avatar, *dt, ctx))))
    });
    for (id, (moved, has_risen)) in changes {
        let Some(avatar) = ctx.actor::<Avatar>(id) else { continue };
        show_to(&onlookers(ctx, avatar.pos, Some(avatar)), id, &avatar.figure(avatar.told), ctx, |ctx| {
            moved.into_iter().for_each(|moved| ctx.send_to_viewers(id, moved));
            if has_risen {
                ctx.send_to_viewers(id, Health(FULL_HEALTH));
            }
        });
    }
    ctx.for_each_actor(|id, loot: &mut Loot, ctx| {
        show_to(&onlookers(ctx, loot.pos, None), id, loot, ctx, |_| {})
    });
}

pub fn register(game: &mut Builder) {
    game.component("world", World).priority(-1).on(tick);
}

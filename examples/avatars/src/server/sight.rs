//! Moves everyone, and then tells each client only what it can see, and only when its reckoning is off.

use std::collections::BTreeMap;

use afteraction::{ActorId, Builder, Ctx, State, Tick};
use afteraction_net::{NetCtx, NetState};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::grid::{Census, Grid};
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

/// The clients that can no longer see something, and those that now can.
struct Onlookers {
    lost: Vec<u32>,
    gained: Vec<u32>,
}

/// For the avatars and loot whose onlookers have changed.
fn survey(state: &State) -> BTreeMap<ActorId, Onlookers> {
    let (census, range, mut peers) = (Census::new(state), state.setup::<Setup>().visual_range, Vec::new());
    let avatars = census.avatars.iter().map(|&(pos, id, avatar)| (id, pos, Some(avatar)));
    let loot = state.actors::<Loot>().map(|(id, loot)| (id, loot.pos, None));
    let change = |(id, pos, seen): (ActorId, Vec2, Option<&Avatar>)| {
        peers.clear();
        peers.extend(
            census
                .within(range, pos)
                .filter(|it| seen.is_none_or(|seen| it.perceives(seen)))
                .filter_map(|it| it.peer),
        );
        peers.sort_unstable();
        state.viewers(id).ne(peers.iter().copied()).then(|| {
            let before: Vec<u32> = state.viewers(id).collect();
            let only_in = |a: &[u32], b: &[u32]| {
                a.iter().copied().filter(|peer| b.binary_search(peer).is_err()).collect()
            };
            (id, Onlookers { lost: only_in(&before, &peers), gained: only_in(&peers, &before) })
        })
    };
    avatars.chain(loot).filter_map(change).collect()
}

/// News goes to those who saw an avatar before and still do. The others get all of it or nothing.
fn tick(_: &mut World, Tick { dt, .. }: &Tick, ctx: &mut Ctx<'_>) {
    let mut news = Vec::new();
    ctx.for_each_actor(|id, avatar: &mut Avatar, ctx| {
        if ctx.is_alive(id) {
            avatar.save(ctx);
            news.push((id, advance(id, avatar, *dt, ctx)));
        }
    });
    let changes = survey(ctx);
    for (&id, Onlookers { lost, .. }) in &changes {
        lost.iter().for_each(|&peer| ctx.hide(peer, id));
    }
    for (id, (moved, has_risen)) in news {
        moved.into_iter().for_each(|moved| ctx.send_to_viewers(id, moved));
        if has_risen {
            ctx.send_to_viewers(id, Health(FULL_HEALTH));
        }
    }
    for (id, peer) in
        changes.iter().flat_map(|(&id, change)| change.gained.iter().map(move |&peer| (id, peer)))
    {
        match (ctx.actor::<Avatar>(id).map(|it| it.figure(it.told)), ctx.actor::<Loot>(id).cloned()) {
            (Some(figure), _) => ctx.show(peer, id, figure),
            (_, loot) => loot.into_iter().for_each(|loot| ctx.show(peer, id, loot)),
        }
    }
}

pub fn register(game: &mut Builder) {
    game.component("world", World).priority(-1).on(tick);
}

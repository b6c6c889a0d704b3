//! Chat and voice within a radius, and ignoring.

use afteraction::{ActorId, Ctx};
use afteraction_net::NetCtx;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::agent::check_name;
use super::avatar::{self, Avatar};
use super::{Done, grid};
use crate::Setup;
use crate::protocol::{Heard, Item, Speech};

const MAX_BYTES: usize = 400;
const MAX_IGNORED: usize = 100;
const RADIO_FACTOR: f32 = 3.0;
/// In a dense crowd, speech grows with the square of its size.
const MAX_HEARD_IN_A_TICK: usize = 10_000;

/// A tick, and how many listeners have been sent something in it.
#[derive(Default, Serialize, Deserialize)]
pub struct Airtime(u64, usize);

pub fn speak(me: ActorId, speech: &Speech, ctx: &mut Ctx<'_>) -> Done {
    let length = match speech {
        Speech::Chat(text) => text.len(),
        Speech::Voice(frame) => frame.len(),
    };
    if length > MAX_BYTES {
        return Err("that is too long to say");
    }
    let tick = ctx.tick();
    avatar::get_mut(ctx, me)?.count_call(tick)?;
    let speaker = avatar::get(ctx, me)?;
    let radius = ctx.setup::<Setup>().talk_radius * if speaker.has(Item::Radio) { RADIO_FACTOR } else { 1.0 };
    let hear = |(id, listener): (ActorId, &Avatar)| {
        let (peer, way) =
            (listener.peer.filter(|_| id != me && listener.perceives(speaker))?, speaker.pos - listener.pos);
        let (Vec2 { x, y }, gain) = (way.normalize_or(Vec2::Y), 1.0 - way.length() / radius);
        Some((
            peer,
            Heard { from: speaker.name.clone(), speech: speech.clone(), gain, direction: [x, 0.0, y] },
        ))
    };
    let heard: Vec<_> = grid::within(ctx, radius, speaker.pos).filter_map(hear).collect();
    let Airtime(latest, count) = ctx.get_mut();
    let wanted = heard.len() + if *latest == tick { *count } else { 0 };
    if wanted > MAX_HEARD_IN_A_TICK {
        return Err("too many are talking at once");
    }
    (*latest, *count) = (tick, wanted);
    heard.into_iter().for_each(|(peer, heard)| ctx.send_to(peer, heard));
    Ok(())
}

/// They vanish for each other at once, ahead of anything else in this tick.
pub fn ignore(me: ActorId, name: &str, ctx: &mut Ctx<'_>) -> Done {
    check_name(name)?;
    let (tick, own) = (ctx.tick(), avatar::get_mut(ctx, me)?);
    match () {
        () if tick < own.fights_until => return Err("you cannot ignore anyone during a fight"),
        () if own.name == name || own.lasting.ignoring.len() >= MAX_IGNORED => {
            return Err("you cannot ignore that one");
        }
        () => own.lasting.ignoring.insert(name.to_owned()),
    };
    for (viewer, seen) in ctx.find(name).into_iter().flat_map(|other| [(me, other), (other, me)]) {
        avatar::get(ctx, viewer)
            .ok()
            .and_then(|it| it.peer)
            .into_iter()
            .for_each(|peer| ctx.hide(peer, seen));
    }
    Ok(())
}

pub fn forgive(me: ActorId, name: &str, ctx: &mut Ctx<'_>) -> Done {
    avatar::get_mut(ctx, me)?
        .lasting
        .ignoring
        .remove(name)
        .then_some(())
        .ok_or("you are not ignoring that one")
}

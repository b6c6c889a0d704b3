//! Chat and voice within a radius, and ignoring.

use std::collections::BTreeMap;
use std::sync::Arc;

use afteraction::{ActorId, Builder, Ctx, Tick};
use afteraction_net::{NetCtx, NetState};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::avatar::{self, Avatar};
use super::{Done, grid};
use crate::Setup;
use crate::protocol::{Heard, HeardVoice, Item, Said, Speech, VOICE_VERSION, Voice, packed};

const MAX_BYTES: usize = 400;
const MAX_NAME_BYTES: usize = 32;
const MAX_IGNORED: usize = 100;
const RADIO_FACTOR: f32 = 3.0;
/// In a dense crowd, speech grows with the square of its size.
const MAX_HEARD_IN_A_TICK: usize = 20_000;

/// A tick, and how many lines and frames have been sent in it.
#[derive(Default, Serialize, Deserialize)]
struct Airtime(u64, usize);

/// The frames that each avatar has sent in this tick. They go out together, which saves two fifths of the messages.
#[derive(Default, Serialize, Deserialize)]
struct Voices(BTreeMap<ActorId, Vec<Voice>>);

struct Listener {
    id: ActorId,
    peer: u32,
    gain: f32,
    /// A unit vector towards the speaker.
    way: Vec2,
}

fn check_length(bytes: usize) -> Done {
    if bytes <= MAX_BYTES { Ok(()) } else { Err("that is too long to say") }
}

/// Those who hear a speaker, if the tick has room to send each so many lines or frames.
fn audience(me: ActorId, pieces: usize, ctx: &mut Ctx<'_>) -> Result<Vec<Listener>, &'static str> {
    let speaker = avatar::get(ctx, me)?;
    let radius = ctx.setup::<Setup>().talk_radius * if speaker.has(Item::Radio) { RADIO_FACTOR } else { 1.0 };
    let listen = |(id, listener): (ActorId, &Avatar)| {
        let peer = listener.peer.filter(|_| id != me && listener.perceives(speaker))?;
        let way = speaker.pos - listener.pos;
        Some(Listener { id, peer, gain: 1.0 - way.length() / radius, way: way.normalize_or(Vec2::NEG_Y) })
    };
    let listeners: Vec<_> = grid::within(ctx, radius, speaker.pos).filter_map(listen).collect();
    let tick = ctx.tick();
    let Airtime(latest, count) = ctx.get_mut();
    let wanted = pieces * listeners.len() + if *latest == tick { *count } else { 0 };
    if wanted > MAX_HEARD_IN_A_TICK {
        return Err("too many are talking at once");
    }
    (*latest, *count) = (tick, wanted);
    Ok(listeners)
}

pub fn chat(me: ActorId, speech @ Speech::Chat(text): &Speech, ctx: &mut Ctx<'_>) -> Done {
    let tick = ctx.tick();
    check_length(text.len())?;
    avatar::get_mut(ctx, me)?.calls.spend(tick)?;
    let from = avatar::get(ctx, me)?.name.clone();
    for Listener { peer, gain, way, .. } in audience(me, 1, ctx)? {
        ctx.send_to(
            peer,
            Heard { from: from.clone(), speech: speech.clone(), gain, direction: [way.x, 0.0, way.y] },
        );
    }
    Ok(())
}

pub fn speak(me: ActorId, voice: &Voice, ctx: &mut Ctx<'_>) -> Done {
    check_length(voice.opus.len())?;
    let tick = ctx.tick();
    avatar::get_mut(ctx, me)?.voice_frames.spend(tick)?;
    ctx.get_mut::<Voices>().0.entry(me).or_default().push(voice.clone());
    Ok(())
}

/// The server only passes frames on. Each listener decodes and mixes its own.
fn pass_on(me: ActorId, frames: Vec<Voice>, ctx: &mut Ctx<'_>) -> Done {
    let said = Arc::new(Said { from: avatar::get(ctx, me)?.name.clone(), frames });
    for Listener { id, peer, gain, way } in audience(me, said.frames.len(), ctx)? {
        // The recording must not say that an older client has heard it.
        if ctx.version_of(peer) >= Some(VOICE_VERSION) {
            ctx.send_to_viewer(peer, id, HeardVoice { said: said.clone(), gain, way: packed(way) });
        }
    }
    Ok(())
}

/// They vanish for each other at once, ahead of anything else in this tick.
pub fn ignore(me: ActorId, name: &str, ctx: &mut Ctx<'_>) -> Done {
    let (tick, own) = (ctx.tick(), avatar::get_mut(ctx, me)?);
    match () {
        () if tick < own.fights_until => return Err("you cannot ignore anyone during a fight"),
        () if own.name == name
            || name.len() > MAX_NAME_BYTES
            || own.lasting.ignoring.len() >= MAX_IGNORED =>
        {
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

pub fn register(game: &mut Builder) {
    game.shared("airtime", Airtime::default());
    game.component("voices", Voices::default()).on(|voices, _: &Tick, ctx| {
        for (speaker, frames) in std::mem::take(&mut voices.0) {
            pass_on(speaker, frames, ctx).unwrap_or_else(|reason| ctx.reject(reason));
        }
    });
}

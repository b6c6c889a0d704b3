//! A player's body in the world, and what an account keeps of it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use afteraction::{ActorId, Builder, Ctx, State, Timer};
use afteraction_net::NetCtx;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::{Done, random_place};
use crate::Setup;
use crate::client::Figure;
use crate::protocol::{ACCOUNT_MARK, Deal, FULL_HEALTH, Item, MASTERY, Notice, Profile, Purse};

const LEAVE: &str = "leave";
const SPEED: f32 = 5.0;
const ACCELERATION: f32 = 15.0;
const ALLOWED_IN_A_TICK: u64 = 4;
/// What a client sends during a stall or a failover arrives all at once.
const ALLOWED_AT_ONCE: u64 = 128;

/// Limits what reaches other players. It holds the count at which all that was spent will have been earned back.
#[derive(Default, Serialize, Deserialize)]
pub struct Allowance(u64);

impl Allowance {
    pub fn spend(&mut self, tick: u64) -> Done {
        let earned = tick * ALLOWED_IN_A_TICK;
        if self.0 >= earned + ALLOWED_AT_ONCE {
            return Err("that is too much at once");
        }
        self.0 = self.0.max(earned) + 1;
        Ok(())
    }
}

/// What lasts while its player is away.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lasting {
    pub hue: u8,
    pub purse: Purse,
    pub ignoring: BTreeSet<String>,
    pub profile: Profile,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Accounts {
    pub logged_on: BTreeSet<String>,
    pub away: BTreeMap<String, Lasting>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Avatar {
    pub name: String,
    /// None once its player has been cut off.
    pub peer: Option<u32>,
    pub lasting: Lasting,
    pub pos: Vec2,
    pub vel: Vec2,
    pub way: Vec2,
    /// The position and velocity that its viewers are reckoning with.
    pub told: (Vec2, Vec2),
    pub health: u8,
    pub offer: Option<Deal>,
    pub fights_until: u64,
    pub reloads_until: u64,
    /// For chat and offers.
    pub calls: Allowance,
    pub voice_frames: Allowance,
    /// What its account has, if it has one and that has been written to.
    saved: Option<Lasting>,
}

impl Avatar {
    pub fn has(&self, item: Item) -> bool {
        self.lasting.purse.items.contains_key(&item)
    }

    /// Ignoring works both ways.
    pub fn perceives(&self, other: &Self) -> bool {
        !self.lasting.ignoring.contains(&other.name) && !other.lasting.ignoring.contains(&self.name)
    }

    pub fn figure(&self, (pos, vel): (Vec2, Vec2)) -> Figure {
        Figure::new(pos, vel, self.health, self.lasting.hue)
    }

    pub fn walk(&mut self, dt: f32, side: f32) {
        let speed = SPEED * (1.0 + 0.2 * mastery(self.lasting.profile.skills.pace));
        self.vel = self.vel.move_towards(self.way * speed, ACCELERATION * dt);
        let free = self.pos + self.vel * dt;
        self.pos = free.clamp(Vec2::ZERO, Vec2::splat(side));
        self.vel = Vec2::select(free.cmpeq(self.pos), self.vel, Vec2::ZERO);
    }

    /// Writes to its account whatever has changed, so that a crash of the server loses next to nothing.
    pub fn save(&mut self, ctx: &mut Ctx<'_>) {
        let Some(account) = self.name.strip_prefix(ACCOUNT_MARK) else { return };
        if self.saved.as_ref() != Some(&self.lasting) {
            ctx.save_account(account, serde_json::json!(self.saved.insert(self.lasting.clone())).to_string());
        }
    }

    fn go(&mut self, _: &Timer, ctx: &mut Ctx<'_>) {
        let Some(me) = ctx.me() else { return };
        self.save(ctx);
        let accounts = ctx.get_mut::<Accounts>();
        accounts.logged_on.remove(&self.name);
        accounts.away.insert(self.name.clone(), std::mem::take(&mut self.lasting));
        ctx.get_mut::<Grid>().shift(me, Some(self.pos), None);
        self.peer.into_iter().for_each(|peer| ctx.disconnect(peer, "you have left the world"));
        ctx.despawn(me);
    }
}

pub fn get(state: &State, id: ActorId) -> Result<&Avatar, &'static str> {
    state.actor(id).filter(|_| state.is_alive(id)).ok_or("you have no avatar in the world")
}

pub fn get_mut<'c>(ctx: &'c mut Ctx<'_>, id: ActorId) -> Result<&'c mut Avatar, &'static str> {
    ctx.actor_mut(id).ok_or("you have no avatar in the world")
}

/// The same refusal for all that is out of reach, so that it gives nobody away.
pub fn find_near(state: &State, me: ActorId, name: &str, range: f32) -> Result<ActorId, &'static str> {
    let (own, range) = (get(state, me)?, range.min(state.setup::<Setup>().visual_range));
    let is_near = |other: &Avatar| own.perceives(other) && own.pos.distance(other.pos) <= range;
    state
        .find(name)
        .filter(|&id| id != me && get(state, id).is_ok_and(is_near))
        .ok_or("nobody of that name is near enough")
}

pub fn notify(ctx: &mut Ctx<'_>, id: ActorId, notice: impl FnOnce(&Avatar) -> Notice) {
    if let Ok(avatar @ &Avatar { peer: Some(peer), .. }) = get(ctx, id) {
        let notice = notice(avatar);
        ctx.send_to(peer, notice);
    }
}

/// From 0 to 1.
pub fn mastery(skill: u8) -> f32 {
    f32::from(skill) / f32::from(MASTERY)
}

pub fn practise(skill: &mut u8) {
    *skill = skill.saturating_add(1).min(MASTERY);
}

pub fn change_profile(id: ActorId, ctx: &mut Ctx<'_>, change: impl FnOnce(&mut Profile)) -> Done {
    let avatar = get_mut(ctx, id)?;
    change(&mut avatar.lasting.profile);
    let (peer, profile) = (avatar.peer, avatar.lasting.profile);
    peer.into_iter().for_each(|peer| ctx.send_to(peer, profile));
    Ok(())
}

pub fn enter(name: &str, peer: u32, lasting: Lasting, ctx: &mut Ctx<'_>) -> ActorId {
    let (pos, &Setup { side, visual_range, .. }) = (random_place(ctx), ctx.setup());
    let profile = lasting.profile;
    let (peer, told, health) = (Some(peer), (pos, Vec2::ZERO), FULL_HEALTH);
    let id = ctx.spawn_named(
        name,
        Avatar { name: name.to_owned(), peer, lasting, pos, told, health, ..Avatar::default() },
    );
    ctx.get_mut::<Grid>().shift(id, None, Some(pos));
    notify(ctx, id, |_| Notice::Entered { side, visual_range });
    notify(ctx, id, |avatar| Notice::Purse(avatar.lasting.purse.clone()));
    peer.into_iter().for_each(|peer| ctx.send_to(peer, profile));
    id
}

/// It stays for a while, so that leaving is no way out of a fight.
pub fn begin_leaving(id: ActorId, ctx: &mut Ctx<'_>) {
    if ctx.timer(LEAVE, Some(id)).is_none() {
        let seconds = ctx.setup::<Setup>().leave_seconds;
        ctx.set_timer(LEAVE, Some(id), Duration::from_secs_f32(seconds));
        notify(ctx, id, |_| Notice::Leaving { seconds });
    }
}

pub fn register(game: &mut Builder) {
    game.shared("accounts", Accounts::default());
    game.actor::<Avatar>("avatar").on(Avatar::go);
}

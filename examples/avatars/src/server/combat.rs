//! Firing, and taking hits.

use afteraction::{ActorId, Ctx};
use afteraction_net::NetCtx;

use super::{Done, avatar};
use crate::TICK_RATE;
use crate::protocol::{Fired, Health, Item, RIFLE_RANGE, packed};

const RELOAD_TICKS: u64 = TICK_RATE as u64 / 2;
/// How long after a shot both count as fighting.
const FIGHT_TICKS: u64 = 5 * TICK_RATE as u64;
const DAMAGE: u8 = 30;

pub fn fire(me: ActorId, name: &str, ctx: &mut Ctx<'_>) -> Done {
    let (id, tick) = (avatar::find_near(ctx, me, name, RIFLE_RANGE)?, ctx.tick());
    let shooter =
        avatar::get_mut(ctx, me).ok().filter(|it| it.has(Item::Rifle)).ok_or("you have no rifle")?;
    if tick < shooter.reloads_until {
        return Err("you are reloading");
    }
    (shooter.reloads_until, shooter.fights_until) = (tick + RELOAD_TICKS, tick + FIGHT_TICKS);
    let unsteadiness = 1.0 - avatar::mastery(shooter.lasting.profile.skills.aim) / 2.0;
    let way = -shooter.pos + avatar::get(ctx, id)?.pos;
    let is_hit = ctx.rng().f32() > unsteadiness * way.length() / (2.0 * RIFLE_RANGE);
    ctx.send_to_viewers(me, Fired(packed(way)));

    let target = avatar::get_mut(ctx, id)?;
    target.fights_until = tick + FIGHT_TICKS;
    if is_hit {
        target.health =
            target.health.saturating_sub(if target.has(Item::Armour) { DAMAGE / 2 } else { DAMAGE });
        let health = Health(target.health);
        ctx.send_to_viewers(id, health);
        avatar::change_profile(me, ctx, |profile| avatar::practise(&mut profile.skills.aim))?;
    }
    Ok(())
}

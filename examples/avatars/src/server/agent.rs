//! A player's agent on the server. All that the player sends is about it, so nobody can act for another.

use afteraction::{ActorId, Builder, Ctx};
use afteraction_net::{Joined, Left, NetCtx};
use serde::{Deserialize, Serialize};

use super::avatar::{self, Accounts, Lasting};
use super::{Done, combat, goods, talk};
use crate::Setup;
use crate::protocol::{Notice, Purse, Request, Speech, Steer, unpacked};

const STARTING_MONEY: u32 = 50;
/// These keep the state within what a keyframe holds, and a tick within what a bus does.
const MAX_ACCOUNTS: usize = 12_000;
const SQUARE_METRES_EACH: f32 = 10.0;

#[derive(Serialize, Deserialize)]
struct Agent {
    peer: u32,
    account: Option<String>,
    avatar: Option<ActorId>,
}

/// An avatar has been made, with the only money that is not picked up.
#[derive(Serialize, Deserialize)]
struct Created {
    money: u32,
}

pub fn check_name(name: &str) -> Done {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_plain && name.len() <= 16 {
        Ok(())
    } else {
        Err("a name is up to 16 letters and digits, with a letter first")
    }
}

impl Agent {
    fn me(&self, ctx: &Ctx<'_>) -> Result<ActorId, &'static str> {
        self.avatar.filter(|&id| ctx.is_alive(id)).ok_or("you have no avatar in the world")
    }

    fn log_on(&mut self, name: &str, ctx: &mut Ctx<'_>) -> Done {
        check_name(name)?;
        let (Accounts { logged_on, away }, side) = (ctx.get(), ctx.setup::<Setup>().side);
        let is_crowded = logged_on.len() as f32 >= side * side / SQUARE_METRES_EACH;
        if is_crowded || (logged_on.len() + away.len() >= MAX_ACCOUNTS && !away.contains_key(name)) {
            return Err("the world is full");
        }
        if self.account.is_some()
            || ctx.find(name).is_some()
            || !ctx.get_mut::<Accounts>().logged_on.insert(name.to_owned())
        {
            return Err(
                "that account is in use, and stays so for a few seconds after leaving; wait, or choose another",
            );
        }
        self.account = Some(name.to_owned());
        match ctx.get_mut::<Accounts>().away.remove(name) {
            Some(lasting) => self.avatar = Some(avatar::enter(name, self.peer, lasting, ctx)),
            None => ctx.send_to(self.peer, Notice::CreateOne),
        }
        Ok(())
    }

    fn create(&mut self, hue: u8, ctx: &mut Ctx<'_>) -> Done {
        let name =
            self.account.as_ref().filter(|_| self.avatar.is_none()).ok_or("log on to a new account first")?;
        let purse = Purse { money: STARTING_MONEY, ..Purse::default() };
        self.avatar = Some(avatar::enter(name, self.peer, Lasting { hue, purse, ..Lasting::default() }, ctx));
        ctx.send(Created { money: STARTING_MONEY });
        Ok(())
    }

    fn request(&mut self, request: &Request, ctx: &mut Ctx<'_>) -> Done {
        match request {
            Request::LogOn(name) => self.log_on(name, ctx),
            Request::Create { hue } => self.create(*hue, ctx),
            Request::Collect => goods::collect(self.me(ctx)?, ctx),
            Request::Buy(item) => goods::buy(self.me(ctx)?, *item, ctx),
            Request::Offer(deal) => goods::offer(self.me(ctx)?, deal, ctx),
            Request::Accept(deal) => goods::accept(self.me(ctx)?, deal, ctx),
            Request::Fire(target) => combat::fire(self.me(ctx)?, target, ctx),
            Request::Ignore(name) => talk::ignore(self.me(ctx)?, name, ctx),
            Request::Forgive(name) => talk::forgive(self.me(ctx)?, name, ctx),
            Request::Leave => self.me(ctx).map(|me| avatar::begin_leaving(me, ctx)),
        }
    }

    fn steer(&mut self, Steer(way): &Steer, ctx: &mut Ctx<'_>) -> Done {
        avatar::get_mut(ctx, self.me(ctx)?).map(|avatar| avatar.way = unpacked(*way))
    }

    fn speak(&mut self, speech: &Speech, ctx: &mut Ctx<'_>) -> Done {
        talk::speak(self.me(ctx)?, speech, ctx)
    }

    fn lose_player(&mut self, _: &Left, ctx: &mut Ctx<'_>) {
        if let Ok(me) = self.me(ctx) {
            let _ = avatar::get_mut(ctx, me).map(|avatar| (avatar.peer, avatar.way) = Default::default());
            avatar::begin_leaving(me, ctx);
        } else if let (Some(account), None) = (&self.account, self.avatar) {
            ctx.get_mut::<Accounts>().logged_on.remove(account);
        }
        ctx.me().into_iter().for_each(|agent| ctx.despawn(agent));
    }
}

fn or_reject<M>(handle: fn(&mut Agent, &M, &mut Ctx<'_>) -> Done) -> impl Fn(&mut Agent, &M, &mut Ctx<'_>) {
    move |agent, message, ctx| handle(agent, message, ctx).unwrap_or_else(|reason| ctx.reject(reason))
}

pub fn register(game: &mut Builder) {
    game.message::<Created>("created").component("gate", ()).on(|(), &Joined { client: peer, .. }, ctx| {
        let agent = ctx.spawn_named(&format!("agent-{peer}"), Agent { peer, account: None, avatar: None });
        ctx.assign(peer, agent);
    });
    game.actor::<Agent>("agent")
        .on(or_reject(Agent::request))
        .on(or_reject(Agent::steer))
        .on(or_reject(Agent::speak))
        .on(Agent::lose_player);
}

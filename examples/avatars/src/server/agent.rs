//! A player's agent on the server. All that the player sends is about it, so nobody can act for another.

use afteraction::{ActorId, Builder, Ctx};
use afteraction_net::{Joined, Left, LoggedOn, NetCtx};
use serde::{Deserialize, Serialize};

use super::avatar::{self, Accounts, Lasting};
use super::{Done, combat, goods, talk};
use crate::Setup;
use crate::protocol::{ACCOUNT_MARK, Notice, Purse, Request, Speech, Steer, Voice, unpacked};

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

#[derive(Serialize, Deserialize)]
struct Gate;

/// An avatar has been made, with the only money that is not picked up.
#[derive(Serialize, Deserialize)]
struct Created {
    money: u32,
}

fn check_name(name: &str) -> Done {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_plain && name.len() <= 16 {
        Ok(())
    } else {
        Err("a name is up to 16 letters and digits, with a letter first")
    }
}

/// Returns the avatar, unless one has to be made first. What the world remembers of it is newer than what was `saved`.
fn log_on(
    name: &str,
    peer: u32,
    saved: Option<Lasting>,
    ctx: &mut Ctx<'_>,
) -> Result<Option<ActorId>, &'static str> {
    let (Accounts { logged_on, away }, side) = (ctx.get(), ctx.setup::<Setup>().side);
    let is_crowded = logged_on.len() as f32 >= side * side / SQUARE_METRES_EACH;
    if is_crowded || (logged_on.len() + away.len() >= MAX_ACCOUNTS && !away.contains_key(name)) {
        return Err("the world is full");
    }
    if ctx.find(name).is_some() || !ctx.get_mut::<Accounts>().logged_on.insert(name.to_owned()) {
        return Err(
            "that avatar is in the world, and stays for a few seconds after leaving; try again then, or play another",
        );
    }
    let lasting = ctx.get_mut::<Accounts>().away.remove(name).or(saved);
    if lasting.is_none() {
        ctx.send_to(peer, Notice::CreateOne);
    }
    Ok(lasting.map(|lasting| avatar::enter(name, peer, lasting, ctx)))
}

/// It comes in the tick that makes the agent, so it is not yet about that.
fn log_on_to_account(_: &mut Gate, LoggedOn { account, saved, .. }: &LoggedOn, ctx: &mut Ctx<'_>) -> Done {
    let peer = ctx.peer().ok_or("it must come from a client")?;
    let name = format!("{ACCOUNT_MARK}{account}");
    let saved = saved.as_deref().map(serde_json::from_str).transpose();
    let saved = saved.map_err(|_| "your avatar cannot be read; tell whoever runs the server")?;
    let avatar = log_on(&name, peer, saved, ctx)?;
    let agent =
        ctx.find(&agent_name(peer)).and_then(|id| ctx.actor_mut::<Agent>(id)).ok_or("you have not joined")?;
    *agent = Agent { peer, account: Some(name), avatar };
    Ok(())
}

fn agent_name(peer: u32) -> String {
    format!("agent-{peer}")
}

impl Agent {
    fn me(&self, ctx: &Ctx<'_>) -> Result<ActorId, &'static str> {
        self.avatar.filter(|&id| ctx.is_alive(id)).ok_or("you have no avatar in the world")
    }

    fn log_on_as_guest(&mut self, name: &str, ctx: &mut Ctx<'_>) -> Done {
        check_name(name)?;
        if self.account.is_some() {
            return Err("you are logged on already");
        }
        self.avatar = log_on(name, self.peer, None, ctx)?;
        self.account = Some(name.to_owned());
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
            Request::LogOn(name) => self.log_on_as_guest(name, ctx),
            Request::Create { hue } => self.create(*hue, ctx),
            Request::Collect => goods::collect(self.me(ctx)?, ctx),
            Request::Buy(item) => goods::buy(self.me(ctx)?, *item, ctx),
            Request::Offer(deal) => goods::offer(self.me(ctx)?, deal, ctx),
            Request::Accept(deal) => goods::accept(self.me(ctx)?, deal, ctx),
            Request::Fire(target) => combat::fire(self.me(ctx)?, target, ctx),
            Request::Ignore(name) => talk::ignore(self.me(ctx)?, name, ctx),
            Request::Forgive(name) => talk::forgive(self.me(ctx)?, name, ctx),
            Request::ChooseVoice(filter) => {
                avatar::change_profile(self.me(ctx)?, ctx, |it| it.voice = *filter)
            }
            Request::Leave => self.me(ctx).map(|me| avatar::begin_leaving(me, ctx)),
        }
    }

    fn steer(&mut self, Steer(way): &Steer, ctx: &mut Ctx<'_>) -> Done {
        avatar::get_mut(ctx, self.me(ctx)?).map(|avatar| avatar.way = unpacked(*way))
    }

    fn chat(&mut self, speech: &Speech, ctx: &mut Ctx<'_>) -> Done {
        talk::chat(self.me(ctx)?, speech, ctx)
    }

    fn speak(&mut self, voice: &Voice, ctx: &mut Ctx<'_>) -> Done {
        talk::speak(self.me(ctx)?, voice, ctx)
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

fn or_reject<T, M>(handle: fn(&mut T, &M, &mut Ctx<'_>) -> Done) -> impl Fn(&mut T, &M, &mut Ctx<'_>) {
    move |own, message, ctx| handle(own, message, ctx).unwrap_or_else(|reason| ctx.reject(reason))
}

pub fn register(game: &mut Builder) {
    game.message::<Created>("created")
        .component("gate", Gate)
        .on(|_, &Joined { client: peer, .. }, ctx| {
            let agent = ctx.spawn_named(&agent_name(peer), Agent { peer, account: None, avatar: None });
            ctx.assign(peer, agent);
        })
        .on(or_reject(log_on_to_account));
    game.actor::<Agent>("agent")
        .on(or_reject(Agent::request))
        .on(or_reject(Agent::steer))
        .on(or_reject(Agent::chat))
        .on(or_reject(Agent::speak))
        .on(Agent::lose_player);
}

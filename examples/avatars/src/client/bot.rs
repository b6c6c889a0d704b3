//! Plays at random. It is part of the client's game, so a replay derives the same requests. Its voice is not:
//! a codec gives other bytes on another machine, so that comes as an input.

use afteraction::{Builder, Ctx, Tick};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Me;
use crate::protocol::{Deal, Item, Loot, REACH, RIFLE_RANGE, Request, Speech, Steer, TRADE_RANGE, packed};
use crate::{Setup, TICK_RATE};

#[derive(Default, Serialize, Deserialize)]
struct Bot {
    ignoring: Option<String>,
}

/// True about once in so many seconds.
fn every(seconds: f64, ctx: &mut Ctx<'_>) -> bool {
    ctx.rng().chance(1.0 / (seconds * f64::from(TICK_RATE)))
}

fn in_a_mood(seconds: f64, ctx: &mut Ctx<'_>) -> bool {
    ctx.setup::<Setup>().has_moods && every(seconds, ctx)
}

fn forage(pos: Vec2, ctx: &mut Ctx<'_>) {
    let nearest =
        ctx.actors::<Loot>().map(|(_, loot)| loot.pos - pos).min_by(|a, b| a.length().total_cmp(&b.length()));
    if nearest.is_some_and(|way| way.length() < REACH) && every(0.1, ctx) {
        ctx.send(Request::Collect);
    }
    if every(0.8, ctx) {
        let whim = Vec2::new(ctx.rng().between(-1.0, 1.0), ctx.rng().between(-1.0, 1.0));
        let way = nearest.filter(|_| ctx.rng().chance(0.7)).unwrap_or(whim);
        ctx.send(Steer(packed(way)));
    }
}

impl Bot {
    fn meet(&mut self, (name, distance): (String, f32), item: Item, ctx: &mut Ctx<'_>) {
        let has = |item, ctx: &Ctx<'_>| ctx.get::<Me>().purse.items.contains_key(&item);
        if distance < RIFLE_RANGE && has(Item::Rifle, ctx) && every(4.0, ctx) {
            ctx.send(Request::Fire(name));
        } else if distance < TRADE_RANGE && has(item, ctx) && every(1.0, ctx) {
            let price = ctx.rng().below(item.price().into()) as u32;
            ctx.send(Request::Offer(Deal { with: name, item, price }));
        } else if in_a_mood(10.0, ctx) {
            let forgiven = self.ignoring.take().map(Request::Forgive);
            ctx.send(forgiven.unwrap_or_else(|| Request::Ignore(self.ignoring.insert(name).clone())));
        }
    }

    fn act(&mut self, _: &Tick, ctx: &mut Ctx<'_>) {
        let me = ctx.get::<Me>();
        let (Some(pos), neighbour) = (me.pos(ctx).filter(|_| me.review.is_none()), me.neighbour(ctx)) else {
            return;
        };
        let item = Item::ALL[ctx.rng().below(3) as usize];
        forage(pos, ctx);
        if every(10.0, ctx) {
            ctx.send(Speech::Chat(format!("hello at {}", ctx.tick())));
        }
        neighbour.into_iter().for_each(|neighbour| self.meet(neighbour, item, ctx));
        if let Some(deal) = ctx.get_mut::<Me>().offered.take() {
            ctx.send(Request::Accept(deal));
        } else if ctx.get::<Me>().purse.money >= item.price() && every(4.0, ctx) {
            ctx.send(Request::Buy(item));
        } else if in_a_mood(300.0, ctx) {
            ctx.send(Request::Leave);
        }
    }
}

pub fn register(game: &mut Builder) {
    game.component("bot", Bot::default()).on(Bot::act);
}

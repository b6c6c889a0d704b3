//! Loot, the shop and trading. Only `collected` and `bought` change how much there is.

use afteraction::{ActorId, Builder, Ctx, Tick};
use afteraction_net::NetState;
use serde::{Deserialize, Serialize};

use super::{Done, avatar, random_place};
use crate::Setup;
use crate::protocol::{Deal, Item, Loot, Notice, Purse, REACH, TRADE_RANGE};

const SQUARE_METRES_PER_LOOT: f32 = 400.0;

#[derive(Serialize, Deserialize)]
struct Collected {
    money: u32,
    item: Option<Item>,
}

#[derive(Serialize, Deserialize)]
struct Bought {
    item: Item,
    price: u32,
}

/// It is about the buyer.
#[derive(Serialize, Deserialize)]
struct Traded(Deal);

/// A wish to pick up whatever is in reach. All are granted together, in one pass over the loot.
#[derive(Default, Serialize, Deserialize)]
struct Pickers(Vec<ActorId>);

impl Purse {
    fn gain(&mut self, money: u32, item: Option<Item>) {
        self.money = self.money.saturating_add(money);
        item.into_iter().for_each(|item| *self.items.entry(item).or_default() += 1);
    }

    fn give_up(&mut self, item: Item) {
        self.items.retain(|&known, count| {
            *count -= u32::from(known == item);
            *count > 0
        });
    }
}

fn change_purse(id: ActorId, ctx: &mut Ctx<'_>, change: impl FnOnce(&mut Purse)) -> Done {
    change(&mut avatar::get_mut(ctx, id)?.lasting.purse);
    avatar::notify(ctx, id, |avatar| Notice::Purse(avatar.lasting.purse.clone()));
    Ok(())
}

fn pay_for(item: Item, price: u32, buyer: ActorId, ctx: &mut Ctx<'_>) -> Done {
    let left =
        avatar::get(ctx, buyer)?.lasting.purse.money.checked_sub(price).ok_or("you cannot afford that")?;
    change_purse(buyer, ctx, |purse| {
        purse.money = left;
        purse.gain(0, Some(item));
    })
}

pub fn collect(me: ActorId, ctx: &mut Ctx<'_>) -> Done {
    ctx.get_mut::<Pickers>().0.push(me);
    Ok(())
}

pub fn buy(me: ActorId, item: Item, ctx: &mut Ctx<'_>) -> Done {
    pay_for(item, item.price(), me, ctx).map(|()| ctx.send_about(me, Bought { item, price: item.price() }))
}

pub fn offer(me: ActorId, deal: &Deal, ctx: &mut Ctx<'_>) -> Done {
    let (buyer, tick) = (avatar::find_near(ctx, me, &deal.with, TRADE_RANGE)?, ctx.tick());
    let seller =
        avatar::get_mut(ctx, me).ok().filter(|seller| seller.has(deal.item)).ok_or("you do not have that")?;
    seller.calls.spend(tick)?;
    seller.offer = Some(deal.clone());
    let offered = Deal { with: seller.name.clone(), ..*deal };
    avatar::notify(ctx, buyer, |_| Notice::Offered(offered));
    Ok(())
}

/// The buyer repeats the terms, so that an offer cannot be changed under them.
pub fn accept(me: ActorId, deal: &Deal, ctx: &mut Ctx<'_>) -> Done {
    let id = avatar::find_near(ctx, me, &deal.with, TRADE_RANGE)?;
    let (seller, expected) =
        (avatar::get(ctx, id)?, Deal { with: avatar::get(ctx, me)?.name.clone(), ..*deal });
    if seller.offer != Some(expected) || !seller.has(deal.item) {
        return Err("that is not on offer");
    }
    pay_for(deal.item, deal.price, me, ctx)?;
    avatar::get_mut(ctx, id)?.offer = None;
    ctx.send_about(me, Traded(deal.clone()));
    change_purse(id, ctx, |purse| {
        purse.give_up(deal.item);
        purse.gain(deal.price, None);
    })
}

fn scatter(ctx: &mut Ctx<'_>) {
    let (pos, money) = (random_place(ctx), 5 + ctx.rng().below(11) as u32);
    let item = ctx.rng().chance(0.3).then(|| ctx.rng().pick(&Item::ALL).copied()).flatten();
    ctx.spawn(Loot { pos, money, item });
}

/// What is picked up is replaced somewhere else.
fn hand_out(Pickers(pickers): &mut Pickers, _: &Tick, ctx: &mut Ctx<'_>) {
    let mut pickers = std::mem::take(pickers);
    pickers.sort();
    let claim = |(id, loot): (ActorId, &Loot)| {
        ctx.viewers(id).next()?;
        let (picker, _) =
            super::grid::within(ctx, REACH, loot.pos).find(|(id, _)| pickers.binary_search(id).is_ok())?;
        Some((id, picker, Collected { money: loot.money, item: loot.item }))
    };
    for (id, picker, collected) in ctx.actors().filter_map(claim).collect::<Vec<_>>() {
        let gained = change_purse(picker, ctx, |purse| purse.gain(collected.money, collected.item));
        let practised = gained
            .and_then(|()| avatar::change_profile(picker, ctx, |it| avatar::practise(&mut it.skills.pace)));
        if practised.is_ok() {
            ctx.send_about(picker, collected);
            ctx.despawn(id);
            scatter(ctx);
        }
    }
}

pub fn register(game: &mut Builder) {
    game.message::<Collected>("collected").message::<Bought>("bought").message::<Traded>("traded");
    game.actor::<Loot>("loot");
    game.component("pickers", Pickers::default()).on(hand_out);
    game.on_start(|ctx| {
        let side = ctx.setup::<Setup>().side;
        (0..(side * side / SQUARE_METRES_PER_LOOT) as u32 + 1).for_each(|_| scatter(ctx));
    });
}

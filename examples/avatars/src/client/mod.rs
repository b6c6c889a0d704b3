//! A client's game: what it knows of itself, and what it has been shown.

mod bot;
mod figure;

use std::collections::{BTreeMap, VecDeque};

use afteraction::{Builder, Ctx, State, Tick};
use afteraction_net::{Joined, Left, LoggedOn, Refused, Review};
pub use figure::Figure;
#[cfg(feature = "window")]
pub use figure::Flashes;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::protocol;
use crate::protocol::{
    ACCOUNT_MARK, Deal, Heard, HeardVoice, Loot, Notice, Profile, Purse, Request, Speech, unpacked,
};

const LOG_LINES: usize = 6;
const VOICE_SHOWN_TICKS: u64 = 5;

#[derive(Default, Serialize, Deserialize)]
pub struct Me {
    pub name: String,
    /// The world's side and the visual range, once it has entered.
    pub world: Option<(f32, f32)>,
    pub purse: Purse,
    pub offered: Option<Deal>,
    pub log: VecDeque<String>,
    /// Known once it has entered a world that has voice.
    pub profile: Option<Profile>,
    /// Who is speaking, each with the latest frame's tick, gain and direction.
    pub voices: BTreeMap<String, (u64, f32, Vec2)>,
    pub review: Option<Review>,
    pub is_leaving: bool,
    /// Why logging on has failed.
    pub turned_away: Option<String>,
}

impl Me {
    fn note(&mut self, line: String) {
        self.log.push_back(line);
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }

    pub fn pos(&self, state: &State) -> Option<Vec2> {
        Some(state.actor::<Figure>(state.find(&self.name)?)?.shown())
    }

    /// The nearest other avatar, and how far it is.
    pub fn neighbour(&self, state: &State) -> Option<(String, f32)> {
        let (pos, named) = (
            self.pos(state)?,
            state.actors::<Figure>().filter_map(|(id, it)| Some((state.name_of(id)?, it))),
        );
        let others =
            named.filter(|(name, _)| *name != self.name).map(|(name, it)| (name, it.shown().distance(pos)));
        others.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, distance)| (name.to_owned(), distance))
    }

    fn take_notice(&mut self, notice: &Notice, ctx: &mut Ctx<'_>) {
        match notice {
            Notice::CreateOne => {
                let hue = ctx.rng().below(256) as u8;
                ctx.send(Request::Create { hue });
            }
            &Notice::Entered { side, visual_range } => self.world = Some((side, visual_range)),
            Notice::Purse(purse) => self.purse = purse.clone(),
            Notice::Offered(deal) => {
                self.note(format!("{} offers a {:?} for {}", deal.with, deal.item, deal.price));
                self.offered = Some(deal.clone());
            }
            Notice::Leaving { seconds } => {
                self.is_leaving = true;
                self.note(format!("you leave in {seconds} s"));
            }
        }
    }

    fn hear(&mut self, HeardVoice { said, gain, way }: &HeardVoice, ctx: &mut Ctx<'_>) {
        self.voices.insert(said.from.clone(), (ctx.tick(), *gain, unpacked(*way)));
    }

    /// An account has logged on with its connection.
    fn log_on_if_guest(&self, ctx: &mut Ctx<'_>) {
        if !self.name.starts_with(ACCOUNT_MARK) {
            ctx.send(Request::LogOn(self.name.clone()));
        }
    }

    fn take_refusal(&mut self, Refused { message, reason, .. }: &Refused, _: &mut Ctx<'_>) {
        // Fifty a second would bury all else.
        if message == "voice" {
            return;
        }
        self.turned_away = (self.world.is_none() && self.review.is_none()).then(|| reason.clone());
        if self.review.is_none() {
            self.note(reason.clone());
        }
    }

    /// One that came in during a review logs on after it.
    fn follow_review(&mut self, review: &Review, ctx: &mut Ctx<'_>) {
        self.review = review.recording.is_some().then(|| review.clone());
        if self.review.is_none() && self.world.is_none() {
            self.log_on_if_guest(ctx);
        }
    }
}

pub fn register(name: &str, is_bot: bool, game: &mut Builder) {
    protocol().register_client(game);
    protocol::mark_private(game);
    game.actor::<Loot>("loot");
    game.component("me", Me { name: name.to_owned(), ..Me::default() })
        .on(|me, _: &Joined, ctx| me.log_on_if_guest(ctx))
        .on(|me, LoggedOn { account, .. }, _| me.name = format!("{ACCOUNT_MARK}{account}"))
        .on(|me, profile: &Profile, _| me.profile = Some(*profile))
        .on(|me, _: &Tick, ctx| me.voices.retain(|_, (tick, ..)| ctx.tick() < *tick + VOICE_SHOWN_TICKS))
        .on(|me, Left { reason, .. }, _| me.note(reason.clone()))
        .on(|me, Speech::Chat(text), _| me.note(format!("you: {text}")))
        .on(|me, Heard { from, speech: Speech::Chat(text), .. }, _| me.note(format!("{from}: {text}")))
        .on(Me::take_refusal)
        .on(Me::follow_review)
        .on(Me::take_notice)
        .on(Me::hear);
    figure::register(game);
    if is_bot {
        bot::register(game);
    }
}

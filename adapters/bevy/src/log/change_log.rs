//! Sends the game's values as messages of a tick.

use afteraction::bus::ValueError;
use afteraction::{ActorId, Ctx};
use bevy_ecs::world::World;

use super::actor_map::ActorMap;
use super::codec::{Codec, Latest, Logged};

pub(super) struct ChangeLog<'a, 'tick> {
    pub world: &'a World,
    pub actor_map: &'a mut ActorMap,
    pub ctx: &'a mut Ctx<'tick>,
}

impl ChangeLog<'_, '_> {
    /// Sends a value unless its hash is the `known` one, and gives `keep` a copy.
    ///
    /// Returning the copy instead would move it through memory twice more, which shows in a frame.
    #[inline(always)]
    pub fn send_change<C: Codec>(
        &mut self,
        live: &C::Live,
        known: Option<u64>,
        about: Option<ActorId>,
        keep: impl FnOnce(Latest<C>),
    ) -> Result<(), ValueError> {
        let (hash, has_entities) =
            Logged::<C>::probe(live, |entity| self.actor_map.stand_in(entity, self.world, self.ctx))?;
        if known == Some(hash) {
            return Ok(());
        }
        if !has_entities && let Some(sent) = Logged::<C>::quickly(live) {
            self.send(sent, about);
            if let Some(value) = Logged::quickly(live) {
                keep(Latest { value, hash });
            }
        } else {
            let value =
                Logged::remapped(live, |entity| self.actor_map.stand_in(entity, self.world, self.ctx))?;
            self.send(value.copy()?, about);
            keep(Latest { value, hash });
        }
        Ok(())
    }

    #[inline(always)]
    fn send<C: Codec>(&mut self, value: Logged<C>, about: Option<ActorId>) {
        match about {
            Some(actor) => self.ctx.send_about(actor, value),
            None => self.ctx.send(value),
        }
    }
}

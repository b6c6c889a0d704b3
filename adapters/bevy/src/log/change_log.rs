//! Sends the game's values as messages of a tick.

use afteraction::bus::ValueError;
use afteraction::{ActorId, Ctx};
use bevy_ecs::prelude::*;

use super::actor_map::ActorMap;
use super::codec::{Codec, Latest, Logged, Replace};

pub(super) struct ChangeLog<'a, 'tick> {
    pub world: &'a World,
    pub actor_map: &'a mut ActorMap,
    pub ctx: &'a mut Ctx<'tick>,
}

impl Replace for ChangeLog<'_, '_> {
    fn replace(&mut self, entity: Entity) -> Entity {
        super::actor_map::stand_in(self.actor_map.actor(entity, self.world, self.ctx))
    }

    fn introduce(&mut self, entities: Vec<Entity>) {
        self.actor_map.introduce(entities, self.world, self.ctx);
    }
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
        let (digest, has_entities) = Logged::<C>::probe(live, self)?;
        if known == Some(digest.0) {
            return Ok(());
        }
        if !has_entities && let Some(sent) = Logged::<C>::quickly(live) {
            self.send(sent, about);
            if let Some(value) = Logged::quickly(live) {
                keep(Latest::new(value, digest));
            }
        } else {
            let value = Logged::remapped(live, self)?;
            self.send(value.copy()?, about);
            keep(Latest::new(value, digest));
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

//! The log of one message type.

use afteraction::{Builder, Ctx, ValueError};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;

use super::Channel;
use super::codec::{Codec, Logged};
use super::roster::Roster;

pub(super) struct MessageLog<C: Codec<Live: Message>>(MessageCursor<C::Live>);

impl<C: Codec<Live: Message>> MessageLog<C> {
    pub fn new(_: &mut World) -> Self {
        Self(MessageCursor::default())
    }
}

impl<C: Codec<Live: Message>> Channel for MessageLog<C> {
    fn register(&self, name: &str, builder: &mut Builder) {
        builder.message::<Logged<C>>(name);
    }

    fn write(
        &mut self,
        _: &str,
        world: &mut World,
        roster: &mut Roster,
        ctx: &mut Ctx<'_>,
    ) -> Result<(), ValueError> {
        let mut outcome = Ok(());
        for message in
            world.get_resource::<Messages<C::Live>>().map(|all| self.0.read(all)).into_iter().flatten()
        {
            match Logged::<C>::if_changed(message, None, |entity| roster.stand_in(entity, world, ctx)) {
                Ok(logged) => logged.into_iter().for_each(|(value, _)| ctx.send(value)),
                Err(error) => outcome = Err(error),
            }
        }
        outcome
    }
}

//! The log of one message type.

use afteraction::{Builder, Ctx, ValueError};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;

use super::Channel;
use super::codec::{Codec, Logged};
use super::roster::Roster;
use super::scribe::Scribe;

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
        let messages = world.get_resource::<Messages<C::Live>>().map(|all| self.0.read(all));
        let mut scribe = Scribe { world, roster, ctx };
        let sent =
            messages.into_iter().flatten().map(|message| scribe.send_change::<C>(message, None, None, drop));
        // One that fails must not keep the rest out.
        sent.reduce(Result::and).unwrap_or(Ok(()))
    }
}

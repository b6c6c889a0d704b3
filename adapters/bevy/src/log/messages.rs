//! The log of one message type.

use afteraction::bus::ValueError;
use afteraction::{Builder, State};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;

use super::actor_map::ActorMap;
use super::change_log::ChangeLog;
use super::channel::{Channel, Frame};
use super::codec::{Codec, Logged};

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

    fn write(&mut self, _: &str, frame: &mut Frame<'_, '_>) -> Result<(), ValueError> {
        let Frame { world, actor_map, ctx, .. } = frame;
        let messages = world.get_resource::<Messages<C::Live>>().map(|all| self.0.read(all));
        let mut change_log = ChangeLog { world, actor_map, ctx };
        let sent = messages
            .into_iter()
            .flatten()
            .map(|message| change_log.send_change::<C>(message, None, None, drop));
        // One that fails must not keep the rest out.
        sent.reduce(Result::and).unwrap_or(Ok(()))
    }

    /// Those that were written on the way belong to no tick.
    fn restore(&mut self, world: &mut World, _: &ActorMap, _: &State) -> Result<(), ValueError> {
        world.get_resource_mut::<Messages<C::Live>>().into_iter().for_each(|mut messages| messages.clear());
        Ok(())
    }
}

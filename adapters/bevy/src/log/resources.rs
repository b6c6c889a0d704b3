//! The log of one resource: a message for each change, and a part with the latest value.

use std::marker::PhantomData;

use afteraction::adapter::EngineHooks;
use afteraction::bus::ValueError;
use afteraction::{Builder, State};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;

use super::actor_map::ActorMap;
use super::change_log::ChangeLog;
use super::channel::{Channel, Frame, Removed};
use super::codec::{Codec, Latest, Logged};
use super::restore::revive_unless_same;
use super::sweep::Sweep;

pub(super) struct ResourceLog<C> {
    last_written: Tick,
    #[cfg(feature = "render")]
    shown: Option<u64>,
    codec: PhantomData<C>,
}

impl<C> ResourceLog<C> {
    pub fn new(world: &mut World) -> Self {
        Self {
            last_written: world.increment_change_tick(),
            #[cfg(feature = "render")]
            shown: None,
            codec: PhantomData,
        }
    }
}

impl<C: Codec<Live: Resource>> Channel for ResourceLog<C> {
    fn register(&self, name: &str, builder: &mut Builder) {
        let part = name.to_owned();
        builder
            .message::<Logged<C>>(name)
            .shared(name, None::<Latest<C>>)
            .hash_with(|latest: &Option<Latest<C>>| latest.as_ref().map_or(0, |latest| latest.hash))
            .on_playback(|latest: &mut Option<Latest<C>>, value: &Logged<C>, _| *latest = Latest::of(value))
            .on_playback(move |latest: &mut Option<Latest<C>>, removed: &Removed, _| {
                _ = latest.take_if(|_| removed.part == part)
            });
    }

    fn write(&mut self, name: &str, frame: &mut Frame<'_, '_>) -> Result<(), ValueError> {
        let Frame { world, actor_map, ctx, sweep_tick, .. } = frame;
        let now = world.increment_change_tick();
        let since = std::mem::replace(&mut self.last_written, now);
        ctx.with(|latest: &mut Option<Latest<C>>, ctx| {
            let known = latest.as_ref().map(|latest| latest.hash);
            let is_due = known.is_none() || Sweep::of(*sweep_tick, 1, latest.as_ref()).has(0);
            match world.get_resource_ref::<C::Live>() {
                Some(live) if is_due || live.last_changed().is_newer_than(since, now) => {
                    ChangeLog { world, actor_map, ctx }
                        .send_change(&*live, known, None, |changed| *latest = Some(changed))?;
                }
                None if latest.take().is_some() => ctx.send(Removed { part: name.to_owned() }),
                _ => {}
            }
            Ok(())
        })
    }

    fn restore(&mut self, world: &mut World, actor_map: &ActorMap, state: &State) -> Result<(), ValueError> {
        match state.get::<Option<Latest<C>>>() {
            Some(latest) => {
                let revived = revive_unless_same(latest, world.get_resource(), world, actor_map)?;
                revived.into_iter().for_each(|resource| world.insert_resource(resource));
            }
            None => _ = world.remove_resource::<C::Live>(),
        }
        Ok(())
    }

    /// A resource is never removed here, since the systems that draw may need it.
    #[cfg(feature = "render")]
    fn show(
        &mut self,
        world: &mut World,
        stand_ins: &mut super::stand_ins::StandIns,
        state: &State,
    ) -> Result<(), ValueError> {
        let latest = state.get::<Option<Latest<C>>>().as_ref();
        if let Some(latest) = latest.filter(|latest| self.shown.replace(latest.hash) != Some(latest.hash)) {
            let value = stand_ins.with_entities(world, &latest.value)?;
            world.insert_resource(C::revive(&value, world, world.get_resource())?);
        }
        Ok(())
    }
}

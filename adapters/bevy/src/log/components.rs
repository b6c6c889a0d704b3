//! The log of one component type: a message for each change, and a part with the latest values.

use std::sync::{Arc, Mutex, PoisonError};

use afteraction::adapter::EngineHooks;
use afteraction::bus::ValueError;
use afteraction::{ActorId, Builder, Despawned, State};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use indexmap::IndexMap;

use super::actor_map::ActorMap;
use super::change_log::ChangeLog;
use super::channel::{Channel, Frame, Removed};
use super::codec::{Codec, Latest, Logged};
use super::column::Column;
use super::restore::revive_unless_same;
use super::sweep::Sweep;

pub(super) struct ComponentLog<C: Codec<Live: Component>> {
    /// The entity of each row of the column.
    entities: Vec<Entity>,
    /// In the order in which they got the component, which is that of the game's commands.
    added: Arc<Mutex<Vec<Entity>>>,
    query: QueryState<Ref<'static, C::Live>, Allow<Disabled>>,
    last_written: Tick,
    #[cfg(feature = "render")]
    shown: super::stand_ins::Shown,
}

impl<C: Codec<Live: Component>> ComponentLog<C> {
    pub fn new(world: &mut World) -> Self {
        let present =
            world.query_filtered::<Entity, (With<C::Live>, Allow<Disabled>)>().iter(world).collect();
        let added: Arc<Mutex<Vec<Entity>>> = Arc::new(Mutex::new(present));
        let list = added.clone();
        world.add_observer(move |add: On<Add<C::Live>>| {
            list.lock().unwrap_or_else(PoisonError::into_inner).push(add.entity)
        });
        Self {
            entities: Vec::new(),
            added,
            query: world.query_filtered(),
            last_written: world.increment_change_tick(),
            #[cfg(feature = "render")]
            shown: Default::default(),
        }
    }

    fn take_added(&self) -> Vec<Entity> {
        std::mem::take(&mut self.added.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<C: Codec<Live: Component>> Channel for ComponentLog<C> {
    fn register(&self, name: &str, builder: &mut Builder) {
        let part = name.to_owned();
        let forget = |column: &mut Column<C>, actor: Option<ActorId>| {
            _ = actor.map(|actor| column.0.swap_remove(&actor))
        };
        builder
            .message::<Logged<C>>(name)
            .shared(name, Column::<C>(IndexMap::default()))
            .hash_with(Column::<C>::hash)
            .on_playback(|column: &mut Column<C>, value: &Logged<C>, actor| {
                column.0.extend(actor.zip(Latest::of(value)))
            })
            .on_playback(move |column, removed: &Removed, actor| {
                forget(column, actor.filter(|_| removed.part == part))
            })
            .on_playback(move |column, _: &Despawned, actor| forget(column, actor));
    }

    fn write(&mut self, name: &str, frame: &mut Frame<'_, '_>) -> Result<(), ValueError> {
        let Frame { world, actor_map, ctx, left_out, sweep_tick } = frame;
        let now = world.increment_change_tick();
        let (since, mut added) = (std::mem::replace(&mut self.last_written, now), self.take_added());
        added.extend(&left_out.revealed);
        added.retain(|&entity| !left_out.contains(entity));
        // Systems that only spawn seldom have an order, and another set of plugins gives them another.
        added.sort_by_key(|&entity| world.get::<Name>(entity).map(Name::as_str));
        let query = self.query.query(world);
        let mut outcome = Ok(());
        ctx.with(|Column::<C>(rows), ctx| {
            let (mut change_log, mut index) = (ChangeLog { world, actor_map, ctx }, 0);
            let sweep = Sweep::of(*sweep_tick, rows.len(), rows.values().next());
            while let Some((&actor, latest)) = rows.get_index_mut(index) {
                let entity = self.entities[index];
                let is_left_out = left_out.has_changed && left_out.contains(entity);
                let Some(live) = query.get(entity).ok().filter(|_| !is_left_out) else {
                    if change_log.ctx.is_alive(actor) {
                        change_log.ctx.send_about(actor, Removed { part: name.to_owned() });
                    }
                    rows.swap_remove_index(index);
                    self.entities.swap_remove(index);
                    continue;
                };
                index += 1;
                if live.last_changed().is_newer_than(since, now) || sweep.has(actor.to_bits()) {
                    let known = Some(latest.hash);
                    if let Err(error) =
                        change_log.send_change(&*live, known, Some(actor), |changed| *latest = changed)
                    {
                        outcome = Err(error);
                    }
                }
            }
            for (entity, live) in
                added.into_iter().filter_map(|entity| Some((entity, query.get(entity).ok()?)))
            {
                let actor = change_log.actor_map.actor(entity, world, change_log.ctx);
                let Some(actor) = actor.filter(|actor| !rows.contains_key(actor)) else { continue };
                let add_row = |latest| {
                    rows.insert(actor, latest);
                    self.entities.push(entity);
                };
                if let Err(error) = change_log.send_change(&*live, None, Some(actor), add_row) {
                    outcome = Err(error);
                }
            }
        });
        outcome
    }

    fn newcomers(&self) -> Vec<Entity> {
        self.added.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn is_on_entity(&self, world: &World, entity: Entity) -> bool {
        world.get::<C::Live>(entity).is_some()
    }

    fn is_on_actor(&self, state: &State, actor: ActorId) -> bool {
        state.get::<Column<C>>().0.contains_key(&actor)
    }

    fn restore(&mut self, world: &mut World, actor_map: &ActorMap, state: &State) -> Result<(), ValueError> {
        let rows = &state.get::<Column<C>>().0;
        self.entities = rows.keys().map(|&actor| actor_map.restored(actor)).collect();
        for (actor, entity) in actor_map.entities() {
            let revived = rows
                .get(&actor)
                .map(|latest| revive_unless_same(latest, world.get(entity), world, actor_map));
            let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
            match revived.transpose()? {
                Some(revived) => revived.into_iter().for_each(|component| _ = entity.insert(component)),
                None => _ = entity.remove::<C::Live>(),
            }
        }
        self.take_added();
        Ok(())
    }

    #[cfg(feature = "render")]
    fn show(
        &mut self,
        world: &mut World,
        stand_ins: &mut super::stand_ins::StandIns,
        state: &State,
    ) -> Result<(), ValueError> {
        self.take_added();
        self.shown.extend(self.entities.drain(..).map(|entity| (entity, None)));
        stand_ins.apply(world, state.get::<Column<C>>(), &mut self.shown)
    }
}

//! The log of one component type: a message for each change, and a part with the latest values.

use std::sync::{Arc, Mutex, PoisonError};

use afteraction::{ActorId, Builder, Ctx, Despawned, ValueError};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::codec::{Codec, Latest, Logged};
use super::digest::mix;
use super::roster::Roster;
use super::scribe::Scribe;
use super::{Channel, Removed, Unlogged};

#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub(super) struct Column<C: Codec>(pub IndexMap<ActorId, Latest<C>, FxBuildHasher>);

impl<C: Codec> Column<C> {
    /// A sum, since a playback keeps the rows in another order.
    fn hash(&self) -> u64 {
        self.0.iter().map(|(actor, latest)| mix(latest.hash, actor.to_bits())).fold(0, u64::wrapping_add)
    }
}

type Logging = (Allow<Disabled>, Without<Unlogged>);

pub(super) struct ComponentLog<C: Codec<Live: Component>> {
    /// The entity of each row of the column.
    entities: Vec<Entity>,
    /// In the order in which they got the component, which is that of the game's commands.
    added: Arc<Mutex<Vec<Entity>>>,
    query: QueryState<Ref<'static, C::Live>, Logging>,
    last_written: Tick,
    #[cfg(feature = "render")]
    shown: super::puppets::Shown,
}

impl<C: Codec<Live: Component>> ComponentLog<C> {
    pub fn new(world: &mut World) -> Self {
        let present = world.query_filtered::<Entity, (With<C::Live>, Logging)>().iter(world).collect();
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

    fn write(
        &mut self,
        name: &str,
        world: &mut World,
        roster: &mut Roster,
        ctx: &mut Ctx<'_>,
    ) -> Result<(), ValueError> {
        let now = world.increment_change_tick();
        let (since, mut added) = (std::mem::replace(&mut self.last_written, now), self.take_added());
        // Systems that only spawn seldom have an order, and another set of plugins gives them another.
        added.sort_by_key(|&entity| world.get::<Name>(entity).map(Name::as_str));
        let query = self.query.query(world);
        let mut outcome = Ok(());
        ctx.with(|Column::<C>(rows), ctx| {
            let (mut scribe, mut index) = (Scribe { world, roster, ctx }, 0);
            while let Some((&actor, latest)) = rows.get_index_mut(index) {
                let Ok(live) = query.get(self.entities[index]) else {
                    if scribe.ctx.is_alive(actor) {
                        scribe.ctx.send_about(actor, Removed { part: name.to_owned() });
                    }
                    rows.swap_remove_index(index);
                    self.entities.swap_remove(index);
                    continue;
                };
                index += 1;
                if live.last_changed().is_newer_than(since, now) {
                    let known = Some(latest.hash);
                    if let Err(error) =
                        scribe.send_change(&*live, known, Some(actor), |changed| *latest = changed)
                    {
                        outcome = Err(error);
                    }
                }
            }
            for (entity, live) in
                added.into_iter().filter_map(|entity| Some((entity, query.get(entity).ok()?)))
            {
                let actor = scribe.roster.actor(entity, world, scribe.ctx);
                let Some(actor) = actor.filter(|actor| !rows.contains_key(actor)) else { continue };
                let add_row = |latest| {
                    rows.insert(actor, latest);
                    self.entities.push(entity);
                };
                if let Err(error) = scribe.send_change(&*live, None, Some(actor), add_row) {
                    outcome = Err(error);
                }
            }
        });
        outcome
    }

    #[cfg(feature = "render")]
    fn show(
        &mut self,
        world: &mut World,
        cast: &mut super::puppets::Cast,
        state: &afteraction::State,
    ) -> Result<(), ValueError> {
        self.take_added();
        self.shown.extend(self.entities.drain(..).map(|entity| (entity, None)));
        cast.dress(world, state.get::<Column<C>>(), &mut self.shown)
    }
}

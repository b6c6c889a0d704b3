//! The entities that are kept out of the log.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;

use crate::Password;

/// Keeps an entity and all below it out of the log. It is for what a replay will not repeat, such as a frame counter on the screen.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Unlogged;

/// It is kept beside the world, since a mark on each child would move it to another table, and so change the order of queries.
pub(super) struct LeftOut {
    entities: EntityIndexSet,
    is_stale: Arc<AtomicBool>,
    /// Whether this frame has others than the last.
    pub has_changed: bool,
    /// Those that the last frame had, and this one has not.
    pub revealed: Vec<Entity>,
}

fn watch<C: Component>(world: &mut World, is_stale: &Arc<AtomicBool>) {
    let [on_insert, on_remove] = [is_stale.clone(), is_stale.clone()];
    world.add_observer(move |_: On<Insert<C>>| on_insert.store(true, Ordering::Relaxed));
    world.add_observer(move |_: On<Remove<C>>| on_remove.store(true, Ordering::Relaxed));
}

impl FromWorld for LeftOut {
    fn from_world(world: &mut World) -> Self {
        let is_stale = Arc::new(AtomicBool::new(true));
        watch::<Unlogged>(world, &is_stale);
        watch::<Password>(world, &is_stale);
        watch::<ChildOf>(world, &is_stale);
        Self { entities: EntityIndexSet::new(), is_stale, has_changed: false, revealed: Vec::new() }
    }
}

impl LeftOut {
    pub fn contains(&self, entity: Entity) -> bool {
        self.entities.contains(&entity)
    }

    pub fn update(&mut self, world: &mut World, has_children: bool) {
        self.revealed.clear();
        self.has_changed = self.is_stale.swap(false, Ordering::Relaxed);
        if !self.has_changed {
            return;
        }
        let mut marked =
            world.query_filtered::<Entity, (Or<(With<Unlogged>, With<Password>)>, Allow<Disabled>)>();
        let mut entities: EntityIndexSet = marked.iter(world).collect();
        let mut next = 0;
        while let Some(&parent) = entities.get_index(next).filter(|_| has_children) {
            entities.extend(world.get::<Children>(parent).into_iter().flatten().copied());
            next += 1;
        }
        let before = std::mem::replace(&mut self.entities, entities);
        self.revealed.extend(before.into_iter().filter(|entity| !self.entities.contains(entity)));
        self.has_changed = !self.entities.is_empty();
    }
}

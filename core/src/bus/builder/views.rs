//! Parts whose values lie inside another: its entities, and what an adapter saves of an engine's world.

use std::any::Any;
use std::rc::Rc;

use super::Builder;
use crate::bus::catalog::{ENTITY_NAMES, PartKind};
use crate::bus::cell::{Cell, cast};
use crate::bus::entities::ShownKind;
use crate::bus::shown::{Show, Shown};

impl Builder {
    /// Shows entities of a component or shared value as actors of one type. They stay where they are.
    ///
    /// `diff`, `state`, the viewer and assertions then go by entity, messages can be about one, and the bus
    /// sends [`Spawned`](crate::Spawned) and [`Despawned`](crate::Despawned) at the end of each tick.
    /// Register the part first. `show` runs a few times in each tick.
    ///
    /// ```
    /// use afteraction::prelude::*;
    ///
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct World { heights: Vec<f32> }
    ///
    /// let game = Game::new("drops", "1", |_: &(), game| {
    ///     game.shared("world", World { heights: vec![3.0, 5.0] });
    ///     game.show_actors("drop", |world: &World, shown| shown.add_list(0, &world.heights));
    /// });
    /// let state = game.start(0)?.snapshot()?.to_value(|_| true)?;
    /// assert_eq!(state.get("drop.e1").and_then(|height| height.as_f64()), Some(5.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn show_actors<T: 'static>(
        &mut self,
        name: &str,
        show: impl for<'w> Fn(&'w T, &mut Shown<'w>) + 'static,
    ) -> &mut Self {
        if let Some(owner) = self.slot_of::<T>() {
            self.catalog.copies.push((name.to_owned(), self.catalog.cell_names[owner].to_string()));
        }
        self.add_entities(name, show)
    }

    pub(super) fn add_entities<T: 'static>(
        &mut self,
        name: &str,
        show: impl for<'w> Fn(&'w T, &mut Shown<'w>) + 'static,
    ) -> &mut Self {
        let Some(owner) = self.slot_of::<T>() else { return self };
        self.catalog.copies.push((ENTITY_NAMES.to_owned(), name.to_owned()));
        let show = behind_type(move |part, shown| show(cast(part), shown));
        self.add_view(name, PartKind::Actors, Cell::of_entities(&show), owner);
        self.entities.kinds.push(ShownKind { name: name.into(), owner, show });
        self
    }

    pub(super) fn add_view(&mut self, name: &str, kind: PartKind, cell: Cell, owner: usize) {
        self.add_part(name, kind, self.cells.len(), None);
        self.catalog.parts.last_mut().expect("it was just added").owner = Some(owner);
        self.push_cell(name, cell);
    }
}

/// The bound gives the closure its lifetimes, which a cast alone does not.
fn behind_type(show: impl for<'w> Fn(&'w dyn Any, &mut Shown<'w>) + 'static) -> Rc<Show> {
    Rc::new(show)
}

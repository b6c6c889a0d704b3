//! The list of a game's component types, and how it puts a world on a bus.

use std::any::TypeId;
use std::fmt;
use std::rc::Rc;

use afteraction::Builder;
use afteraction::adapter::{EngineHooks, Fields};
use afteraction::bus::{ComponentBuilder, Saved, Shown};
use hecs::{Archetype, Component, EntityRef, World};

use crate::component_type::ComponentType;
use crate::order::Order;
use crate::{actor_of, restore, unregistered};

type NameOf = Box<dyn Fn(EntityRef<'_>) -> Option<String>>;

/// Every type of component that a world may hold. Recordings store the names, so keep them when you rename a type.
#[derive(Default)]
#[must_use = "call `register` with it"]
pub struct Components {
    pub(crate) types: Vec<ComponentType>,
    name_of: Option<NameOf>,
}

impl Components {
    /// An empty list. [`components!`](crate::components!) fills one in a line.
    pub fn new() -> Self {
        Self::default()
    }

    fn push(mut self, component: ComponentType) -> Self {
        self.types.push(component);
        self
    }

    /// Adds a type that has serde.
    pub fn with<T: Component + Saved>(self, name: &'static str) -> Self {
        self.push(ComponentType::saved::<T>(name))
    }

    /// Adds a type that is saved as another, such as an engine's colour as four numbers, or a texture as its name.
    pub fn with_as<T: Component, S: Saved>(
        self,
        name: &'static str,
        save: fn(&T) -> S,
        load: fn(S) -> T,
    ) -> Self {
        self.push(ComponentType::converted(name, save, load))
    }

    /// Adds a type that cannot be saved. Only which entities have it is compared.
    ///
    /// The world can then not be restored, so a seek starts again from tick 0.
    pub fn unsaved<T: Component>(self, name: &'static str) -> Self {
        self.push(ComponentType::unsaved::<T>(name))
    }

    /// Gives each entity that has a `T` a stable name, by which tools show it and pair it across versions.
    pub fn named_by<T: Component>(self, name: fn(&T) -> String) -> Self {
        let name_of = move |entity: EntityRef<'_>| entity.get::<&T>().map(|component| name(&component));
        Self { name_of: Some(Box::new(name_of)), ..self }
    }

    /// Makes a world a component of the bus, whose entities are actors of the type `name`.
    pub fn register<'b>(
        self,
        game: &'b mut Builder,
        name: &str,
        world: World,
    ) -> ComponentBuilder<'b, World> {
        game.outside_component(name, world);
        self.register_inside(game, name, |world: &World| world, |world| world);
        game.handlers_of()
    }

    /// Does the same for a world that is a field of a component or shared value. Register that first, and mark the field `#[serde(skip)]`.
    pub fn register_inside<C: 'static>(
        self,
        game: &mut Builder,
        name: &str,
        world: fn(&C) -> &World,
        world_mut: fn(&mut C) -> &mut World,
    ) {
        let components = Rc::new(self);
        let list = components.clone();
        game.settle_with(move |owner| {
            // An entity that is only reserved is neither alive nor free, and could not be saved.
            world_mut(owner).flush();
            list.check_distinct()?;
            unregistered::check(&list, world_mut(owner))
        });

        let list = components.clone();
        game.inner_actors(name, move |owner, shown| list.show(world(owner), shown));

        let order_name = format!("{name}_order");
        let list = components.clone();
        let order = move |owner: &C| Order::of(&list, world(owner));
        if components.types.iter().all(|component| component.is_saved) {
            game.inner_part(&order_name, order);
        } else {
            game.inner_projection(&order_name, order);
        }

        let name = name.to_owned();
        game.on_restore(
            move |parts| restore::read_world(&components, parts, &name, &order_name),
            move |owner, restored| *world_mut(owner) = restored,
        );
    }

    fn check_distinct(&self) -> Result<(), String> {
        for (index, component) in self.types.iter().enumerate() {
            let is_same =
                |other: &&ComponentType| other.name == component.name || other.info == component.info;
            if let Some(other) = self.types[..index].iter().find(is_same) {
                let (first, second) = (other.name, component.name);
                return Err(format!(
                    "the components {first:?} and {second:?} have one name or one type; remove or rename one"
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn has(&self, component: TypeId) -> bool {
        self.types.iter().any(|known| known.info.id() == component)
    }

    /// For each type, whether an archetype has it.
    pub(crate) fn mask_of(&self, archetype: &Archetype) -> Rc<[bool]> {
        self.types.iter().map(|component| archetype.has_dynamic(component.info.id())).collect()
    }

    fn show<'w>(self: &Rc<Self>, world: &'w World, shown: &mut Shown<'w>) {
        // A world goes through its entities archetype by archetype.
        let mut entities = world.iter();
        for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
            let mask = self.mask_of(archetype);
            for entity in entities.by_ref().take(archetype.len() as usize) {
                let name = || self.name_of.as_ref()?(entity);
                let (components, mask) = (self.clone(), mask.clone());
                shown.add_fields(actor_of(entity.entity()), name, move |fields| {
                    components.write(entity, &mask, fields)
                });
            }
        }
    }

    fn write(&self, entity: EntityRef<'_>, mask: &[bool], fields: &mut Fields<'_>) {
        for (component, &is_there) in self.types.iter().zip(mask) {
            if is_there { (component.write)(entity, fields) } else { fields.lack(component.name) }
        }
    }
}

impl fmt::Debug for Components {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.types.iter().map(|component| component.name)).finish()
    }
}

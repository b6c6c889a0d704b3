#![doc = include_str!("../README.md")]

mod component_type;
mod components;
mod order;
mod restore;
mod unregistered;

use afteraction::ActorId;
pub use components::Components;
use hecs::Entity;

/// The actor that an entity is shown as. The entity `3v1` is the actor `e3v1`.
pub fn actor_of(entity: Entity) -> ActorId {
    ActorId::entity(entity.id(), (entity.to_bits().get() >> 32) as u32)
}

/// The entity that an actor stands for, unless it is one that the bus spawned.
pub fn entity_of(actor: ActorId) -> Option<Entity> {
    let (index, generation) = actor.as_entity()?;
    Entity::from_bits(u64::from(generation) << 32 | u64::from(index))
}

/// [`Components`] with each of these types, under its name as it is written here.
///
/// ```
/// # #[derive(serde::Serialize, serde::Deserialize)] struct Position(f32, f32);
/// # #[derive(serde::Serialize, serde::Deserialize)] struct Speed(f32);
/// let components = afteraction_hecs::components![Position, Speed];
/// ```
#[macro_export]
macro_rules! components {
    ($($component:ty),* $(,)?) => {
        $crate::Components::new()$(.with::<$component>(stringify!($component)))*
    };
}

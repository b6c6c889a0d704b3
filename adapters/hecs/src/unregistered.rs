//! Finds the components that were not registered, and says as much of them as hecs knows.

use hecs::{Archetype, DynamicBundle, Entity, TypeInfo, World};

use crate::{Components, actor_of};

const REMEDY: &str = "add it to the `Components`, with `with`, `with_as` or `unsaved`";

/// An empty archetype counts too: a restore could not put it in its place, and later queries would go in another order.
pub(crate) fn check(components: &Components, world: &mut World) -> Result<(), String> {
    let is_known =
        |archetype: &Archetype| archetype.component_types().all(|component| components.has(component));
    let Some(archetype) = world.archetypes().find(|archetype| !is_known(archetype)) else { return Ok(()) };
    let bearer =
        world.iter().find(|entity| !entity.component_types().all(|component| components.has(component)));
    let Some(bearer) = bearer else {
        let known = known_names(components, archetype.component_types());
        return Err(format!(
            "an entity with {known} had a component that is not registered, and that was gone by the end of the tick, so hecs cannot name it; look for a marker that is inserted and removed, and {REMEDY}"
        ));
    };
    let known = known_names(components, bearer.component_types());
    let entity = bearer.entity();
    let actor = actor_of(entity);
    let unknown = unknown_types(components, world, entity);
    Err(match unknown.iter().map(type_name).collect::<Option<Vec<_>>>() {
        Some(names) => {
            format!("the entity {actor} has {}, which is not registered; {REMEDY}", names.join(" and "))
        }
        None => {
            let sizes: Vec<String> = unknown.iter().map(|info| info.layout().size().to_string()).collect();
            format!(
                "beside {known}, the entity {actor} has a component of {} bytes that is not registered; run a debug build, in which hecs knows its name, and {REMEDY}",
                sizes.join(" and one of ")
            )
        }
    })
}

fn known_names(components: &Components, types: impl Iterator<Item = std::any::TypeId>) -> String {
    let types: Vec<_> = types.collect();
    let known = components.types.iter().filter(|component| types.contains(&component.info.id()));
    format!("{:?}", known.map(|component| component.name).collect::<Vec<_>>())
}

/// hecs tells the types of an entity only as it is taken out. The tick has failed, so the world is of no more use.
fn unknown_types(components: &Components, world: &mut World, entity: Entity) -> Vec<TypeInfo> {
    let mut types = world.take(entity).map(|taken| taken.type_info()).unwrap_or_default();
    types.retain(|info| !components.has(info.id()));
    // hecs sorts them by `TypeId`, which differs from build to build.
    types.sort_by_key(|info| (type_name(info), info.layout().size()));
    types
}

/// hecs keeps it only where it is built with debug assertions, and shows it only in `Debug`.
fn type_name(info: &TypeInfo) -> Option<String> {
    let text = format!("{info:?}");
    let (_, rest) = text.split_once("type_name: \"")?;
    Some(format!("`{}`", rest.split_once('"')?.0))
}

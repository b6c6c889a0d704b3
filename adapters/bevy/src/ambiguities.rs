//! Names the game's systems that share data and have no order between them.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;

const LISTED: usize = 10;

fn is_bevys(system: &str) -> bool {
    system.starts_with("bevy_")
}

pub(crate) fn describe(world: &World) -> Vec<String> {
    let mut found = Vec::new();
    for (label, schedule) in world.get_resource::<Schedules>().into_iter().flat_map(Schedules::iter) {
        // A schedule that has never run has no list of systems, and caused nothing.
        let Ok(systems) = schedule.systems() else { continue };
        let names: BTreeMap<_, _> = systems.map(|(key, system)| (key, system.name().to_string())).collect();
        for (a, b, shared) in schedule.graph().conflicting_systems().iter() {
            let Some((a, b)) = names.get(a).zip(names.get(b)) else { continue };
            let engine_systems = usize::from(is_bevys(a)) + usize::from(is_bevys(b));
            // Bevy's exclusive systems conflict with everything, and would bury the rest.
            if engine_systems == 2 || (engine_systems == 1 && shared.is_empty()) {
                continue;
            }
            let data = shared
                .iter()
                .filter_map(|&id| Some(world.components().get_name(id)?.shortname().to_string()));
            let data = if shared.is_empty() {
                "the whole world".to_owned()
            } else {
                data.collect::<Vec<_>>().join(", ")
            };
            let (a, b) = (a.min(b), a.max(b));
            let line = format!(
                "in {label:?}, {a} and {b} share {data} in no fixed order; put one `.before` the other"
            );
            found.push((engine_systems, line));
        }
    }
    found.sort();
    let more = (found.len() > LISTED)
        .then(|| format!("{} more pairs of systems have no fixed order", found.len() - LISTED));
    found.into_iter().take(LISTED).map(|(_, line)| line).chain(more).collect()
}

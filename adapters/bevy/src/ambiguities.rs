//! Names the game's systems that share data and have no order between them.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;

use crate::order;

const LISTED: usize = 10;

/// Bevy's crates that have systems, without `bevy_`. Games and other people's plugins use that prefix too.
const ENGINE_CRATES: &str = "a11y animation anti_alias app asset audio camera camera_controller clipboard core_pipeline \
    dev_tools diagnostic ecs extract feathers gilrs gizmos gizmos_render gltf image input input_focus light log material \
    mesh pbr picking post_process remote render scene shader solari sprite sprite_render state text time transform ui \
    ui_render ui_widgets window winit world_serialization";

fn is_bevys(system: &str) -> bool {
    let name = system.trim_start_matches('<').strip_prefix("bevy_").and_then(|rest| rest.split("::").next());
    ENGINE_CRATES.split(' ').any(|engine| name == Some(engine))
}

pub(crate) fn describe(world: &mut World) -> Vec<String> {
    let schedules = world.get_resource::<Schedules>().into_iter().flat_map(Schedules::iter);
    // A schedule that has never run has no list of systems, and caused nothing.
    let have_run = schedules.filter(|(_, schedule)| schedule.systems().is_ok());
    let labels: Vec<_> = have_run.map(|(_, schedule)| schedule.label()).collect();
    let mut found = Vec::new();
    for label in labels {
        found
            .extend(world.schedule_scope(label, |world, schedule| order::as_written(world, schedule, pairs)));
    }
    found.sort();
    let more = (found.len() > LISTED)
        .then(|| format!("{} more pairs of systems have no fixed order", found.len() - LISTED));
    found.into_iter().take(LISTED).map(|(_, line)| line).chain(more).collect()
}

/// A line for each pair, after how many of the two are Bevy's.
fn pairs(world: &World, schedule: &Schedule) -> Vec<(usize, String)> {
    let systems = schedule.systems().into_iter().flatten();
    let names: BTreeMap<_, _> = systems.map(|(key, system)| (key, system.name().to_string())).collect();
    let mut found = Vec::new();
    for (a, b, shared) in schedule.graph().conflicting_systems().iter() {
        let Some((a, b)) = names.get(a).zip(names.get(b)) else { continue };
        let engine_systems = usize::from(is_bevys(a)) + usize::from(is_bevys(b));
        // Bevy's exclusive systems conflict with everything, and would bury the rest.
        if engine_systems == 2 || (engine_systems == 1 && shared.is_empty()) {
            continue;
        }
        let data =
            shared.iter().filter_map(|&id| Some(world.components().get_name(id)?.shortname().to_string()));
        let data = if shared.is_empty() {
            "the whole world".to_owned()
        } else {
            data.collect::<Vec<_>>().join(", ")
        };
        let (label, a, b) = (schedule.label(), a.min(b), a.max(b));
        let line =
            format!("in {label:?}, {a} and {b} share {data} in no fixed order; put one `.before` the other");
        found.push((engine_systems, line));
    }
    found
}

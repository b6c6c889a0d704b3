//! Whether a picture taken now would lack something that is on its way.

use std::sync::Arc;

use bevy_app::App;
use bevy_asset::{AssetServer, LoadState, RecursiveDependencyLoadState, StrongHandle, UntypedHandle};
use bevy_ecs::prelude::*;
use bevy_render::RenderApp;
use bevy_render::render_resource::PipelineCache;

pub(super) fn is_compiling(app: &App) -> bool {
    let pipelines =
        app.get_sub_app(RenderApp).and_then(|render| render.world().get_resource::<PipelineCache>());
    pipelines.is_some_and(|pipelines| pipelines.waiting_pipelines().next().is_some())
}

/// The asset server lists no loads, so the handles are looked for in all components that are registered for reflection.
pub(super) fn handles_in_use(world: &World) -> Vec<UntypedHandle> {
    let (mut handles, types) = (Vec::new(), world.resource::<AppTypeRegistry>().read());
    for entity in world.iter_entities() {
        for &component in entity.archetype().components() {
            let type_id = world.components().get_info(component).and_then(|info| info.type_id());
            let reflect = type_id.and_then(|id| types.get_type_data::<ReflectComponent>(id));
            if let Some(value) = reflect.and_then(|reflect| reflect.reflect(entity)) {
                crate::leaves::collect::<Arc<StrongHandle>>(value.as_partial_reflect(), &mut handles);
            }
        }
    }
    handles.into_iter().map(UntypedHandle::Strong).collect()
}

pub(super) fn is_loading(world: &World, handle: &UntypedHandle) -> bool {
    let states = world.resource::<AssetServer>().get_load_states(handle.id());
    matches!(
        states,
        Some((LoadState::Loading, ..) | (LoadState::Loaded, _, RecursiveDependencyLoadState::Loading))
    )
}

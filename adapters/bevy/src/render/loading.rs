//! Whether a picture taken now would lack something that is on its way.

use std::sync::Arc;

use bevy_app::App;
use bevy_asset::{AssetServer, LoadState, RecursiveDependencyLoadState, StrongHandle, UntypedHandle};
use bevy_ecs::prelude::*;
use bevy_reflect::{PartialReflect, ReflectRef};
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
                collect(value.as_partial_reflect(), &mut handles);
            }
        }
    }
    handles
}

fn collect(value: &dyn PartialReflect, handles: &mut Vec<UntypedHandle>) {
    let visit = |value| collect(value, handles);
    match value.reflect_ref() {
        ReflectRef::Struct(value) => {
            (0..value.field_len()).filter_map(|index| value.field_at(index)).for_each(visit)
        }
        ReflectRef::TupleStruct(value) => value.iter_fields().for_each(visit),
        ReflectRef::Tuple(value) => value.iter_fields().for_each(visit),
        ReflectRef::List(value) => value.iter().for_each(visit),
        ReflectRef::Array(value) => value.iter().for_each(visit),
        ReflectRef::Map(value) => value.iter().map(|(_, value)| value).for_each(visit),
        ReflectRef::Enum(value) => value.iter_fields().map(|field| field.value()).for_each(visit),
        _ => {
            handles.extend(value.try_downcast_ref::<Arc<StrongHandle>>().cloned().map(UntypedHandle::Strong))
        }
    }
}

pub(super) fn is_loading(world: &World, handle: &UntypedHandle) -> bool {
    let states = world.resource::<AssetServer>().get_load_states(handle.id());
    matches!(
        states,
        Some((LoadState::Loading, ..) | (LoadState::Loaded, _, RecursiveDependencyLoadState::Loading))
    )
}

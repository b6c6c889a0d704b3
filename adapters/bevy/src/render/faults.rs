//! What keeps the renderer from drawing. Bevy logs it and goes on, with a picture that lacks things or is black.

use std::sync::{Arc, OnceLock};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_render::RenderApp;
use bevy_render::render_resource::{CachedPipeline, CachedPipelineState, PipelineCache, PipelineDescriptor};
use bevy_render::renderer::RenderDevice;

/// The first error of the graphics device.
#[derive(Resource, Default)]
struct DeviceError(Arc<OnceLock<String>>);

/// Bevy's own handler would hear of one only in the next frame, and then end the game.
pub(super) fn catch_device_errors(app: &mut App) {
    let error = DeviceError::default();
    if let Some(device) = app.world().get_resource::<RenderDevice>().map(RenderDevice::wgpu_device) {
        let [on_error, on_loss] = [error.0.clone(), error.0.clone()];
        device.on_uncaptured_error(Arc::new(move |error| {
            _ = on_error.set(format!("the renderer failed: {error}"))
        }));
        device.set_device_lost_callback(move |_, reason| {
            _ = on_loss.set(format!("the graphics device was lost: {reason}"))
        });
    }
    app.insert_resource(error);
}

pub(super) fn pipelines(app: &App) -> Option<&PipelineCache> {
    app.get_sub_app(RenderApp)?.world().get_resource()
}

pub(super) fn is_compiling(app: &App) -> bool {
    pipelines(app).is_some_and(|pipelines| pipelines.waiting_pipelines().next().is_some())
}

pub(super) fn describe(pipeline: &CachedPipeline) -> String {
    let (label, shaders) = match &pipeline.descriptor {
        PipelineDescriptor::RenderPipelineDescriptor(it) => (
            &it.label,
            it.fragment.iter().map(|fragment| &fragment.shader).chain([&it.vertex.shader]).collect(),
        ),
        PipelineDescriptor::ComputePipelineDescriptor(it) => (&it.label, vec![&it.shader]),
        PipelineDescriptor::MeshPipelineDescriptor(it) => (&it.label, Vec::new()),
    };
    let mut paths: Vec<String> =
        shaders.into_iter().filter_map(|shader| Some(shader.path()?.to_string())).collect();
    paths.dedup();
    format!("the pipeline {:?} with the shaders {paths:?}", label.as_deref().unwrap_or_default())
}

/// An error of the device, or a pipeline that Bevy has given up.
pub(super) fn first_fault(app: &App) -> Option<String> {
    // wgpu and the shader compiler write several indented lines, and ours is one.
    fault_as_written(app).map(|fault| fault.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn fault_as_written(app: &App) -> Option<String> {
    if let Some(error) = app.world().get_resource::<DeviceError>()?.0.get() {
        return Some(error.clone());
    }
    let cache = pipelines(app)?;
    cache.pipelines().enumerate().find_map(|(id, pipeline)| match &pipeline.state {
        CachedPipelineState::Err(error) if cache.waiting_pipelines().all(|waiting| waiting != id) => {
            Some(format!("{} does not compile: {error}", describe(pipeline)))
        }
        _ => None,
    })
}

//! Draws a frame's gizmos as shapes, with a layer for each configuration group.
//!
//! Bevy has turned every gizmo into lines by then, and keeps no record of the system that drew it.

use afteraction::{Pen, State};
use bevy_asset::Assets;
use bevy_color::{ColorToPacked, LinearRgba, Srgba};
use bevy_ecs::prelude::*;
use bevy_gizmos::config::GizmoConfigStore;
use bevy_gizmos::retained::Gizmo;
use bevy_gizmos::{GizmoAsset, GizmoHandles};
use bevy_math::Vec3;
use bevy_transform::components::GlobalTransform;

const DEFAULT_GROUP: &str = "DefaultGizmoConfigGroup";

fn draw_asset(pen: &mut Pen<'_>, asset: &GizmoAsset, place: impl Fn(Vec3) -> Vec3) {
    let buffer = asset.buffer().buffer();
    let packed = |color: LinearRgba| Srgba::from(color).to_u8_array_no_alpha();
    let mut rest = buffer.list_positions.as_chunks::<2>().0;
    for colors in buffer.list_colors.as_chunks::<2>().0.chunk_by(|one, next| one[0] == next[0]) {
        let Some((lines, later)) = rest.split_at_checked(colors.len()) else { break };
        pen.color(packed(colors[0][0])).lines(lines.iter().map(|line| line.map(&place)));
        rest = later;
    }
    // Each strip ends with a NaN.
    let mut first = 0;
    for strip in buffer.strip_positions.split(|point| point.is_nan()) {
        if let Some(&color) = buffer.strip_colors.get(first) {
            pen.color(packed(color)).path(strip.iter().copied().map(&place));
        }
        first += strip.len() + 1;
    }
}

/// It only reads the world, so a run is the same whether anyone looks or not.
pub(crate) fn draw(world: &World, state: &State) {
    let Some(assets) = world.get_resource::<Assets<GizmoAsset>>().filter(|_| state.is_drawing()) else {
        return;
    };
    let groups = world.get_resource::<GizmoHandles>().into_iter().flat_map(GizmoHandles::handles);
    for (group, handle) in groups {
        let Some(asset) = handle.as_ref().and_then(|handle| assets.get(handle)) else { continue };
        let config = world.get_resource::<GizmoConfigStore>().and_then(|store| store.get_config_dyn(group));
        let name =
            config.map(|(_, group)| group.reflect_short_type_path()).filter(|name| *name != DEFAULT_GROUP);
        state.draw(name.unwrap_or("gizmos"), |pen| draw_asset(pen, asset, |point| point));
    }
    let Some(mut retained) = world.try_query::<(&Gizmo, &GlobalTransform)>() else { return };
    state.draw("retained gizmos", |pen| {
        for (gizmo, transform) in retained.iter(world) {
            if let Some(asset) = assets.get(&gizmo.handle) {
                draw_asset(pen, asset, |point| transform.transform_point(point));
            }
        }
    });
}

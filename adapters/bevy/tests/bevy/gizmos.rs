//! What `Gizmos` draws arrives as shapes, in a recording that was made without it too.

use afteraction::Replay;
use afteraction::bus::ShapeKind;
use bevy_app::{App, Update};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;

use crate::support::{Take, game};

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Routes;

fn add_gizmos(app: &mut App) {
    app.add_plugins((bevy_asset::AssetPlugin::default(), bevy_gizmos::GizmoPlugin))
        .init_gizmo_group::<Routes>();
    // A game has these from the renderer's plugins.
    bevy_asset::AssetApp::init_asset::<bevy_mesh::skinning::SkinnedMeshInverseBindposes>(app);
    bevy_asset::AssetApp::init_asset::<bevy_mesh::Mesh>(app);
}

fn draw(mut frame: Local<u8>, mut plain: Gizmos, mut routes: Gizmos<Routes>) {
    plain.line(Vec3::ZERO, Vec3::X * f32::from(*frame), Color::srgb_u8(255, 128, 0));
    routes.linestrip([Vec3::ZERO, Vec3::Y, Vec3::ONE], Color::WHITE);
    *frame += 1;
}

#[test]
fn gizmos_that_were_added_after_the_recording_show_in_a_layer_for_each_group() {
    let take = Take::headless(&game(add_gizmos), 9);
    let later = game(|app| {
        add_gizmos(app);
        app.add_systems(Update, draw);
    });
    let shown = Replay::new(later.game(), &take.recording).player().unwrap().shapes_at(5).unwrap();
    let shapes: Vec<_> = shown.iter().flat_map(|(_, drawn)| &drawn.shapes).collect();
    let found: Vec<_> =
        shapes.iter().map(|it| (&*it.layer, it.kind, it.color.unwrap(), it.points.clone())).collect();
    assert_eq!(
        found,
        [
            ("gizmos", ShapeKind::Line, [255, 128, 0], vec![[0.0; 3], [5.0, 0.0, 0.0]]),
            ("Routes", ShapeKind::Path, [255; 3], vec![[0.0; 3], [0.0, 1.0, 0.0], [1.0; 3]]),
        ]
    );
}

//! Move the paddle with the arrow keys, the mouse or a gamepad. The ball serves itself, or on Space.

mod ball;
mod loading;
mod paddle;
mod score;
mod wall;

use afteraction_bevy::{AfteractionPlugin, BevyGame, LogApp};
use bevy::prelude::*;

/// Half the width and height of the field, in pixels.
const FIELD: Vec2 = Vec2::new(320.0, 200.0);

#[derive(Resource, Clone, serde::Serialize, serde::Deserialize)]
struct Setup {
    /// Pixels a second.
    ball_speed: f32,
    rows: u32,
}

impl Default for Setup {
    fn default() -> Self {
        Self { ball_speed: 260.0, rows: 4 }
    }
}

fn main() -> std::process::ExitCode {
    BevyGame::new("bricks", "1.0", app).launch()
}

fn app(setup: &Setup, plugin: AfteractionPlugin) -> App {
    let window = Window { title: "bricks".into(), resolution: (640, 400).into(), ..default() };
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/assets").to_owned();
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { file_path: assets, ..default() });
    let mut app = App::new();
    app.add_plugins(plugin.with(plugins))
        .insert_resource(setup.clone())
        .log_component::<Transform>("transform")
        .log_component::<ball::Ball>("ball")
        // What draws an entity is logged too, so that scrubbing can bring it back.
        .log_reflected_component::<Sprite>("sprite")
        .log_reflected_component::<Text2d>("text")
        .log_resource::<score::Score>("score")
        .log_message::<ball::Hit>("hit")
        .log_state::<loading::Screen>("screen")
        .insert_resource(ClearColor(Color::srgb(0.07, 0.08, 0.11)))
        .add_plugins((loading::plugin, ball::plugin, paddle::plugin, score::plugin, wall::plugin))
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, quit_on_escape);
    app
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Name::new("camera"), Camera2d));
}

fn quit_on_escape(keys: Res<ButtonInput<KeyCode>>, mut exit: MessageWriter<AppExit>) {
    if keys.just_pressed(KeyCode::Escape) {
        exit.write(AppExit::Success);
    }
}

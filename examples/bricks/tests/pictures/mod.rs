//! Pictures of small scenes. They are here since this package builds Bevy's renderer anyway.

use std::path::PathBuf;
use std::process::ExitCode;

use afteraction::{Image, Launcher};
use afteraction_bevy::{AfteractionPlugin, BevyGame};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{Material2d, Material2dPlugin};
use bevy::window::WindowResolution;

const RED: [u8; 4] = [255, 0, 0, 255];

/// A game in a window of 200 by 100 logical pixels, with its assets and pictures in a scratch folder.
struct Studio {
    folder: tempfile::TempDir,
    scale_factor: u32,
    tune: fn(AfteractionPlugin) -> AfteractionPlugin,
}

impl Studio {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), scale_factor: 1, tune: |plugin| plugin.warm_up(0) }
    }

    /// None if the command fails, which must then leave no picture.
    fn shot(&self, tick: u64, scene: fn(&mut App)) -> Option<Image> {
        let path = |name: &str| self.folder.path().join(name).to_str().unwrap().to_owned();
        let (assets, scale, tune) = (path(""), self.scale_factor, self.tune);
        let game = BevyGame::new("studio", "1", move |_: &(), plugin| {
            let resolution =
                WindowResolution::new(200 * scale, 100 * scale).with_scale_factor_override(scale as f32);
            let plugins = DefaultPlugins
                .set(WindowPlugin { primary_window: Some(Window { resolution, ..default() }), ..default() })
                .set(AssetPlugin { file_path: assets.clone(), ..default() });
            let mut app = App::new();
            app.add_plugins((tune(plugin).with(plugins), scene));
            app
        });
        let run =
            |line: &[&str]| game.run(Launcher::new(game.game()).launch_with([&["studio"], line].concat()));
        let (recording, output) = (path("a.aarec"), path("out"));
        assert_eq!(run(&["record", "--ticks", "12", "-o", &recording]), ExitCode::SUCCESS);
        let code =
            run(&["shot", &recording, "--tick", &tick.to_string(), "--size", "200x100", "-o", &output]);
        let files = std::fs::read_dir(output).into_iter().flatten().map(|entry| entry.unwrap().path());
        let picture: Option<PathBuf> =
            files.into_iter().find(|path| path.extension().is_some_and(|it| it == "png"));
        assert_eq!(picture.is_some(), code == ExitCode::SUCCESS);
        picture.map(|path| Image::open(path).unwrap())
    }
}

fn red_pixels(image: &Image) -> usize {
    image.pixels().iter().filter(|&&pixel| pixel == RED).count()
}

fn square() -> Sprite {
    Sprite::from_color(Color::srgb(1.0, 0.0, 0.0), Vec2::splat(10.0))
}

#[test]
fn tick_zero_shows_start_up_at_the_same_size_under_any_scale_factor() {
    for scale_factor in [1, 2] {
        let picture = Studio { scale_factor, ..Studio::new() }.shot(0, |app| {
            app.add_systems(Startup, |mut commands: Commands| {
                commands.spawn(Camera2d);
                commands.spawn(square());
            });
        });
        assert_eq!(red_pixels(&picture.unwrap()), 100, "scale factor {scale_factor}");
    }
}

#[test]
fn a_trail_is_as_long_as_the_warm_up() {
    let trail = |app: &mut App| {
        app.add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Camera2d, Camera { clear_color: ClearColorConfig::None, ..default() }));
            commands.spawn((square(), Transform::from_xyz(-80.0, 0.0, 0.0)));
        })
        .add_systems(Update, |mut square: Single<&mut Transform, With<Sprite>>| square.translation.x += 10.0);
    };
    assert_eq!(red_pixels(&Studio::new().shot(10, trail).unwrap()), 100);
    let warmed_up = Studio { tune: |plugin| plugin.warm_up(4), ..Studio::new() }.shot(10, trail);
    assert_eq!(red_pixels(&warmed_up.unwrap()), 500);
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Paint {}

impl Material2d for Paint {
    fn fragment_shader() -> ShaderRef {
        "paint.wesl".into()
    }
}

#[test]
fn a_shader_that_cannot_draw_fails_the_picture() {
    let painted = |head: &str, colour: &str| {
        let studio = Studio::new();
        let shader =
            format!("{head}\n@fragment fn fragment() -> @location(0) vec4<f32> {{ return {colour}; }}");
        std::fs::write(studio.folder.path().join("paint.wesl"), shader).unwrap();
        studio.shot(5, |app| {
            let spawn = |mut commands: Commands,
                         mut meshes: ResMut<Assets<Mesh>>,
                         mut paints: ResMut<Assets<Paint>>| {
                commands.spawn(Camera2d);
                commands.spawn((
                    Mesh2d(meshes.add(Rectangle::new(10.0, 10.0))),
                    MeshMaterial2d(paints.add(Paint {})),
                ));
            };
            app.add_plugins(Material2dPlugin::<Paint>::default()).add_systems(Startup, spawn);
        })
    };
    assert_eq!(red_pixels(&painted("", "vec4(1.0, 0.0, 0.0, 1.0)").unwrap()), 100);
    assert!(painted("", "no_such_function()").is_none());
    assert!(painted("import nowhere::tint;", "tint()").is_none());
    assert!(painted("@group(2) @binding(9) var<uniform> unbound: vec4<f32>;", "unbound").is_none());
}

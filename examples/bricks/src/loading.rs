//! The loading screen, which waits for the colours of the wall.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, LoadState};
use bevy::prelude::*;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Screen {
    #[default]
    Loading,
    Playing,
}

/// One colour for each row, from the top.
#[derive(Asset, TypePath)]
pub struct Palette(pub Vec<Color>);

#[derive(Resource)]
pub struct WallPalette(pub Handle<Palette>);

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_asset::<Palette>()
        .register_asset_loader(PaletteLoader)
        .add_systems(OnEnter(Screen::Loading), begin)
        .add_systems(Update, wait.run_if(in_state(Screen::Loading)));
}

fn begin(mut commands: Commands, server: Res<AssetServer>) {
    commands.insert_resource(WallPalette(server.load("wall.colors")));
    commands.spawn((Name::new("loading"), Text2d::new("Loading..."), DespawnOnExit(Screen::Loading)));
}

fn wait(
    mut commands: Commands,
    server: Res<AssetServer>,
    palette: Res<WallPalette>,
    mut screen: ResMut<NextState<Screen>>,
    notice: Single<Entity, With<Text2d>>,
) {
    match server.load_state(&palette.0) {
        LoadState::Loaded => screen.set(Screen::Playing),
        LoadState::Failed(_) => {
            _ = commands.entity(*notice).insert(Text2d::new("wall.colors cannot be read"))
        }
        _ => {}
    }
}

/// Reads red, green and blue from 0 to 1, a line for each colour.
#[derive(TypePath)]
struct PaletteLoader;

impl AssetLoader for PaletteLoader {
    type Asset = Palette;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Palette> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let numbers: Vec<f32> =
            str::from_utf8(&bytes)?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        match numbers.as_chunks() {
            (colors @ [_, ..], []) => {
                Ok(Palette(colors.iter().copied().map(Color::srgb_from_array).collect()))
            }
            _ => Err("it needs three numbers for each colour".into()),
        }
    }

    fn extensions(&self) -> &[&str] {
        &["colors"]
    }
}

//! The bricks, which are laid again when the last one breaks.

use bevy::prelude::*;

use crate::ball::{self, Hit};
use crate::loading::{Palette, Screen, WallPalette};
use crate::{FIELD, Setup};

pub const BRICK_SIZE: Vec2 = Vec2::new(56.0, 16.0);
const COLUMNS: u32 = 10;

#[derive(Component)]
pub struct Brick;

pub fn plugin(app: &mut App) {
    let rebuild = lay.run_if(in_state(Screen::Playing)).run_if(not(any_with_component::<Brick>));
    app.add_systems(OnEnter(Screen::Playing), lay)
        .add_systems(FixedUpdate, (shatter, rebuild).chain().after(ball::fly));
}

fn lay(mut commands: Commands, setup: Res<Setup>, palette: Res<WallPalette>, palettes: Res<Assets<Palette>>) {
    let colors = palettes.get(&palette.0).into_iter().flat_map(|palette| &palette.0);
    for (row, &color) in (0..setup.rows).zip(colors.cycle()) {
        for column in 0..COLUMNS {
            let x = (column as f32 - (COLUMNS - 1) as f32 / 2.0) * (BRICK_SIZE.x + 4.0);
            let y = FIELD.y - 60.0 - row as f32 * (BRICK_SIZE.y + 4.0);
            commands.spawn((
                Name::new(format!("brick-{row}-{column}")),
                Brick,
                Sprite::from_color(color, BRICK_SIZE),
                Transform::from_xyz(x, y, 0.0),
            ));
        }
    }
}

fn shatter(mut commands: Commands, mut hits: MessageReader<Hit>) {
    for hit in hits.read() {
        commands.entity(hit.brick).despawn();
    }
}

//! The paddle, which moves once a frame.

use bevy::prelude::*;

use crate::FIELD;
use crate::loading::Screen;

pub const SIZE: Vec2 = Vec2::new(80.0, 10.0);
const SPEED: f32 = 420.0;

#[derive(Component)]
pub struct Paddle;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn).add_systems(Update, steer);
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Name::new("paddle"),
        Paddle,
        Sprite::from_color(Color::srgb(0.85, 0.87, 0.9), SIZE),
        Transform::from_xyz(0.0, 24.0 - FIELD.y, 0.0),
    ));
}

pub fn steer(
    mut paddle: Single<&mut Transform, With<Paddle>>,
    mut cursor: MessageReader<CursorMoved>,
    window: Single<&Window>,
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    time: Res<Time>,
) {
    let held = |key| f32::from(keys.pressed(key));
    let stick: f32 = gamepads.iter().map(|gamepad| gamepad.left_stick().x).sum();
    let direction = (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft) + stick).clamp(-1.0, 1.0);
    let pointed_at = cursor.read().last().map(|moved| moved.position.x - window.width() / 2.0);
    let x = pointed_at.unwrap_or(paddle.translation.x) + direction * SPEED * time.delta_secs();
    let reach = FIELD.x - SIZE.x / 2.0;
    paddle.translation.x = x.clamp(-reach, reach);
}

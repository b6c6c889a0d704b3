//! The ball, which moves in fixed steps.

use bevy::prelude::*;

use crate::loading::Screen;
use crate::paddle::{self, Paddle};
use crate::wall::{self, Brick};
use crate::{FIELD, Setup};

const SIZE: Vec2 = Vec2::splat(10.0);
const SERVE_AFTER_SECONDS: f32 = 1.0;

#[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
pub enum Ball {
    Waiting { seconds: f32 },
    Flying { velocity: Vec2 },
}

#[derive(Message, Clone, serde::Serialize, serde::Deserialize)]
pub struct Hit {
    pub brick: Entity,
}

#[derive(Message)]
pub struct Missed;

pub fn plugin(app: &mut App) {
    app.add_message::<Hit>()
        .add_message::<Missed>()
        .add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, serve.after(paddle::steer))
        .add_systems(FixedUpdate, fly);
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Name::new("ball"),
        Ball::Waiting { seconds: 0.0 },
        Sprite::from_color(Color::WHITE, SIZE),
    ));
}

fn serve(
    ball: Single<(&mut Ball, &mut Transform), Without<Paddle>>,
    paddle: Single<&Transform, With<Paddle>>,
    keys: Res<ButtonInput<KeyCode>>,
    setup: Res<Setup>,
    mut random: ResMut<afteraction_bevy::SeededRng>,
    time: Res<Time>,
) {
    let (mut ball, mut transform) = ball.into_inner();
    let Ball::Waiting { seconds } = &mut *ball else { return };
    *seconds += time.delta_secs();
    transform.translation = paddle.translation + Vec3::Y * (paddle::SIZE.y + SIZE.y) / 2.0;
    if *seconds >= SERVE_AFTER_SECONDS || keys.just_pressed(KeyCode::Space) {
        let lean = random.f32() - 0.5;
        *ball = Ball::Flying { velocity: Vec2::new(lean, 1.0).normalize() * setup.ball_speed };
    }
}

/// How deep the ball is in a box along each axis, if it touches.
fn overlap(ball: Vec2, centre: Vec2, size: Vec2) -> Option<Vec2> {
    Some((size + SIZE) / 2.0 - (ball - centre).abs()).filter(|depth| depth.min_element() > 0.0)
}

pub fn fly(
    ball: Single<(&mut Ball, &mut Transform), Without<Brick>>,
    paddle: Single<&Transform, (With<Paddle>, Without<Ball>)>,
    bricks: Query<(Entity, &Transform), With<Brick>>,
    (mut hits, mut misses): (MessageWriter<Hit>, MessageWriter<Missed>),
    time: Res<Time>,
) {
    let (mut ball, mut transform) = ball.into_inner();
    let Ball::Flying { mut velocity } = *ball else { return };
    transform.translation += velocity.extend(0.0) * time.delta_secs();
    let (at, paddle) = (transform.translation.truncate(), paddle.translation.truncate());

    if at.x.abs() > FIELD.x - SIZE.x / 2.0 {
        velocity.x = velocity.x.copysign(-at.x);
    }
    if at.y > FIELD.y - SIZE.y / 2.0 {
        velocity.y = -velocity.y.abs();
    }
    if velocity.y < 0.0 && overlap(at, paddle, paddle::SIZE).is_some() {
        velocity = Vec2::new(2.0 * (at.x - paddle.x) / paddle::SIZE.x, 1.0).normalize() * velocity.length();
    }
    let touched = bricks.iter().filter_map(|(brick, transform)| {
        let centre = transform.translation.truncate();
        Some((brick, at - centre, overlap(at, centre, wall::BRICK_SIZE)?))
    });
    if let Some((brick, away, depth)) = touched.min_by(|a, b| a.1.length().total_cmp(&b.1.length())) {
        let axis = usize::from(depth.y < depth.x);
        velocity[axis] = velocity[axis].copysign(away[axis]);
        hits.write(Hit { brick });
    }
    *ball = Ball::Flying { velocity };
    if at.y < -FIELD.y {
        *ball = Ball::Waiting { seconds: 0.0 };
        misses.write(Missed);
    }
}

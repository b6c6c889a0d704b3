//! The score, and the line that shows it.

use bevy::prelude::*;

use crate::FIELD;
use crate::ball::{self, Hit, Missed};
use crate::loading::Screen;

#[derive(Resource, Default, Clone, serde::Serialize, serde::Deserialize)]
pub struct Score {
    bricks: usize,
    misses: usize,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Score>()
        .add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(FixedUpdate, count.after(ball::fly))
        .add_systems(Update, show.run_if(in_state(Screen::Playing).and_then(resource_changed::<Score>)));
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Name::new("scoreboard"),
        Text2d::default(),
        Transform::from_xyz(0.0, FIELD.y - 22.0, 1.0),
    ));
}

fn count(mut score: ResMut<Score>, mut hits: MessageReader<Hit>, mut misses: MessageReader<Missed>) {
    score.bricks += hits.read().count();
    score.misses += misses.read().count();
}

fn show(score: Res<Score>, mut text: Single<&mut Text2d>) {
    text.0 = format!("{} bricks, {} missed", score.bricks, score.misses);
}

//! For a game whose logic is on afteraction's bus, and which Bevy only draws.

use afteraction::{Scrub, Session};
use bevy_app::{App, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::keyboard::KeyCode;
use bevy_time::{Real, Time};

/// Advances the [`Session`] that is a non-send resource of the app, and gives a replay its [keys](Scrub).
///
/// Send and poll inputs in [`RunFixedMainLoopSystems::BeforeFixedMainLoop`], and draw the bus in `Update`.
/// All state is on the bus then, so a seek is instant and exact.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SessionPlugin;

impl SessionPlugin {
    /// The plugin.
    pub fn new() -> Self {
        Self
    }
}

impl Plugin for SessionPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(RunFixedMainLoop, advance.in_set(RunFixedMainLoopSystems::FixedMainLoop));
    }
}

fn advance(
    session: Option<NonSendMut<Session>>,
    keys: Option<Res<ButtonInput<KeyCode>>>,
    time: Res<Time<Real>>,
) {
    let Some(mut session) = session else { return };
    let mut commands = keys.iter().flat_map(|keys| keys.get_just_pressed()).filter_map(Scrub::for_key);
    let steered = commands.try_for_each(|command| session.scrub(command));
    if let Err(error) = steered.and(session.advance(time.delta())) {
        tracing::error!("{error}");
    }
}

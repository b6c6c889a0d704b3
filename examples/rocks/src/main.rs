//! Turn with Left and Right, thrust with Up, and fire with Space.

#[cfg(not(target_family = "wasm"))]
mod desktop;
mod draw;
#[cfg(feature = "cli")]
mod pictures;
mod scrubbing;
#[cfg(target_family = "wasm")]
mod web;
mod world;

use std::time::Duration;

use afteraction::{Game, Keys, ReplayError, Session, Step, Tick};
#[cfg(not(target_family = "wasm"))]
use desktop::run;
use macroquad::prelude::*;
#[cfg(target_family = "wasm")]
use web::run;
use world::World;

fn window() -> Conf {
    let (window_width, window_height) = (world::SIZE.x as i32, world::SIZE.y as i32);
    Conf { window_title: "rocks".into(), window_width, window_height, ..Conf::default() }
}

fn main() -> std::process::ExitCode {
    run(Game::new("rocks", "1.0", |_: &(), game| {
        game.step(Step::Variable).polled::<Keys>("keys");
        game.component("world", World::default()).on(|world, tick: &Tick, ctx| world.update(tick.dt, ctx));
    }))
}

fn frame(session: &mut Session) -> Result<(), ReplayError> {
    let keys = Keys::new(get_keys_down(), get_keys_pressed());
    let advanced = session.advance_with(keys, Duration::from_secs_f32(get_frame_time()));
    let steered = scrubbing::steer(session);
    draw::world(session.bus().get());
    session.player().into_iter().for_each(scrubbing::draw);
    advanced.and(steered)
}

//! Turn with Left and Right, thrust with Up, and fire with Space.

mod draw;
mod world;

use std::process::ExitCode;
use std::time::Duration;

use afteraction::{Game, Keys, Launch, Session, Step, Tick};
use macroquad::prelude::*;
use world::World;

fn window() -> Conf {
    let (window_width, window_height) = (world::SIZE.x as i32, world::SIZE.y as i32);
    Conf { window_title: "rocks".into(), window_width, window_height, ..Conf::default() }
}

fn main() -> ExitCode {
    let game = Game::new("rocks", "1.0", |_: &(), game| {
        game.step(Step::Variable).polled::<Keys>("keys");
        game.component("world", World::default()).on(|world, tick: &Tick, ctx| world.update(tick.dt, ctx));
    });
    match afteraction::launch(&game) {
        Launch::Play(session) => macroquad::Window::from_config(window(), play(*session)),
        other => return other.exit_code(),
    }
    ExitCode::SUCCESS
}

async fn play(mut session: Session) {
    while !is_key_pressed(KeyCode::Escape) {
        let keys = Keys::new(get_keys_down(), get_keys_pressed());
        if let Err(error) = session.advance_with(keys, Duration::from_secs_f32(get_frame_time())) {
            eprintln!("error: {error}");
        }
        draw::world(session.bus().get());
        next_frame().await;
    }
    afteraction::exit(afteraction::finish_play(session));
}

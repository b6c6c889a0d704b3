//! Turn with Left and Right, thrust with Up, and fire with Space.

mod draw;
mod pictures;
mod scrubbing;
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

const NO_DISPLAY: &str = "macroquad draws only in a window, and there is no display; run it under xvfb-run";

fn has_display() -> bool {
    !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some()
}

fn main() -> ExitCode {
    let game = Game::new("rocks", "1.0", |_: &(), game| {
        game.step(Step::Variable).polled::<Keys>("keys");
        game.component("world", World::default()).on(|world, tick: &Tick, ctx| world.update(tick.dt, ctx));
    });
    match afteraction::launch(&game) {
        Launch::Capture(job) if job.needs_pictures() && !has_display() => return job.fail(NO_DISPLAY),
        Launch::Play(_) if !has_display() => {
            eprintln!("error: {NO_DISPLAY}");
            return ExitCode::from(2);
        }
        Launch::Play(session) => macroquad::Window::from_config(window(), play(*session)),
        Launch::Capture(job) if job.needs_pictures() => {
            macroquad::Window::from_config(window(), pictures::take(*job))
        }
        other => return other.exit_code(),
    }
    ExitCode::SUCCESS
}

async fn play(mut session: Session) {
    prevent_quit();
    while !is_key_pressed(KeyCode::Escape) && !is_quit_requested() {
        let keys = Keys::new(get_keys_down(), get_keys_pressed());
        let advanced = session.advance_with(keys, Duration::from_secs_f32(get_frame_time()));
        if let Err(error) = advanced.and(scrubbing::steer(&mut session)) {
            eprintln!("error: {error}");
        }
        draw::world(session.bus().get());
        session.player().into_iter().for_each(scrubbing::draw);
        next_frame().await;
    }
    afteraction::exit(afteraction::finish_play(session));
}

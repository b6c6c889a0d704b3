//! The steps of `docs/porting.md`, which quotes this file. Each only has to compile.

#![allow(dead_code, reason = "running them would open a window")]

use std::process::ExitCode;
use std::time::Duration;

use afteraction::{Ctx, Game, Keys, Launch, Session, Step, Tick};
use macroquad::prelude::*;

fn window() -> Conf {
    Conf::default()
}

mod draw {
    pub fn world(_: &super::World) {}
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct World {
    score: u32,
    crashes: u32,
}

impl World {
    fn update(&mut self, _seconds: f32) {}

    fn update_on_bus(&mut self, _seconds: f32, _: &mut Ctx<'_>) {}
}

async fn before() {
    let mut world = World::default();
    while !is_key_pressed(KeyCode::Escape) {
        world.update(get_frame_time()); // calls is_key_down and rand::gen_range
        draw::world(&world);
        next_frame().await;
    }
}

async fn play(session: Session) {
    afteraction::exit(afteraction::finish_play(session));
}

fn main() -> ExitCode {
    match afteraction::launch(&game()) {
        Launch::Play(session) => macroquad::Window::from_config(window(), play(*session)),
        other => return other.exit_code(),
    }
    ExitCode::SUCCESS
}

fn game() -> Game {
    Game::new("rocks", "1.0", |_: &(), game| {
        game.log_only().step(Step::Variable).message::<World>("world").shared("world", World::default());
        game.on_playback(|shown: &mut World, logged: &World, _| *shown = logged.clone());
    })
}

fn logged_frame(mut session: Session) {
    if session.player().is_none() {
        let edited = session.bus_mut().edit(|ctx| {
            ctx.get_mut::<World>().update(get_frame_time());
            ctx.send(ctx.get::<World>().clone());
        });
        edited.expect("the game is live and log-only");
    }
    session.advance(Duration::from_secs_f32(get_frame_time())).unwrap_or_else(|error| eprintln!("{error}"));
    draw::world(session.bus().get());
}

fn game_of_inputs() -> Game {
    Game::new("rocks", "1.0", |_: &(), game| {
        game.step(Step::Variable).polled::<Keys>("keys");
        game.unsaved_component("world", World::default(), |world| (world.score, world.crashes))
            .on(|world, tick: &Tick, ctx| world.update_on_bus(tick.dt, ctx));
    })
}

fn frame_of_inputs(mut session: Session) {
    let keys = Keys::new(get_keys_down(), get_keys_pressed());
    if let Err(error) = session.advance_with(keys, Duration::from_secs_f32(get_frame_time())) {
        eprintln!("error: {error}");
    }
    draw::world(session.bus().get());
}

//! Record a run, prove that it replays, and seek in it.

use afteraction::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Jump(f32);

#[derive(Default, Serialize, Deserialize)]
struct Ball {
    height: f32,
    speed: f32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::new("bounce", "1.0", |_: &(), game| {
        game.input::<Jump>("jump");
        game.component("ball", Ball::default()).on(|ball, jump: &Jump, _| ball.speed = jump.0).on(
            |ball, tick: &Tick, _| {
                ball.speed -= 9.8 * tick.dt;
                ball.height = (ball.height + ball.speed * tick.dt).max(0.0);
            },
        );
    });
    let path = std::env::temp_dir().join("bounce.aarec");

    let mut bus = game.start(42)?;
    let recorder = Recorder::to_file(&path).overwrite(true).attach(&mut bus)?;
    bus.input(Jump(8.0))?;
    (0..120).try_for_each(|_| bus.step())?;
    recorder.finish(&bus)?;

    let replay = Replay::new(&game, &Recording::open(&path)?);
    println!("{}", replay.verify()?);
    let mut player = replay.player()?;
    player.seek(48)?;
    println!("at tick 48 the ball is {} m up", player.bus().get::<Ball>().height);
    Ok(())
}

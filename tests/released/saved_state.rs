//! Adoption, step 3: with serde on the state, keep only the last seconds, and take over from any of them.

use std::time::Duration;

use afteraction::{Extent, Game, Recorder, Recording, Replay, Tick};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Throttle(i64);

#[derive(Default, Serialize, Deserialize)]
struct World {
    speed: i64,
    distance: i64,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::new("racer", "1.0", |_: &(), game| {
        game.input::<Throttle>("throttle");
        game.component("world", World::default())
            .on(|world, throttle: &Throttle, _| world.speed = throttle.0)
            .on(|world, _: &Tick, _| world.distance += world.speed);
    });
    let folder = tempfile::tempdir()?;

    let mut bus = game.start(0)?;
    let ring = Recorder::ring(folder.path().join("last.aarec"), Extent::Time(Duration::from_secs(10)))
        .attach(&mut bus)?;
    bus.input(Throttle(2))?;
    (0..3600).try_for_each(|_| bus.step())?;
    let last_seconds = Recording::open(ring.dump(&bus)?)?;
    assert!(last_seconds.start() > 0);

    let mut player = Replay::new(&game, &last_seconds).player()?;
    player.seek(Duration::from_secs(55))?;
    let mut live = player.take_over()?;
    live.input(Throttle(-1))?;
    live.step()?;
    assert_eq!(live.get::<World>().distance, 2 * 55 * 60 - 1);
    Ok(())
}

#[test]
fn a_ring_dump_can_be_taken_over() -> Result<(), Box<dyn std::error::Error>> {
    main()
}

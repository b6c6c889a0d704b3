//! Adoption, step 2: an existing `update` whose state has no serde gets replay, verification and seeking.

use afteraction::{Buttons, Game, Recorder, Recording, Replay, Tick};

/// The game as it was before: nothing here knows of afteraction.
#[derive(Default)]
struct World {
    distance: u32,
    jumps: u32,
}

fn update(world: &mut World, runs: bool, jumps: bool) {
    world.distance += u32::from(runs);
    world.jumps += u32::from(jumps);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::new("runner", "1.0", |_: &(), game| {
        game.polled::<Buttons<char>>("keys");
        game.unsaved_component("world", World::default(), |world| (world.distance, world.jumps)).on(
            |world, _: &Tick, ctx| {
                let keys = ctx.get::<Buttons<char>>();
                update(world, keys.is_down(&'d'), keys.was_pressed(&' '));
            },
        );
    });
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("runner.aarec");

    let mut bus = game.start(0)?;
    let recorder = Recorder::to_file(&path).inputs_only().attach(&mut bus)?;
    for keys_down in ["d", "d ", "d ", "", " "] {
        bus.poll(Buttons::from_iter(keys_down.chars()))?;
        bus.step()?;
    }
    recorder.finish(&bus)?;

    let replay = Replay::new(&game, &Recording::open(&path)?);
    assert!(replay.verify()?.passed());
    let mut player = replay.player()?;
    player.seek(5)?;
    assert_eq!(player.bus().get::<World>().jumps, 2);
    player.seek(2)?;
    assert_eq!(player.bus().get::<World>().distance, 2);
    Ok(())
}

#[test]
fn a_game_without_serde_replays_and_seeks() -> Result<(), Box<dyn std::error::Error>> {
    main()
}

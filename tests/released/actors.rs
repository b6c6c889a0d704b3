//! Adoption, step 4: with components and actors, a divergence is blamed on a part and a message.

use std::time::Duration;

use afteraction::{Game, Recorder, Recording, Replay, Timer};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Tuning {
    bite: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { bite: 10 }
    }
}

#[derive(Serialize, Deserialize)]
struct Bite {
    damage: u32,
}

#[derive(Serialize, Deserialize)]
struct Wolves;

#[derive(Serialize, Deserialize)]
struct Sheep {
    health: u32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::new("pasture", "1.0", |tuning: &Tuning, game| {
        let damage = tuning.bite;
        game.message::<Bite>("bite");
        game.component("wolves", Wolves).on(move |_, _: &Timer, ctx| {
            ctx.find("dolly").into_iter().for_each(|sheep| ctx.send_about(sheep, Bite { damage }));
        });
        game.actor::<Sheep>("sheep")
            .on(|sheep, bite: &Bite, _| sheep.health = sheep.health.saturating_sub(bite.damage));
        game.on_start(|ctx| {
            ctx.spawn_named("dolly", Sheep { health: 100 });
            ctx.set_repeating_timer("hunger", None, Duration::from_secs(2));
        });
    });
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("pasture.aarec");

    let mut bus = game.start(0)?;
    let recorder = Recorder::to_file(&path).attach(&mut bus)?;
    (0..600).try_for_each(|_| bus.step())?;
    recorder.finish(&bus)?;

    let verdict = Replay::new(&game, &Recording::open(&path)?).set("bite", 15).verify()?;
    println!("{verdict}");
    assert_eq!(verdict.first.map(|first| (first.tick, first.part)), Some((120, "sheep".to_owned())));
    Ok(())
}

#[test]
fn a_changed_tuning_is_blamed_on_its_tick_and_part() -> Result<(), Box<dyn std::error::Error>> {
    main()
}

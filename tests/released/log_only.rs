//! Adoption, step 1: any game, deterministic or not, publishes what happened and can play it back.

use afteraction::{Game, Observed, Observer, Recorder, Recording, Replay};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Coin {
    worth: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Purse(u32);

#[derive(Default)]
struct Chimes(usize);

impl Observer for Chimes {
    fn on_tick(&mut self, tick: &mut Observed<'_>) {
        self.0 += tick.messages_of::<Coin>().count();
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::new("coins", "1.0", |_: &(), game| {
        game.log_only().message::<Coin>("coin").shared("purse", Purse::default());
    });
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("coins.aarec");

    let mut bus = game.start(0)?;
    let recorder = Recorder::to_file(&path).keyframe_every(1).attach(&mut bus)?;
    for worth in 1..=10 {
        bus.publish(Coin { worth })?;
        bus.edit(|ctx| ctx.get_mut::<Purse>().0 += worth)?;
        bus.step()?;
    }
    recorder.finish(&bus)?;

    let mut player = Replay::new(&game, &Recording::open(&path)?).player()?;
    player.bus_mut().observe(Chimes::default());
    while player.step()? {}
    assert_eq!(player.bus().observer::<Chimes>().map(|chimes| chimes.0), Some(10));
    player.seek(4)?;
    assert_eq!(player.bus().get::<Purse>().0, 1 + 2 + 3 + 4);
    Ok(())
}

#[test]
fn a_log_only_game_plays_back_and_scrubs() -> Result<(), Box<dyn std::error::Error>> {
    main()
}

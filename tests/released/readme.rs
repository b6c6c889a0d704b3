use afteraction::{Game, Recorder, Recording, Replay, Tick};

#[derive(serde::Serialize, serde::Deserialize)]
struct Push(f32);
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Cart { speed: f32, distance: f32 }

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::new("cart", "1.0", |_setup: &(), game| {
        game.input::<Push>("push");
        game.component("cart", Cart::default())
            .on(|cart, push: &Push, _ctx| cart.speed += push.0)
            .on(|cart, tick: &Tick, _ctx| cart.distance += cart.speed * tick.dt);
    });
    let path = std::env::temp_dir().join("cart.aarec");
    let mut bus = game.start(42)?;
    let recorder = Recorder::to_file(&path).overwrite(true).attach(&mut bus)?;
    bus.input(Push(3.0))?;
    (0..600).try_for_each(|_| bus.step())?; // your own loop
    recorder.finish(&bus)?;

    let replay = Replay::new(&game, &Recording::open(&path)?);
    assert!(replay.verify()?.passed());
    let mut player = replay.player()?;
    player.seek(120)?;
    assert_eq!(player.bus().get::<Cart>().distance.round(), 6.0);
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Box<dyn std::error::Error>> {
    main()
}

//! A seek ends in the state of a straight run, whatever the keyframes hold.

use afteraction::{Game, Recording, Replay, Rng, Tick};
use serde::{Deserialize, Serialize};

use crate::support::{game, record_with, steps};

const TICKS: u64 = 300;

#[derive(Default, Serialize, Deserialize)]
struct Cart {
    distance: u64,
    #[serde(skip)]
    momentum: u64,
}

fn cart(travel: impl Fn(&mut Cart, u64) + Copy + Send + Sync + 'static) -> Game {
    game(move |game| {
        _ = game.component("cart", Cart::default()).on(move |cart, _: &Tick, ctx| travel(cart, ctx.tick()))
    })
}

fn recorded(game: &Game) -> Recording {
    record_with(game, |recorder| recorder.keyframe_every(50), |bus| steps(bus, TICKS)).open()
}

#[track_caller]
fn assert_seeks_match_a_straight_run(game: &Game, recording: &Recording) {
    let mut bus = game.start(7).unwrap();
    let mut straight = vec![0];
    for _ in 0..TICKS {
        bus.step().unwrap();
        straight.push(bus.get::<Cart>().distance);
    }
    let mut player = Replay::new(game, recording).player().unwrap();
    let rng = &mut Rng::new(1, "seeks");
    for tick in [275, 250, TICKS].into_iter().chain((0..30).map(|_| 1 + rng.below(TICKS))) {
        player.seek(tick).unwrap();
        assert_eq!(player.bus().get::<Cart>().distance, straight[tick as usize], "at tick {tick}");
        player.step_back().unwrap();
        assert_eq!(player.bus().get::<Cart>().distance, straight[tick as usize - 1], "before tick {tick}");
    }
}

#[test]
fn after_a_change_of_logic_a_seek_lands_on_the_new_logics_state() {
    let recording = recorded(&cart(|cart, _| cart.distance += 1));
    assert_seeks_match_a_straight_run(&cart(|cart, _| cart.distance += 2), &recording);
}

#[test]
fn a_restore_that_loses_something_is_not_believed() {
    let game = cart(|cart, tick| {
        cart.momentum += u64::from(tick % 70 == 0);
        cart.distance += cart.momentum * u64::from(tick % 9 == 0);
    });
    assert_seeks_match_a_straight_run(&game, &recorded(&game));
}

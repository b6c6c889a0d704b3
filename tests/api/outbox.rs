//! Messages from code that has no `Ctx`.

use std::collections::BTreeSet;

use afteraction::Rng;
use afteraction::bus::{BusError, Outbox};
use afteraction::prelude::*;

use crate::support::game;

/// The numbers that a handler gets, when `fill` has sent them through an outbox.
fn delivered(fill: impl Fn(&mut Outbox) + Send + Sync + Clone + 'static) -> Result<Vec<u32>, BusError> {
    let game = game(move |game| {
        let fill = fill.clone();
        game.message::<u32>("number");
        game.component("got", Vec::<u32>::new()).on(|got, &number: &u32, _| got.push(number)).on(
            move |_, _: &Tick, ctx| {
                let mut outbox = Outbox::new();
                fill(&mut outbox);
                ctx.send_all(&outbox);
                ctx.send_all(&outbox);
            },
        );
    });
    let mut bus = game.start(0)?;
    bus.step()?;
    Ok(bus.get::<Vec<u32>>().clone())
}

#[test]
fn what_is_sent_in_turn_keeps_its_order_and_lanes_stay_between_their_neighbours() {
    let numbers = delivered(|outbox| {
        outbox.send(9_u32);
        outbox.send(8_u32);
        outbox.by(ActorId::entity(2, 0)).send(7_u32);
        let mut lane = outbox.by(ActorId::entity(1, 0));
        [6_u32, 5].into_iter().for_each(|number| lane.send(number));
        drop(lane);
        std::thread::scope(|threads| _ = threads.spawn(|| outbox.send(1_u32)));
    });
    assert_eq!(numbers.unwrap(), [9, 8, 6, 5, 7, 1]);
}

#[test]
fn lanes_have_one_order_whichever_thread_has_them_and_whenever() {
    let race = |seed| {
        delivered(move |outbox| {
            let outbox = &*outbox;
            let mut items: Vec<u32> = (0..64).collect();
            Rng::new(seed, "work").shuffle(&mut items);
            let work = move |&item: &u32| {
                let mut lane =
                    if item < 32 { outbox.lane() } else { outbox.by(ActorId::entity(item % 4, 0)) };
                lane.send(item % 40);
                lane.send(item + 100);
            };
            std::thread::scope(|threads| {
                items
                    .chunks(5 + seed as usize)
                    .for_each(|chunk| _ = threads.spawn(move || chunk.iter().for_each(work)));
            });
        })
    };
    let orders: BTreeSet<Vec<u32>> = (0..12).map(|seed| race(seed).unwrap()).collect();
    assert_eq!(orders.len(), 1);
    let order = orders.first().unwrap();
    assert!(order.len() == 128 && order.chunks(2).all(|lane| lane[0] == (lane[1] - 100) % 40));
}

#[test]
fn a_type_that_is_not_registered_is_an_error() {
    assert!(matches!(
        delivered(|outbox| outbox.lane().send(1_u8)),
        Err(BusError::Unregistered { rust_type: "u8", .. })
    ));
}

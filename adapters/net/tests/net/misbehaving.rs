//! A bad peer is dropped with a reason, and the game goes on for the rest.

use std::io::Write;
use std::time::Duration;

use afteraction::Rng;

use crate::assert_says;
use crate::pipe::Bytes;
use crate::world::{Journal, Order, TICK, World, endpoint, game, journal};

/// A good client, and a second whose outgoing bytes are at hand.
fn with_suspect(server: afteraction_net::Endpoint) -> (World, Bytes) {
    let mut world = World::new(server);
    world.join();
    let pipe = world.pipes.connect();
    let bytes = pipe.outgoing.clone();
    world.join_with(endpoint(), pipe, game().start(0).unwrap());
    world.run(3);
    (world, bytes)
}

#[track_caller]
fn assert_dropped(mut world: World, reason: &str) {
    world.order([Order::Echo("still here".into())]);
    let log = journal(&world.bus);
    assert_says(
        log.lines().find(|line| line.starts_with("3 agent-3 Left")).unwrap_or(&log),
        &["Left", reason],
    );
    assert_says(journal(world.client(0)), &["still here"]);
}

/// Has the suspect write an order that the server has not read yet.
fn send(world: &mut World, order: Order) {
    let (client, bus) = &mut world.clients[1];
    bus.input(order).unwrap();
    client.advance(bus, TICK).unwrap();
}

#[test]
fn a_peer_that_does_not_read_is_dropped_when_its_backlog_is_full() {
    let (mut world, _) = with_suspect(endpoint().max_backlog(50_000));
    let _stalled = world.clients.pop();
    (0..8).for_each(|_| world.order([Order::Spray(30_000)]));
    assert_dropped(world, "too slow");
}

#[test]
fn a_silent_or_trickling_peer_is_dropped_and_an_idle_one_is_not() {
    let (mut world, bytes) = with_suspect(endpoint().timeout(Duration::from_millis(600)));
    send(&mut world, Order::Carry((0..=255).collect()));
    let (_stalled, mut unsent) = (world.clients.pop(), bytes.take());
    let mut mute = world.pipes.connect();
    for _ in 0..40 {
        bytes.borrow_mut().extend(unsent.pop_front());
        std::thread::sleep(TICK);
        world.run(1);
    }
    mute.write_all(b"x").unwrap();
    assert!(!mute.incoming.borrow().is_empty(), "one that never says hello is told so");
    assert_dropped(world, "silent");
}

#[test]
fn an_oversized_packet_ends_its_connection_before_it_is_read() {
    let (mut world, _) = with_suspect(endpoint().max_packet(1000));
    send(&mut world, Order::Carry((0..2000).map(|byte| (byte * byte / 7) as u8).collect()));
    world.run(3);
    assert_says(world.clients[1].0.ending().unwrap(), &["oversized", "1000"]);
    assert_dropped(world, "oversized");

    // A constant column takes a few bytes, however many items it claims.
    let (mut world, bytes) = with_suspect(endpoint());
    send(&mut world, Order::Carry(vec![0; 1 << 20]));
    assert!(bytes.borrow().len() < 100);
    assert_dropped(world, "oversized");

    let (mut world, _) = with_suspect(endpoint());
    (0..512).for_each(|_| world.client(1).input(Order::Nudge).unwrap());
    send(&mut world, Order::Nudge);
    assert_dropped(world, "512 messages");
}

#[test]
fn a_flood_is_read_a_share_at_a_time() {
    let (mut world, _) = with_suspect(endpoint());
    for _ in 0..10 {
        (0..299).for_each(|_| world.client(1).input(Order::Nudge).unwrap());
        send(&mut world, Order::Nudge);
    }
    let mut handled_after = |ticks| {
        world.run(ticks);
        world.bus.get::<Journal>().0.iter().filter(|line| line.ends_with("Nudge")).count()
    };
    assert_eq!([handled_after(1), handled_after(4)], [600, 3000]);
}

#[test]
fn no_garbled_byte_gets_through_and_a_cut_is_reported() {
    let mut random = Rng::new(1, "garbling");
    for _ in 0..60 {
        let (mut world, bytes) = with_suspect(endpoint());
        send(&mut world, Order::Shout("garbled".into()));
        let (at, bit) = (random.below(bytes.borrow().len() as u64) as usize, 1 << random.below(8));
        bytes.borrow_mut()[at] ^= bit;
        // A length that has grown waits for bytes, so more must follow.
        bytes.borrow_mut().extend([0; 1 << 17]);
        world.run(2);
        assert!(!journal(&world.bus).contains("Shout"));
        assert_dropped(world, "garbled");
    }
    let (mut world, bytes) = with_suspect(endpoint());
    send(&mut world, Order::Shout("cut".into()));
    let half = bytes.take().into_iter().take(15);
    world.clients.pop();
    *bytes.borrow_mut() = half.collect();
    assert_dropped(world, "in the middle of a message");
}

#[test]
fn strangers_cannot_keep_a_client_out() {
    let mut world = World::new(endpoint());
    let mut strangers: Vec<_> = (0..1000).map(|_| world.pipes.connect()).collect();
    strangers[0].write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    world.join();
    world.run(20);
    assert_eq!(journal(&world.bus), "2 - Joined { client: 2, version: 2 }");
    let told = strangers.iter().filter(|stranger| !stranger.incoming.borrow().is_empty()).count();
    assert!(told >= 1000 - 256, "{told}");
}

#[test]
fn many_clients_together_cannot_overfill_a_tick_and_each_gets_its_turn() {
    let mut world = World::new(endpoint());
    (0..100).for_each(|_| world.join());
    world.run(3);
    let mut senders = std::collections::BTreeSet::new();
    for _ in 0..2 {
        for (client, bus) in &mut world.clients {
            (0..512).for_each(|_| bus.input(Order::Carry(Vec::new())).unwrap());
            client.advance(bus, TICK).unwrap();
        }
        let before = world.bus.get::<Journal>().0.len();
        world.server.advance(&mut world.bus, TICK).unwrap();
        let lines = &world.bus.get::<Journal>().0[before..];
        assert_eq!(lines.len(), 32_768);
        senders.extend(lines.iter().map(|line| line.split(' ').next().unwrap().to_owned()));
    }
    assert_eq!(senders.len(), 100);
}

#[test]
fn an_impatient_client_gets_signs_of_life_often_enough() {
    let mut world = World::new(endpoint());
    world.join_with(
        endpoint().timeout(Duration::from_millis(600)),
        world.pipes.connect(),
        game().start(0).unwrap(),
    );
    for _ in 0..40 {
        std::thread::sleep(TICK);
        world.run(1);
    }
    assert_eq!(world.clients[0].0.ending(), None);
}

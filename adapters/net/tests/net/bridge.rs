//! What crosses the bridge, to whom, and between which versions.

use afteraction::{Game, Recorder, Recording, Replay};
use afteraction_net::{Endpoint, NetState, Protocol, Refused, SERVER, Tcp};
use serde::{Deserialize, Serialize};

use crate::assert_says;
use crate::pipe::Pipes;
use crate::world::{Ball, Journal, Order, TOKEN, World, endpoint, game, journal, note, protocol};

fn echo(text: &str) -> Order {
    Order::Echo(text.to_owned())
}

#[test]
fn a_message_arrives_as_an_input_of_its_peer_and_each_side_replays_alone() {
    let (mut world, folder) = (World::new(endpoint()), tempfile::tempdir().unwrap());
    (0..2).for_each(|_| world.join());
    let files = ["server", "client"].map(|name| folder.path().join(name));
    Recorder::to_file(&files[0]).attach(&mut world.bus).unwrap();
    Recorder::to_file(&files[1]).attach(&mut world.clients[0].1).unwrap();
    world.order([
        echo("mine"),
        Order::Shout("all".into()),
        Order::Show,
        Order::Nudge,
        Order::Misbehave,
        Order::Quit,
    ]);

    assert_says(
        journal(&world.bus),
        &["2 agent-2 Echo(\"mine\")", "2 agent-2 Left { reason: \"as you wish\" }"],
    );
    let answers =
        "1 - Text(\"mine\")\n1 - Shout(\"all\")\n1 - Refused { message: \"order\", reason: \"behave\" }";
    assert_says(journal(world.client(0)), &[answers, "Left { reason: \"as you wish\" }"]);
    assert_eq!(journal(world.client(1)), "1 - Joined { client: 3, version: 2 }\n1 - Shout(\"all\")");
    assert_eq!(world.client(0).find("ball"), None);
    drop(world);
    for file in files {
        let verdict = Replay::new(&game(), &Recording::open(file).unwrap()).verify().unwrap();
        assert!(verdict.passed() && verdict.ticks_checked == 8);
    }
}

#[test]
fn a_remote_actor_gets_its_messages_in_order_even_in_the_tick_that_shows_it() {
    let mut world = World::new(endpoint());
    (0..2).for_each(|_| world.join());
    let ball = |world: &World, client| {
        world.client(client).actors::<Ball>().map(|(_, ball)| ball.0).collect::<Vec<_>>()
    };
    world.order([Order::Nudge, Order::Show, Order::Nudge, Order::Nudge]);
    assert_eq!([ball(&world, 0), ball(&world, 1)], [vec![2], vec![]]);
    world.order([Order::Nudge, Order::Hide, Order::Nudge, Order::Show, Order::Nudge]);
    assert_eq!(ball(&world, 0), [1]);

    let owner = |bus: &afteraction::Bus, name| bus.owner(bus.find(name).unwrap());
    assert_eq!(
        [owner(world.client(0), "ball"), owner(&world.bus, "ball"), owner(&world.bus, "agent-3")],
        [Some(SERVER), None, Some(3)]
    );
    world.order([Order::Respawn]);
    assert_eq!(ball(&world, 0), [70]);
    world.order((0..50).flat_map(|_| [Order::Hide, Order::Show, Order::Nudge]));
    assert_eq!(ball(&world, 0), [1], "flickering must not leave the client behind");
    world.order([Order::Destroy]);
    assert!(ball(&world, 0).is_empty());
}

/// A client that sends `M` under a name, and knows nothing else.
fn stranger<M: afteraction::bus::Data>(world: &mut World, version: u32, name: &'static str, message: M) {
    let protocol = move || Protocol::new("test", version).to_server::<M>(name);
    let game = Game::new("stranger", "1", move |_: &(), game| {
        protocol().register_client(game);
        game.component("journal", Journal::default()).on(note::<Refused>).on(note::<afteraction_net::Left>);
    });
    let bus = game.start(0).unwrap();
    bus.input(message).unwrap();
    world.join_with(Endpoint::new(&protocol()).token(TOKEN), world.pipes.connect(), bus);
    world.run(5);
}

#[test]
fn a_type_that_a_peer_may_not_send_is_refused_with_a_reason_and_reaches_no_handler() {
    for name in ["text", "net.disconnect", "made-up"] {
        let mut world = World::new(endpoint());
        stranger(&mut world, 2, name, "forged".to_owned());
        assert_says(journal(world.client(0)), &[name, "does not let this peer send"]);
        assert_eq!(journal(&world.bus), "2 - Joined { client: 2, version: 2 }");
    }
}

#[test]
fn a_client_one_version_behind_works_and_one_two_behind_is_told_to_update() {
    /// It lacks most orders, has one that is gone, and has them in another order.
    #[derive(Serialize, Deserialize)]
    enum OldOrder {
        Dance,
        Shout(String),
    }
    let mut world = World::new(endpoint());
    world.join();
    stranger(&mut world, 1, "order", OldOrder::Shout("old".into()));
    assert_says(journal(world.client(0)), &["Shout(\"old\")"]);
    assert_says(journal(&world.bus), &["Joined { client: 3, version: 1 }"]);
    // It is not sent the shout, whose type it lacks, so it has nothing to refuse.
    assert!(journal(world.client(1)).is_empty() && !journal(&world.bus).contains("Refused"));

    stranger(&mut world, 1, "order", OldOrder::Dance);
    assert_says(journal(world.client(2)), &["Refused", "Dance"]);
    assert_eq!(world.clients[2].0.ending(), None);
    stranger(&mut world, 0, "order", OldOrder::Dance);
    assert_says(journal(world.client(3)), &["Left", "version 0 is too old for version 2"]);
}

#[test]
fn a_wrong_token_gets_nothing_but_that_reason() {
    let mut world = World::new(endpoint().max_peers(1));
    let other_game = Endpoint::new(&Protocol::new("other", 9));
    for guess in [
        endpoint().token(""),
        endpoint().token("open sesam"),
        endpoint().token("open sesame!"),
        other_game.clone(),
    ] {
        let (pipe, bus) = (world.pipes.connect(), game().start(0).unwrap());
        let answer = pipe.incoming.clone();
        bus.input(echo("let me in")).unwrap();
        world.join_with(guess, pipe, bus);
        world.server.advance(&mut world.bus, std::time::Duration::ZERO).unwrap();
        world.server.advance(&mut world.bus, std::time::Duration::ZERO).unwrap();
        assert!((1..130).contains(&answer.borrow().len()));
        world.run(3);
        let log = journal(&world.clients.pop().unwrap().1);
        assert_eq!(
            log,
            "0 - Echo(\"let me in\")\n1 - Left { reason: \"the token is wrong or missing; ask whoever runs the server\" }"
        );
    }
    assert_eq!(journal(&world.bus), "");

    world.join_with(other_game.token(TOKEN), world.pipes.connect(), game().start(0).unwrap());
    (0..2).for_each(|_| world.join());
    world.run(3);
    assert_says(world.clients[0].0.ending().unwrap(), &["different games"]);
    assert_says(world.clients[2].0.ending().unwrap(), &["full"]);
}

#[test]
fn a_server_is_on_loopback_unless_it_has_a_token() {
    let (mut bus, open) = (game().start_with(&true, 0).unwrap(), Endpoint::new(&protocol(2)));
    let listener = Tcp::listen(0).unwrap();
    assert!(listener.address().ip().is_loopback());
    assert_says(Tcp::listen(listener.address().port()).unwrap_err(), &["cannot listen"]);
    open.clone().serve(listener, &mut bus).unwrap();
    assert_says(open.serve(Pipes::default(), &mut bus).unwrap_err(), &["needs a token"]);
    assert_says(
        endpoint().control_token(TOKEN).serve(Pipes::default(), &mut bus).unwrap_err(),
        &["choose another"],
    );
    assert_says(
        endpoint().serve(Pipes::default(), &mut game().start(0).unwrap()).unwrap_err(),
        &["register_server"],
    );
    assert_says(endpoint().join(Pipes::default().connect(), &mut bus).unwrap_err(), &["register_client"]);
}

#[test]
fn a_restored_state_loses_its_old_peers_and_reuses_no_id() {
    let mut before = World::new(endpoint());
    before.join();
    before.order([Order::Show]);
    let (mut bus, mut client, pipes) =
        (game().start_with(&true, 0).unwrap(), game().start(0).unwrap(), Pipes::default());
    bus.restore(&before.bus.snapshot().unwrap()).unwrap();
    client.restore(&before.client(0).snapshot().unwrap()).unwrap();
    let mut world =
        World { server: endpoint().serve(pipes.clone(), &mut bus).unwrap(), bus, pipes, clients: Vec::new() };
    world.join_with(endpoint(), world.pipes.connect(), client);
    world.order([Order::Nudge]);
    assert_says(journal(&world.bus), &["2 agent-2 Left", "earlier run", "3 agent-3 Nudge"]);
    assert_eq!(world.client(0).find("ball"), None);
}

#[test]
fn a_few_unreadable_values_spare_their_neighbours_and_many_do_not_get_reread() {
    #[derive(Serialize, Deserialize)]
    enum Odd {
        Dance,
        Nudge,
    }
    for (dances, nudges) in [(4, 2), (5, 1)] {
        let mut world = World::new(endpoint());
        stranger(&mut world, 1, "order", Odd::Nudge);
        (0..dances)
            .map(|_| Odd::Dance)
            .chain([Odd::Nudge])
            .for_each(|odd| world.client(0).input(odd).unwrap());
        world.run(4);
        assert_eq!(journal(&world.bus).matches("Nudge").count(), nudges);
        assert_eq!(journal(world.client(0)).matches("Refused").count(), dances + 2 - nudges);
    }
}

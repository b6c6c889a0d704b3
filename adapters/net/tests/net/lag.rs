//! Known delays and losses are found from the two recordings alone.

use std::collections::VecDeque;

use afteraction::{Recorder, Recording, State};
use afteraction_net::{Lag, LagReport, Request};

use crate::assert_says;
use crate::pipe::pair;
use crate::world::{Ball, Order, TICK, World, endpoint, game};

fn positions(state: &State) -> Vec<(String, [f32; 3])> {
    state.actors::<Ball>().map(|(_, ball)| ("ball".to_owned(), [ball.0 as f32, 0.0, 0.0])).collect()
}

fn row<'r>(report: &'r LagReport, name: &str) -> &'r afteraction_net::Delays {
    report.delays.iter().find(|delays| delays.type_name == name).unwrap()
}

/// Both recordings begin after the joining, and have ten seconds of echoes on each side of an event.
fn chatting(file: &std::path::Path, event: impl FnOnce(&mut World)) -> [Recording; 2] {
    let (mut world, files) =
        (World::new(endpoint()), ["server", "client"].map(|side| file.with_extension(side)));
    (0..2).for_each(|_| world.join());
    world.run(5);
    Recorder::to_file(&files[0]).attach(&mut world.bus).unwrap();
    Recorder::to_file(&files[1]).attach(&mut world.clients[0].1).unwrap();
    let chat = |world: &mut World| (0..70).for_each(|_| world.order([Order::Echo("again".into())]));
    chat(&mut world);
    event(&mut world);
    chat(&mut world);
    drop(world);
    files.map(|file| Recording::open(file).unwrap())
}

#[test]
fn time_that_either_side_loses_in_a_stall_is_not_taken_for_delay() {
    let stalls: [fn(&mut World); 2] = [
        |world| {
            (0..400).for_each(|_| {
                world.clients.iter_mut().for_each(|(client, bus)| _ = client.advance(bus, TICK).unwrap())
            })
        },
        |world| (0..400).for_each(|_| _ = world.server.advance(&mut world.bus, TICK).unwrap()),
    ];
    for stall in stalls {
        let folder = tempfile::tempdir().unwrap();
        let [server, client] = chatting(&folder.path().join("stall"), stall);
        let report = Lag::new(&server, &client).run().unwrap();
        for row in &report.delays {
            assert_eq!(
                (row.arrived, row.lost, row.median_ms, row.max_ms),
                (140, 0, Some(10.0), Some(10.0)),
                "{report}"
            );
            assert!(row.untimed < 35, "{report}");
        }
    }
}

#[test]
fn delays_lost_messages_and_the_error_of_the_view_are_measured() {
    let (mut world, folder) = (World::new(endpoint()), tempfile::tempdir().unwrap());
    let files = ["server", "client"].map(|name| folder.path().join(name));
    Recorder::to_file(&files[0]).attach(&mut world.bus).unwrap();
    // Another client's shouts come before this one joins, and its clock is 100 ticks behind.
    world.join();
    world.order([Order::Shout("early".into())]);
    world.run(92);
    let ((client_end, near), far) = (pair(), world.pipes.connect());
    world.join_with(endpoint(), client_end, game().start(0).unwrap());
    Recorder::to_file(&files[1]).attach(&mut world.clients[1].1).unwrap();

    // Five ticks each way, but 15 down for what is sent in tick 100. From tick 190 nothing gets down.
    let mut flights = [VecDeque::new(), VecDeque::new()];
    for tick in 0..200 {
        world.client(1).input(if tick == 20 { Order::Show } else { Order::Echo(tick.to_string()) }).unwrap();
        world.run(1);
        flights[0].push_back((tick + 5, near.incoming.take()));
        flights[1]
            .extend((tick < 190).then(|| (tick + if tick == 100 { 14 } else { 4 }, far.incoming.take())));
        for (flight, to) in flights.iter_mut().zip([&far.outgoing, &near.outgoing]) {
            to.borrow_mut().extend(
                std::iter::from_fn(|| flight.pop_front_if(|(due, _)| *due <= tick + 1))
                    .flat_map(|(_, bytes)| bytes),
            );
        }
    }
    drop(world);
    let [server, client] = files.map(|file| Recording::open(file).unwrap());
    let report = Lag::new(&server, &client).views(&game(), positions).run().unwrap();
    let (down, up) = (row(&report, "text"), row(&report, "order"));
    assert_eq!((report.client, report.clock_offset_ms), (3, Some(-2010.0)), "{report}");
    assert_eq!(
        (down.median_ms, down.max_ms, up.median_ms),
        (Some(90.0), Some(290.0), Some(90.0)),
        "{report}"
    );
    assert_eq!((down.lost, up.lost, up.arrived), (6, 0, 195), "the rest were still on their way: {report}");
    assert_eq!(
        (report.lost[0].tick, report.delays.iter().filter(|it| it.type_name == "shout").count()),
        (290, 0)
    );
    // The client's ball stays at 0, while the server's counts its ticks.
    assert!((299.0..=300.0).contains(&report.views[0].max), "{report}");
    assert_says(Lag::new(&client, &server).run().unwrap_err(), &["server's recording first"]);
    let other = chatting(&folder.path().join("other"), |_| {});
    assert_says(Lag::new(&other[0], &client).run().unwrap_err(), &["not in that server's recording"]);
}

#[test]
fn reviews_and_what_the_server_did_not_record_are_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let (mut world, file) = (World::new(endpoint().recordings(folder.path())), folder.path().join("client"));
    world.join();
    Recorder::to_file(&file).attach(&mut world.clients[0].1).unwrap();
    let drill = |name: &str| {
        [Request::Start(name.into()), Request::Stop, Request::Review(name.into()), Request::EndReview]
    };
    for request in [drill("first"), drill("second")].concat() {
        world.server.request(&mut world.bus, &request).unwrap();
        world.run(2);
        (0..5).for_each(|_| world.order([Order::Echo("again".into())]));
    }
    drop(world);
    for name in ["first.aarec", "second.aarec"] {
        let report =
            Lag::new(&Recording::open(folder.path().join(name)).unwrap(), &Recording::open(&file).unwrap())
                .run()
                .unwrap();
        let rows: Vec<_> = report.delays.iter().map(|row| (row.arrived, row.lost, row.max_ms)).collect();
        assert_eq!(rows, [(5, 0, Some(10.0)); 2], "{report}");
    }
}

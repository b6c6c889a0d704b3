//! Remote control of the recorder, and after-action review.

use afteraction::{Recorder, Recording, Replay};
use afteraction_net::{Controller, Jump, Request, Review, ServerStatus, Tcp};

use crate::assert_says;
use crate::world::{Ball, Order, TICK, TOKEN, World, endpoint, game, journal};

impl World {
    fn ask(&mut self, request: Request) -> ServerStatus {
        let status = self.server.request(&mut self.bus, &request).unwrap();
        self.run(3);
        status
    }

    #[track_caller]
    fn refuses(&mut self, request: Request, reason: &str) {
        assert_says(self.server.request(&mut self.bus, &request).unwrap_err(), &[reason]);
    }
}

#[test]
fn a_controller_with_its_own_token_runs_the_recorder_over_tcp() {
    let (folder, listener, mut bus) =
        (tempfile::tempdir().unwrap(), Tcp::listen(0).unwrap(), game().start_with(&true, 0).unwrap());
    let address = listener.address();
    let mut server =
        endpoint().control_token("boss").recordings(folder.path()).serve(listener, &mut bus).unwrap();
    let instructor = std::thread::spawn(move || {
        assert_says(Controller::new(Tcp::connect(address).unwrap(), TOKEN).unwrap_err(), &["token is wrong"]);
        let mut controller = Controller::new(Tcp::connect(address).unwrap(), "boss").unwrap();
        assert_says(controller.request(&Request::Stop).unwrap_err(), &["nothing is being recorded"]);
        let requests = [
            Request::Start("drill".into()),
            Request::Tag("go".into()),
            Request::Keyframe,
            Request::Stop,
            Request::List,
        ];
        requests.map(|request| controller.request(&request).unwrap())
    });
    while !instructor.is_finished() {
        server.advance(&mut bus, TICK).unwrap();
        std::thread::sleep(TICK / 10);
    }
    let [started, tagged, saved, stopped, listed] = instructor.join().unwrap();
    let recording = Recording::open(folder.path().join("drill.aarec")).unwrap();
    assert_eq!((recording.tags()[0].tick, &*recording.tags()[0].name), (tagged.tick, "go"));
    assert_eq!(recording.keyframes().collect::<Vec<_>>(), [started.tick, saved.tick, stopped.tick]);
    assert_eq!(
        (saved.recording.as_deref(), stopped.recording, &*listed.recordings[0].name),
        (Some("drill"), None, "drill")
    );
    assert!(Replay::new(&game(), &recording).verify().unwrap().passed());
}

#[test]
fn no_request_reaches_outside_the_folder_or_replaces_a_file() {
    let outer = tempfile::tempdir().unwrap();
    let (folder, secret) = (outer.path().join("recordings"), outer.path().join("secret.aarec"));
    let mut world = World::new(endpoint().recordings(&folder));
    Recorder::to_file(&secret).attach(&mut world.bus).unwrap().finish(&world.bus).unwrap();
    let absolute = secret.to_str().unwrap();
    for name in [
        "../secret",
        "../secret.aarec",
        absolute,
        "..",
        "",
        ".",
        "a/b",
        "..\\secret",
        "C:x",
        "NUL",
        "com1",
        "a\0",
    ] {
        world.refuses(Request::Start(name.into()), "no name for a recording");
        world.refuses(Request::Review(name.into()), "no name for a recording");
    }
    world.ask(Request::Start("første".into()));
    world.refuses(Request::Start("second".into()), "stop that first");
    world.refuses(Request::Review("første".into()), "still being recorded");
    world.ask(Request::Stop);
    world.refuses(Request::Start("første.aarec".into()), "choose another name");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, folder.join("link.aarec")).unwrap();
        std::os::unix::fs::symlink(&secret, folder.join("other.aarec.tail")).unwrap();
        world.refuses(Request::Review("link".into()), "no recording named");
        world.refuses(Request::Start("other".into()), "choose another name");
    }
    assert_eq!(world.ask(Request::List).recordings.len(), 1);
    assert_eq!(outer.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_review_of_everything_shows_everyone_the_recording_and_then_gives_back_the_live_game() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = World::new(endpoint().recordings(folder.path()).review_everything());
    world.join();
    world.ask(Request::Start("drill".into()));
    world.order([Order::Show]);
    let tag = world.ask(Request::Tag("before".into())).tick;
    world.order([Order::Shout("public".into()), Order::Echo("private".into())]);
    let keyframe = world.ask(Request::Keyframe).tick;
    world.run(100);
    let end = world.ask(Request::Stop).tick;

    // The server's ball counts ticks, so it tells which one a client is being shown.
    let sees =
        |world: &World, client: usize| world.client(client).actors::<Ball>().next().map(|(_, ball)| ball.0);
    let live = world.ask(Request::Review("drill".into())).tick;
    assert_eq!(sees(&world, 0), None);
    world.join();
    for (jump, tick) in [
        (Jump::NextTag, tag),
        (Jump::NextKeyframe, keyframe),
        (Jump::To("1s".into()), 50),
        (Jump::PreviousKeyframe, keyframe),
        (Jump::PreviousTag, tag),
    ] {
        world.ask(Request::Jump(jump));
        assert_eq!([sees(&world, 0), sees(&world, 1)], [Some(tick); 2]);
    }
    world.refuses(Request::Jump(Jump::PreviousTag), "none in that direction");
    world.refuses(Request::Speed(f64::NAN), "choose");
    world.ask(Request::Speed(4.0));
    world.ask(Request::Play);
    world.ask(Request::Pause);
    assert_eq!(sees(&world, 1), Some(tag + 3 * 4));
    assert!(
        journal(world.client(1)).ends_with("Shout(\"public\")")
            && !journal(world.client(1)).contains("private")
    );

    world.order([Order::Destroy]);
    assert_says(journal(world.client(0)), &["showing a review"]);
    world.ask(Request::Play);
    world.run(40);
    let shown = world.client(1).get::<Option<Review>>().clone().unwrap();
    assert_eq!((shown.tick, shown.is_paused, world.bus.tick()), (end, true, live));

    world.ask(Request::EndReview);
    assert_eq!([sees(&world, 0), sees(&world, 1)], [Some(live), None]);
    assert_eq!(
        (world.bus.tick(), &world.client(0).get::<Option<Review>>().as_ref().unwrap().recording),
        (live + 3, &None)
    );
    world.refuses(Request::Play, "no review");
}

#[test]
fn coming_and_going_during_a_review_holds_no_seat() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = World::new(endpoint().recordings(folder.path()).max_peers(1));
    for request in [Request::Start("drill".into()), Request::Stop, Request::Review("drill".into())] {
        world.ask(request);
    }
    for _ in 0..3 {
        world.join();
        world.run(2);
        assert!(world.clients.pop().unwrap().0.peer().is_some());
        world.run(1);
    }
    world.ask(Request::EndReview);
    assert_says(journal(&world.bus), &["2 agent-2 Left", "4 agent-4 Left"]);
}

#[test]
fn by_default_a_review_shows_each_client_only_what_it_was_shown() {
    let folder = tempfile::tempdir().unwrap();
    let sees = |world: &World| {
        let balls = world.clients.iter().map(|(_, bus)| bus.actors::<Ball>().count());
        balls.collect::<Vec<_>>()
    };
    let mut world = World::new(endpoint().recordings(folder.path()));
    (0..2).for_each(|_| world.join());
    world.ask(Request::Start("drill".into()));
    world.order([Order::Show]);
    world.ask(Request::Tag("shown".into()));
    world.order([Order::Shout("to those present".into()), Order::Hide]);
    world.ask(Request::Stop);
    world.join();
    world.ask(Request::Review("drill".into()));
    world.ask(Request::Jump(Jump::NextTag));
    assert_eq!(sees(&world), [1, 0, 0]);
    world.ask(Request::Play);
    world.run(20);
    assert_eq!(sees(&world), [0, 0, 0]);
    assert_eq!(
        [0, 1, 2].map(|client| journal(world.client(client)).matches("those present").count()),
        [3, 2, 0]
    );

    // Another run of the server gives the same ids to other people.
    let mut world = World::new(endpoint().recordings(folder.path()));
    world.join();
    world.ask(Request::Review("drill".into()));
    world.ask(Request::Jump(Jump::NextTag));
    assert_eq!(sees(&world), [0]);
}

#[test]
fn remote_control_records_beside_the_games_own_recorder() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = World::new(endpoint().recordings(folder.path()));
    let own = Recorder::to_writer(std::io::sink()).attach(&mut world.bus).unwrap();
    world.ask(Request::Start("drill".into()));
    world.bus.input(afteraction::Control::Stop).unwrap();
    world.run(2);
    assert_eq!((world.ask(Request::Status).recorded_ticks, own.status().ticks), (5, 3));
}

//! A standby goes on with the server's clients, and nothing is lost or done twice.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use afteraction::{Bus, Game, Recording, Replay, Rng, Tick};
use afteraction_net::{
    Client, Endpoint, Left, NetCtx, NetError, Protocol, Refused, Request, Server, Tcp, splice,
};
use serde::{Deserialize, Serialize};

use crate::relay::{Faults, Relay};
use crate::world::TICK;
use crate::{assert_says, wait_until};

/// No test waits for it, so a busy machine causes no failover.
const LONG: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Count(u32);
#[derive(Serialize, Deserialize)]
struct Counted(u32);

/// Every number that has come, from each peer. A `HashMap`, since its order differs between two servers.
type Tally = std::collections::HashMap<u32, Vec<u32>>;

#[derive(Default, Serialize, Deserialize)]
struct Answers {
    counted: Vec<u32>,
    refusals: usize,
    has_left: bool,
}

fn protocol() -> Protocol {
    Protocol::new("tally", 1).to_server::<Count>("count").to_clients::<Counted>("counted")
}

/// With a fault, a server's state goes astray in the tick of that number.
fn game(fault: Option<u64>) -> Game {
    Game::new("tally", "1", move |&is_server: &bool, game| {
        game.tick_rate(50);
        if !is_server {
            protocol().register_client(game);
            game.component("answers", Answers::default())
                .on(|answers, Counted(number), _| answers.counted.push(*number))
                .on(|answers, _: &Refused, _| answers.refusals += 1)
                .on(|answers, _: &Left, _| answers.has_left = true);
            return;
        }
        protocol().register_server(game);
        game.component("tally", Tally::default()).on(|tally, &Count(number), ctx| {
            let peer = ctx.peer().unwrap();
            tally.entry(peer).or_default().push(number);
            ctx.send_to(peer, Counted(number));
            if number % 3 == 0 {
                ctx.reject("fizz");
            }
        });
        game.component("chance", 0_u64).on(move |chance, _: &Tick, ctx| {
            let outside = ctx.external("clock", || std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos());
            *chance ^= ctx.rng().next_u64()
                ^ u64::from(outside)
                ^ u64::from(fault.is_some_and(|it| it <= ctx.tick()));
        });
    })
}

fn endpoint(folder: &Path) -> Endpoint {
    Endpoint::new(&protocol())
        .witness(folder.join("witness"))
        .recordings(folder)
        .timeout(LONG)
        .failover_after(LONG)
}

#[track_caller]
fn advance_until_error(standby: &mut Server, bus: &mut Bus) -> NetError {
    let mut outcome = Ok(0);
    wait_until(|| {
        outcome = standby.advance(bus, TICK);
        outcome.is_err()
    });
    outcome.unwrap_err()
}

/// The first server, which has a thread since a standby waits for its state.
struct First {
    address: SocketAddr,
    /// It runs its loop while the latest is true.
    is_running: Sender<(bool, Sender<()>)>,
    thread: JoinHandle<Result<(), NetError>>,
}

impl First {
    fn start(endpoint: Endpoint) -> Self {
        let listener = Tcp::listen(0).unwrap();
        let address = listener.address();
        let (is_running, orders) = channel::<(bool, Sender<()>)>();
        let thread = std::thread::spawn(move || {
            let mut bus = game(None).start_with(&true, 7)?;
            let mut server = endpoint.serve(listener, &mut bus)?;
            server.request(&mut bus, &Request::Start("first".into()))?;
            let mut is_running = true;
            loop {
                match orders.recv_timeout(Duration::from_millis(5)) {
                    Ok((wanted, _done)) => is_running = wanted,
                    Err(std::sync::mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
                    Err(_) if is_running => _ = server.advance(&mut bus, TICK / 2)?,
                    Err(_) => {}
                }
            }
        });
        let first = Self { address, is_running, thread };
        first.set_running(true);
        first
    }

    fn set_running(&self, is_running: bool) {
        let (done, wait) = channel();
        let _ = self.is_running.send((is_running, done));
        let _ = wait.recv();
    }

    fn wakes_up_replaced(self) {
        self.set_running(true);
        wait_until(|| self.thread.is_finished());
        assert!(matches!(self.thread.join().unwrap(), Err(NetError::Replaced(_))));
    }

    fn stop(self) {
        drop(self.is_running);
        self.thread.join().unwrap().unwrap();
    }
}

/// Clients that count, and a standby once there is one.
#[derive(Default)]
struct Others {
    clients: Vec<(Client, Bus, u32)>,
    standby: Option<(Server, Bus)>,
}

impl Others {
    fn join(&mut self, address: SocketAddr) {
        let mut bus = game(None).start(0).unwrap();
        let client =
            Endpoint::new(&protocol()).timeout(LONG).join(Tcp::connect(address).unwrap(), &mut bus).unwrap();
        self.clients.push((client, bus, 0));
        self.run_until(true, |it| it.clients.iter().all(|(client, ..)| client.peer().is_some()));
    }

    fn stand_by(&mut self, folder: &Path, address: SocketAddr) {
        let standby =
            endpoint(folder).stand_by(Tcp::connect(address).unwrap(), Tcp::listen(0).unwrap(), &game(None));
        let (server, bus) = self.standby.insert(standby.unwrap());
        server.request(bus, &Request::Start("second".into())).unwrap();
        self.run_until(true, |it| it.standby.as_ref().unwrap().0.has_standby());
    }

    fn run_until(&mut self, counts: bool, mut is_done: impl FnMut(&Self) -> bool) {
        wait_until(|| {
            self.standby.iter_mut().for_each(|(server, bus)| _ = server.advance(bus, TICK / 2).unwrap());
            for (client, bus, sent) in &mut self.clients {
                // Enough to have some on their way at any moment, without swamping a busy machine.
                if counts && (*sent as usize) < bus.get::<Answers>().counted.len() + 8 {
                    bus.input(Count(*sent)).unwrap();
                    *sent += 1;
                }
                client.advance(bus, TICK).unwrap();
            }
            is_done(self)
        });
    }

    fn answered(&self) -> impl Iterator<Item = usize> {
        self.clients.iter().map(|(_, bus, _)| bus.get::<Answers>().counted.len())
    }

    fn count_on(&mut self, more: usize) {
        let goals: Vec<_> = self.clients.iter().map(|(.., sent)| *sent as usize + more).collect();
        self.run_until(true, |it| it.answered().zip(&goals).all(|(answered, goal)| answered >= *goal));
    }

    #[track_caller]
    fn assert_all_came_once(&mut self) {
        let is_answered = |(_, bus, sent): &(Client, Bus, u32)| {
            let answers = bus.get::<Answers>();
            answers.has_left
                || (answers.counted.last() == Some(&(sent - 1))
                    && answers.refusals >= sent.div_ceil(3) as usize)
        };
        self.run_until(false, |it| it.clients.iter().all(is_answered));
        for (client, bus, sent) in &self.clients {
            let (all, answers) = (Vec::from_iter(0..*sent), bus.get::<Answers>());
            assert_eq!(
                (client.ending(), &answers.counted, answers.refusals),
                (None, &all, sent.div_ceil(3) as usize)
            );
            if let Some((_, server)) = &self.standby {
                assert_eq!(server.get::<Tally>()[&client.peer().unwrap()], all);
            }
        }
    }
}

#[test]
fn a_server_that_is_cut_off_at_any_moment_loses_and_repeats_nothing_and_cannot_come_back() {
    for seed in 0..12 {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::new(seed, "failure"));
        let first = First::start(endpoint(folder.path()));
        let mut slow_way = || {
            Relay::to(
                first.address,
                Faults { delay: Duration::from_millis(random.below(25)), ..Faults::default() },
            )
        };
        let ways = [slow_way(), slow_way(), slow_way()];
        let mut others = Others::default();
        others.join(ways[0].address);
        others.count_on(5);
        others.stand_by(folder.path(), ways[1].address);
        others.join(ways[2].address);
        others.count_on(1 + random.below(20) as usize);

        first.set_running(false);
        drop(ways);
        others.count_on(10);
        first.wakes_up_replaced();
        others.assert_all_came_once();
        assert!(others.clients.iter().all(|(client, ..)| client.failovers() == 1), "seed {seed}");

        let before = Recording::open(folder.path().join("first.aarec")).unwrap();
        others.run_until(false, |it| it.standby.as_ref().unwrap().1.tick() > before.end());
        drop(others);
        let after = Recording::open(folder.path().join("second.aarec")).unwrap();
        let whole = splice(&before, &after, folder.path().join("whole.aarec"), false).unwrap();
        assert_eq!((whole.start(), whole.end()), (0, after.end()));
        let verdict = Replay::new(&game(None), &whole).verify().unwrap();
        assert!(verdict.passed(), "seed {seed}: {verdict:?}");
        assert_says(
            splice(&after, &before, folder.path().join("other.aarec"), false).unwrap_err(),
            &["in their order"],
        );
    }
}

#[test]
fn a_server_that_is_only_paused_is_replaced_too() {
    let folder = tempfile::tempdir().unwrap();
    let first = First::start(endpoint(folder.path()).failover_after(Duration::from_secs(3)));
    let mut others = Others::default();
    others.join(first.address);
    others.stand_by(folder.path(), first.address);
    others.count_on(5);
    first.set_running(false);
    others.count_on(5);
    first.wakes_up_replaced();
    others.assert_all_came_once();

    let mut bus = game(None).start_with(&true, 0).unwrap();
    let mut restart = || endpoint(folder.path()).serve(Tcp::listen(0).unwrap(), &mut bus);
    assert_says(restart().unwrap_err(), &["start this one as a standby"]);
    drop(others);
    restart().unwrap();
}

#[test]
fn a_standby_that_is_many_ticks_away_catches_up_and_takes_over() {
    let folder = tempfile::tempdir().unwrap();
    let first = First::start(endpoint(folder.path()));
    let way = Relay::to(first.address, Faults { delay: Duration::from_millis(200), ..Faults::default() });
    let mut others = Others::default();
    others.stand_by(folder.path(), way.address);
    first.set_running(false);
    drop(way);
    others.run_until(false, |it| !it.standby.as_ref().unwrap().0.is_standby());
    first.wakes_up_replaced();
}

#[test]
fn a_standby_that_is_too_far_away_to_be_waited_for_is_told_so() {
    let folder = tempfile::tempdir().unwrap();
    let hasty = endpoint(folder.path()).failover_after(Duration::from_millis(400));
    let first = First::start(hasty.timeout(Duration::from_secs(4)));
    let way = Relay::to(first.address, Faults { delay: Duration::from_millis(300), ..Faults::default() });
    let (connection, listener) = (Tcp::connect(way.address).unwrap(), Tcp::listen(0).unwrap());
    let (mut standby, mut bus) = endpoint(folder.path()).stand_by(connection, listener, &game(None)).unwrap();
    let error = advance_until_error(&mut standby, &mut bus);
    assert_says(error, &["answers take", "failover_after"]);
    first.stop();
}

#[test]
fn a_server_goes_on_without_a_standby_that_stalls_which_then_cannot_take_over() {
    let folder = tempfile::tempdir().unwrap();
    let first = First::start(endpoint(folder.path()).failover_after(Duration::from_secs(3)));
    let mut others = Others::default();
    others.join(first.address);
    others.count_on(1);
    others.stand_by(folder.path(), first.address);
    let (mut stalled, mut bus) = others.standby.take().unwrap();
    // More than can be on their way, so the server runs ticks that the standby never gets.
    others.count_on(20);
    others.assert_all_came_once();
    first.stop();
    let error = advance_until_error(&mut stalled, &mut bus);
    assert!(matches!(error, NetError::Replaced(_)) && stalled.is_standby(), "{error:?}");
    drop(bus);
    let [whole, part] =
        ["first.aarec", "second.aarec"].map(|name| Recording::open(folder.path().join(name)).unwrap());
    assert_says(
        splice(&whole, &part, folder.path().join("short.aarec"), false).unwrap_err(),
        &["did not take over"],
    );
}

#[test]
fn a_standby_that_strays_or_has_another_witness_is_told_so_and_a_second_one_is_refused() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (first, stranger) = (First::start(endpoint(folder.path())), First::start(endpoint(elsewhere.path())));
    let stand_by = |folder: &Path, game: Game| {
        endpoint(folder).stand_by(Tcp::connect(first.address).unwrap(), Tcp::listen(0).unwrap(), &game)
    };
    assert_says(stand_by(elsewhere.path(), game(None)).unwrap_err(), &["another witness"]);
    stranger.stop();
    assert_says(stand_by(elsewhere.path(), game(None)).unwrap_err(), &["no server is using"]);

    let (mut standby, mut bus) = stand_by(folder.path(), game(Some(0))).unwrap();
    assert_says(stand_by(folder.path(), game(None)).unwrap_err(), &["has a standby already"]);
    let error = advance_until_error(&mut standby, &mut bus);
    assert_says(error, &["differs", "diff"]);
    first.stop();
    assert!(standby.advance(&mut bus, TICK).is_err() && standby.is_standby());
}

#[test]
fn an_emptied_witness_lets_no_replaced_server_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let first = First::start(endpoint(folder.path()));
    let way = Relay::to(first.address, Faults::default());
    let mut others = Others::default();
    others.stand_by(folder.path(), way.address);
    first.set_running(false);
    drop(way);
    others.run_until(false, |it| !it.standby.as_ref().unwrap().0.is_standby());
    folder
        .path()
        .join("witness")
        .read_dir()
        .unwrap()
        .for_each(|file| std::fs::remove_file(file.unwrap().path()).unwrap());
    first.set_running(true);
    wait_until(|| first.thread.is_finished());
    assert_says(first.thread.join().unwrap().unwrap_err(), &["removed or replaced"]);
}

//! Lockstep peers stay equal, and a desync is named by tick, part and field.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use afteraction::{Bus, Diff, Game, Recording, Replay, Tick};
use afteraction_net::{Desync, Endpoint, Lockstep, NetCtx, NetError, Protocol, Tcp};
use serde::{Deserialize, Serialize};

use crate::pipe::Pipes;
use crate::{assert_says, wait_until};

const TICK: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
struct Push(i64);

#[derive(Default, Serialize, Deserialize)]
struct Cart {
    speed: i64,
    fuel: i64,
    pushers: Vec<u32>,
}

/// With a fault, the tick of that number burns one more.
fn game(fault: Option<u64>) -> Game {
    Game::new("cart", "1", move |_: &(), game| {
        game.tick_rate(50).input::<Push>("push");
        game.component("cart", Cart::default())
            .on(|cart, Push(force), ctx| {
                cart.speed = cart.speed * 3 % 1001 + force;
                cart.pushers.truncate(9);
                cart.pushers.extend(ctx.peer());
            })
            .on(move |cart, _: &Tick, ctx| cart.fuel -= cart.speed + i64::from(fault == Some(ctx.tick())));
    })
}

fn endpoint() -> Endpoint {
    Endpoint::new(&Protocol::new("cart", 1).to_server::<Push>("push")).token("go")
}

struct Table {
    peers: Vec<(Lockstep, Bus)>,
    folder: tempfile::TempDir,
}

impl Table {
    /// The first is the host.
    fn new(buses: impl IntoIterator<Item = Bus>) -> Self {
        let (buses, pipes, folder) = (Vec::from_iter(buses), Pipes::default(), tempfile::tempdir().unwrap());
        let guests = buses.len() - 1;
        let seat = |(index, mut bus): (usize, Bus)| {
            let dump = folder.path().join(format!("{index}.aarec"));
            let peer = match index {
                0 => endpoint().host_lockstep(pipes.clone(), guests, &mut bus, dump),
                _ => endpoint().join_lockstep(pipes.connect(), &mut bus, dump),
            };
            (peer.unwrap(), bus)
        };
        Self { peers: buses.into_iter().enumerate().map(seat).collect(), folder }
    }

    /// Peer N runs only every Nth frame, so they drift apart and catch up.
    fn run(&mut self, frames: usize) {
        for frame in 0..frames {
            for (index, (peer, bus)) in
                self.peers.iter_mut().enumerate().filter(|(index, _)| frame % (1 + 9 * index) == 0)
            {
                peer.input(bus, Push((frame + index) as i64)).unwrap();
                peer.advance(bus, TICK).unwrap();
            }
        }
    }
}

#[test]
fn a_desync_planted_in_any_peer_is_named_by_tick_and_field() {
    for (faulty, tick) in [(1, 1234), (2, 599), (0, 0)] {
        let mut table =
            Table::new((0..3).map(|index| game((index == faulty).then_some(tick)).start(5).unwrap()));
        table.run(tick as usize + 150);
        let dumps =
            Vec::from_iter(table.peers.iter().map(|(peer, _)| peer.desync().unwrap()).map(|desync| {
                assert_eq!(desync.tick, tick + 1);
                Recording::open(&desync.dump).unwrap()
            }));
        let diff = |a: usize, b: usize| Diff::new(&dumps[a % 3], &dumps[b % 3]).run().unwrap();
        let first = diff(faulty, faulty + 1).first.unwrap();
        assert_eq!((first.tick, &*first.type_name, &*first.fields[0].field), (tick + 1, "cart", "fuel"));
        assert!(diff(faulty + 1, faulty + 2).is_same());
        let verifies = |peer: usize| Replay::new(&game(None), &dumps[peer % 3]).verify().unwrap().passed();
        assert!(!verifies(faulty) && verifies(faulty + 1));
        assert_eq!(table.folder.path().read_dir().unwrap().count(), 3);
    }
}

#[test]
fn sound_peers_agree_and_the_host_waits_for_the_slowest() {
    let mut table = Table::new((0..3).map(|_| game(None).start(5).unwrap()));
    table.run(400);
    let (host, guests) = table.peers.split_first_mut().unwrap();
    (0..500).for_each(|_| _ = host.0.advance(&mut host.1, TICK).unwrap());
    assert!((450..=520).contains(&host.1.tick()), "{}", host.1.tick());
    for (guest, bus) in guests {
        (0..5).for_each(|_| _ = guest.advance(bus, TICK).unwrap());
        assert_eq!((bus.hash().unwrap(), guest.desync()), (host.1.hash().unwrap(), None));
    }
    let pushers = &host.1.get::<Cart>().pushers;
    assert!([1, 2, 3].iter().all(|peer| pushers.contains(peer)), "{pushers:?}");
    assert_says(host.0.input(&host.1, 7_u8).unwrap_err(), &["u8", "to_server"]);
    assert_eq!(table.folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_guest_with_another_seed_is_turned_away_before_the_game_begins() {
    let (listener, folder) = (Tcp::listen(0).unwrap(), tempfile::tempdir().unwrap());
    let ([mut host_bus, mut guest_bus], dump) =
        ([1, 2].map(|seed| game(None).start(seed).unwrap()), folder.path().join("dump"));
    let mut guest =
        endpoint().join_lockstep(Tcp::connect(listener.address()).unwrap(), &mut guest_bus, &dump).unwrap();
    let mut host = endpoint().host_lockstep(listener, 1, &mut host_bus, &dump).unwrap();
    let refusal = (0..500).find_map(|_| {
        std::thread::sleep(TICK / 2);
        assert_eq!(host.advance(&mut host_bus, TICK).unwrap(), 0);
        guest.advance(&mut guest_bus, TICK).err()
    });
    assert_says(refusal.unwrap(), &["same setup and seed"]);
}

#[test]
fn a_guest_that_floods_is_refused_and_one_that_holds_up_the_game_is_dropped() {
    let (pipes, folder) = (Pipes::default(), tempfile::tempdir().unwrap());
    let ([mut host_bus, mut guest_bus], dump) =
        ([1, 1].map(|seed| game(None).start(seed).unwrap()), folder.path().join("dump"));
    let (pipe, patience) = (pipes.connect(), Duration::from_millis(500));
    let from_host = pipe.incoming.clone();
    let mut guest = endpoint().join_lockstep(pipe, &mut guest_bus, &dump).unwrap();
    let mut host = endpoint().timeout(patience).host_lockstep(pipes, 1, &mut host_bus, &dump).unwrap();
    for _ in 0..100 {
        (0..500).for_each(|_| guest.input(&guest_bus, Push(0)).unwrap());
        guest.advance(&mut guest_bus, TICK).unwrap();
        host.advance(&mut host_bus, Duration::ZERO).unwrap();
    }
    let count = std::rc::Rc::new(std::cell::Cell::new(0));
    let counter = count.clone();
    host_bus.observe(move |tick: &mut afteraction::Observed<'_>| {
        counter.update(|sum| sum + tick.messages_of::<Push>().count())
    });
    // The guest stays alive, but no turn reaches it.
    for _ in 0..100 {
        host.advance(&mut host_bus, 10 * TICK).unwrap();
        from_host.take();
        guest.advance(&mut guest_bus, TICK).unwrap();
        std::thread::sleep(TICK / 2);
    }
    assert_eq!(count.get(), 32_500);
    assert!(host_bus.tick() > 120);
}

/// It has a thread, since it waits for the host. It plays until it has pushed the cart, or until its fault shows.
fn join_late(
    address: SocketAddr,
    fault: Option<u64>,
    dump: PathBuf,
    has_joined: Sender<()>,
) -> JoinHandle<Result<Option<Desync>, NetError>> {
    std::thread::spawn(move || {
        let (mut guest, mut bus) =
            endpoint().join_lockstep_late(Tcp::connect(address)?, &game(fault), dump)?;
        drop(has_joined);
        assert!(bus.tick() >= 400 && bus.seed() == 5);
        wait_until(|| {
            guest.input(&bus, Push(3)).unwrap();
            guest.advance(&mut bus, TICK).unwrap();
            guest.desync().is_some()
                || (fault.is_none() && bus.get::<Cart>().pushers.contains(&guest.peer().unwrap()))
        });
        guest.advance(&mut bus, TICK)?;
        Ok(guest.desync().cloned())
    })
}

#[test]
fn a_late_guest_plays_on_from_the_hosts_state_and_its_desync_is_named_like_any_other() {
    for late_guests in [0, 2] {
        let (listener, folder) = (Tcp::listen(0).unwrap(), tempfile::tempdir().unwrap());
        let address = listener.address();
        let mut bus = game(None).start(5).unwrap();
        let mut host = endpoint()
            .late_guests(late_guests)
            .host_lockstep(listener, 0, &mut bus, folder.path().join("host"))
            .unwrap();
        (0..400).for_each(|_| _ = host.advance(&mut bus, TICK).unwrap());
        let mut host_until_done = |fault, name| {
            let (has_joined, joining) = channel();
            let guest = join_late(address, fault, folder.path().join(name), has_joined);
            wait_until(|| {
                host.advance(&mut bus, Duration::ZERO).is_ok()
                    && joining.try_recv() != Err(TryRecvError::Empty)
            });
            wait_until(|| host.advance(&mut bus, TICK).is_ok() && guest.is_finished());
            (guest.join().unwrap(), bus.tick())
        };
        let (sound, now) = host_until_done(None, "sound");
        if late_guests == 0 {
            assert_says(sound.unwrap_err(), &["has begun"]);
            continue;
        }
        assert_eq!(sound.unwrap(), None);
        let fault = now + 200;
        let desync = host_until_done(Some(fault), "faulty").0.unwrap().unwrap();
        wait_until(|| host.advance(&mut bus, TICK).is_ok() && host.desync().is_some());
        let [ours, theirs] = [host.desync().unwrap(), &desync].map(|it| Recording::open(&it.dump).unwrap());
        let first = Diff::new(&ours, &theirs).run().unwrap().first.unwrap();
        assert_eq!((first.tick, &*first.fields[0].field), (fault + 1, "fuel"));
    }
}

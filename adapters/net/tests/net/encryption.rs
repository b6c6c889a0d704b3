//! TLS keeps tokens off the wire, and guesses at them are slow. All of it runs on loopback.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use afteraction::Bus;
use afteraction_net::{Client, Connection, Identity, Server, Tcp};

use crate::assert_says;
use crate::world::{Order, TICK, TOKEN, World, endpoint, game, journal};

const PATIENCE: Duration = Duration::from_secs(30);

/// Passes one connection on to a server, and keeps what the client sends.
struct Wiretap {
    listener: TcpListener,
    server: SocketAddr,
    ends: Option<[TcpStream; 2]>,
    overheard: Vec<u8>,
}

impl Wiretap {
    fn new(server: SocketAddr) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        Self { listener, server, ends: None, overheard: Vec::new() }
    }

    fn pass_on(&mut self) {
        let ends = self.ends.get_or_insert_with(|| {
            [self.listener.accept().unwrap().0, TcpStream::connect(self.server).unwrap()]
        });
        for from in [0, 1] {
            let mut bytes = Vec::new();
            ends[from].set_nonblocking(true).unwrap();
            let _ = ends[from].read_to_end(&mut bytes);
            ends[1 - from].set_nonblocking(false).unwrap();
            let _ = ends[1 - from].write_all(&bytes);
            self.overheard.extend(bytes.iter().filter(|_| from == 0));
        }
    }
}

fn serve(listener: Tcp) -> (Wiretap, Server, Bus) {
    let (tap, mut bus) = (Wiretap::new(listener.address()), game().start_with(&true, 0).unwrap());
    (tap, endpoint().serve(listener, &mut bus).unwrap(), bus)
}

/// Has a client ask for an echo, until that comes or the connection ends. Returns the client, and whether its token was overheard.
fn talk<C: Connection>(listener: Tcp, connect: impl FnOnce(SocketAddr) -> C) -> (Client, bool) {
    let (mut tap, mut server, mut server_bus) = serve(listener);
    let mut bus = game().start(0).unwrap();
    let mut client = endpoint().join(connect(tap.listener.local_addr().unwrap()), &mut bus).unwrap();
    bus.input(Order::Echo("hello".into())).unwrap();
    let started = Instant::now();
    while client.ending().is_none() && !journal(&bus).contains("Text(\"hello\")") {
        assert!(started.elapsed() < PATIENCE);
        client.advance(&mut bus, TICK).unwrap();
        tap.pass_on();
        server.advance(&mut server_bus, TICK).unwrap();
        std::thread::sleep(Duration::from_millis(1));
    }
    (client, tap.overheard.windows(TOKEN.len()).any(|bytes| bytes == TOKEN.as_bytes()))
}

fn with_tls(identity: &Identity) -> Tcp {
    Tcp::listen_as((Ipv4Addr::LOCALHOST, 0).into(), identity).unwrap()
}

#[test]
fn a_wiretap_reads_the_token_without_tls_and_not_with_it() {
    let (plain, is_overheard) = talk(Tcp::listen(0).unwrap(), |address| Tcp::connect(address).unwrap());
    assert_eq!((plain.ending(), is_overheard), (None, true));
    let identity = Identity::generate().unwrap();
    let (encrypted, is_overheard) =
        talk(with_tls(&identity), |address| Tcp::connect_pinned(address, identity.fingerprint()).unwrap());
    assert_eq!((encrypted.ending(), is_overheard), (None, false));
}

#[test]
fn a_mismatch_of_fingerprint_or_encryption_is_named() {
    let [identity, expected] = [(); 2].map(|()| Identity::generate().unwrap());
    let pinned = |address| Tcp::connect_pinned(address, expected.fingerprint()).unwrap();
    let shown = identity.fingerprint().to_string();
    for (listener, reason) in [(with_tls(&identity), &*shown), (Tcp::listen(0).unwrap(), "does not use TLS")]
    {
        let (client, is_overheard) = talk(listener, pinned);
        assert_says(client.ending().unwrap(), &[reason]);
        assert!(!is_overheard && client.peer().is_none());
    }
    let (client, _) = talk(with_tls(&identity), |address| Tcp::connect(address).unwrap());
    assert_says(client.ending().unwrap(), &["only TLS"]);
}

#[test]
fn a_kept_certificate_has_the_same_fingerprint_at_each_start() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/server.pem");
    let [first, second] = [(); 2].map(|()| Identity::kept_in(&file).unwrap().fingerprint());
    assert_eq!(first, second.to_string().to_uppercase().parse().unwrap());
    std::fs::write(&file, "broken").unwrap();
    assert_says(Identity::kept_in(&file).unwrap_err(), &["server.pem", "remove it"]);
}

#[test]
fn after_a_few_wrong_tokens_even_the_right_one_has_to_wait() {
    let mut world = World::new(endpoint());
    let started = Instant::now();
    for token in ["1", "2", "3", "4", "5", "6", TOKEN] {
        world.join_with(endpoint().token(token), world.pipes.connect(), game().start(0).unwrap());
    }
    while world.clients[6].0.peer().is_none() {
        assert!(started.elapsed() < PATIENCE);
        world.run(1);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(started.elapsed() >= Duration::from_millis(750));
}

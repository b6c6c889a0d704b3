//! A type that the other side cannot read shows on connecting, however deep the difference lies.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::num::NonZeroU8;

use afteraction::Game;
use afteraction::bus::Data;
use afteraction_net::{Endpoint, Protocol};
use serde::{Deserialize, Serialize};

use crate::assert_says;
use crate::pipe::Pipes;
use crate::world::TICK;

/// Why the client's connection has ended, with nothing sent on it.
fn meet(server: Protocol, client: Protocol) -> Option<String> {
    let (ours, theirs) = (server.clone(), client.clone());
    let mut server_bus =
        Game::new("server", "1", move |_: &(), game| ours.register_server(game)).start(0).unwrap();
    let mut client_bus =
        Game::new("client", "1", move |_: &(), game| theirs.register_client(game)).start(0).unwrap();
    let pipes = Pipes::default();
    let mut client = Endpoint::new(&client).token("t").join(pipes.connect(), &mut client_bus).unwrap();
    let mut server = Endpoint::new(&server).token("t").serve(pipes, &mut server_bus).unwrap();
    for _ in 0..3 {
        server.advance(&mut server_bus, TICK).unwrap();
        client.advance(&mut client_bus, TICK).unwrap();
    }
    assert_eq!(client.peer().is_some(), client.ending().is_none());
    client.ending().map(str::to_owned)
}

/// The outcome if one side sends `S` and the other reads `R`. It is the same in both directions.
fn verdict<S: Data, R: Data>(reader_version: u32) -> Option<String> {
    let (sender, reader) = (|| Protocol::new("deep", 1), || Protocol::new("deep", reader_version));
    let upward = meet(reader().to_server::<Deep<R>>("cargo"), sender().to_server::<Deep<S>>("cargo"));
    let downward = meet(sender().to_clients::<Deep<S>>("cargo"), reader().to_clients::<Deep<R>>("cargo"));
    assert_eq!(upward, downward);
    upward
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Shapeless {
    Number(u8),
    Text(String),
}

type Slot<T> = (u8, Option<Result<(), T>>);

/// `T` lies behind most of what serde has.
#[derive(Serialize, Deserialize)]
enum Deep<T> {
    Pair(Box<Deep<T>>, Box<Deep<T>>),
    Leaf,
    Loose(Shapeless),
    #[serde(alias = "Box")]
    Crate {
        #[serde(alias = "from")]
        sender: SocketAddr,
        count: NonZeroU8,
        label: Option<Shapeless>,
        slots: Vec<BTreeMap<String, Slot<T>>>,
    },
}

#[derive(Serialize, Deserialize)]
struct Bolt {
    length: u16,
}

#[test]
fn a_field_that_cannot_be_read_is_named_on_connecting() {
    #[derive(Serialize, Deserialize)]
    struct Threaded {
        length: u16,
        thread: u8,
    }
    #[derive(Serialize, Deserialize)]
    struct Short {
        length: u8,
    }
    #[derive(Serialize, Deserialize)]
    struct Spelled {
        length: String,
    }
    for version in [1, 2] {
        assert_says(
            verdict::<Bolt, Threaded>(version).unwrap(),
            &["cargo", "slots", "thread", "serde(default)"],
        );
        assert_says(verdict::<Bolt, Short>(version).unwrap(), &["length", "65535"]);
        assert_says(verdict::<Bolt, Spelled>(version).unwrap(), &["length", "expected a string"]);
    }
}

#[test]
fn what_can_be_read_is_let_in() {
    #[derive(Serialize, Deserialize)]
    struct Evolved {
        #[serde(default)]
        thread: u8,
        #[serde(alias = "length")]
        millimetres: u32,
    }
    assert_eq!(verdict::<Bolt, Bolt>(1), None);
    assert_eq!(verdict::<Bolt, Evolved>(2), None);
    assert_eq!(verdict::<Shapeless, Shapeless>(1), None);
}

#[test]
fn a_variant_may_be_missing_only_between_versions() {
    #[derive(Serialize, Deserialize)]
    enum Metal {
        Iron,
        Brass,
    }
    #[derive(Serialize, Deserialize)]
    enum Poorer {
        Iron,
    }
    assert_says(verdict::<Metal, Poorer>(1).unwrap(), &["Brass"]);
    assert_eq!(verdict::<Metal, Poorer>(2), None);
    assert_eq!(verdict::<Poorer, Metal>(1), None);
}

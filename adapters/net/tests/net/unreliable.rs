//! Messages that may be lost go as sealed datagrams, and take the connection where those do not get through.

use afteraction::{Bus, Game};
use afteraction_net::{Client, Endpoint, NetCtx, Protocol, Server, Tcp};
use serde::{Deserialize, Serialize};

use crate::relay::{Faults, Relay};
use crate::wait_until;
use crate::world::TICK;

const SECRET: &str = "a word in confidence";

#[derive(Serialize, Deserialize)]
struct Call(u32, String);
#[derive(Serialize, Deserialize)]
struct Echo(u32, String);

fn protocol() -> Protocol {
    Protocol::new("canyon", 1).to_server_unreliably::<Call>("call").to_clients_unreliably::<Echo>("echo")
}

fn game() -> Game {
    Game::new("canyon", "1", |&is_server: &bool, game| {
        game.tick_rate(50);
        if is_server {
            protocol().register_server(game);
            game.component("wall", ())
                .on(|(), Call(number, text), ctx| ctx.send_to_all(Echo(*number, text.clone())));
        } else {
            protocol().register_client(game);
            game.component("echoes", Vec::<u32>::new()).on(|echoes, Echo(number, _), _| echoes.push(*number));
        }
    })
}

struct Canyon {
    server: (Server, Bus),
    client: (Client, Bus),
    relay: Relay,
}

impl Canyon {
    fn new(faults: Faults) -> Self {
        let [mut server_bus, mut client_bus] =
            [true, false].map(|is_server| game().start_with(&is_server, 0).unwrap());
        let listener = Tcp::listen(0).unwrap();
        let relay = Relay::to(listener.address(), faults);
        let server = Endpoint::new(&protocol()).serve(listener, &mut server_bus).unwrap();
        let client =
            Endpoint::new(&protocol()).join(Tcp::connect(relay.address).unwrap(), &mut client_bus).unwrap();
        Self { server: (server, server_bus), client: (client, client_bus), relay }
    }

    fn run_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        wait_until(|| {
            self.server.0.advance(&mut self.server.1, TICK).unwrap();
            self.client.0.advance(&mut self.client.1, TICK).unwrap();
            is_done(self)
        });
    }

    fn echoes(&self) -> &Vec<u32> {
        self.client.1.get()
    }
}

#[test]
fn at_a_tenth_of_loss_the_rest_arrives_once_and_nobody_on_the_way_can_read_it() {
    let mut canyon = Canyon::new(Faults { loss: 0.1, repeats: 0.3, ..Faults::default() });
    canyon.run_until(|it| it.client.0.has_datagrams());
    let mut numbers = 0..;
    canyon.run_until(|it| {
        it.client.1.input(Call(numbers.next().unwrap(), SECRET.into())).unwrap();
        it.echoes().last() > Some(&600)
    });
    let echoes = canyon.echoes();
    assert!(echoes.is_sorted_by(|a, b| a < b));
    let share = echoes.len() as f64 / f64::from(*echoes.last().unwrap());
    assert!((0.6..0.92).contains(&share), "{share}");
    let datagrams = canyon.relay.datagrams.lock().unwrap();
    assert!(!datagrams.concat().windows(10).any(|bytes| bytes == b"confidence"));
    assert_eq!(canyon.client.0.ending(), None);
}

#[test]
fn without_udp_or_when_too_large_they_take_the_connection_and_many_are_split() {
    for (loss, count, length) in [(1.0, 50, 100), (0.0, 3, 5000), (0.0, 50, 100)] {
        let mut canyon = Canyon::new(Faults { loss, ..Faults::default() });
        canyon.run_until(|it| it.client.0.peer().is_some() && it.client.0.has_datagrams() == (loss == 0.0));
        (0..count).for_each(|number| canyon.client.1.input(Call(number, "x".repeat(length))).unwrap());
        canyon.run_until(|it| it.echoes().len() == count as usize);
        let longest = canyon.relay.datagrams.lock().unwrap().iter().map(Vec::len).max().unwrap_or(0);
        assert!(longest <= 1200 && (longest > 500) == (loss == 0.0 && length == 100), "{longest}");
    }
}

#[test]
fn messages_of_very_different_sizes_all_come_once_in_datagrams_that_fit() {
    let mut canyon = Canyon::new(Faults::default());
    canyon.run_until(|it| it.client.0.has_datagrams());
    let mut random = afteraction::Rng::new(0, "sizes");
    for round in 0..10 {
        for number in round * 30..(round + 1) * 30 {
            let length = [0, 3, 40, 200, 900, 3000][random.below(6) as usize];
            canyon.client.1.input(Call(number, "x".repeat(length))).unwrap();
        }
        canyon.run_until(|it| it.echoes().len() >= 30 * (round as usize + 1));
    }
    let mut echoes = canyon.echoes().clone();
    echoes.sort_unstable();
    assert_eq!(echoes, Vec::from_iter(0..300));
    let longest = canyon.relay.datagrams.lock().unwrap().iter().map(Vec::len).max().unwrap();
    assert!((900..=1200).contains(&longest), "{longest}");
}

//! A game whose server does as its clients order, and whose buses remember what arrives.

use std::time::Duration;

use afteraction::bus::Data;
use afteraction::{Builder, Bus, Ctx, Game, Tick};
use afteraction_net::{
    Client, Connection, Endpoint, Joined, Left, NetCtx, Protocol, Refused, Review, Server,
};
use serde::{Deserialize, Serialize};

use crate::pipe::Pipes;

pub const TICK: Duration = Duration::from_millis(20);
pub const TOKEN: &str = "open sesame";

#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    Echo(String),
    Shout(String),
    Show,
    Nudge,
    Hide,
    Destroy,
    Respawn,
    Spray(usize),
    Carry(Vec<u8>),
    Misbehave,
    Quit,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Text(pub String);

#[derive(Debug, Serialize, Deserialize)]
pub struct Shout(pub String);

#[derive(Debug, Serialize, Deserialize)]
pub struct Nudge;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ball(pub u64);

#[derive(Serialize, Deserialize)]
struct Agent;

/// A line for each arrival: its peer, the actor that it is about, and its value.
#[derive(Default, Serialize, Deserialize)]
pub struct Journal(pub Vec<String>);

pub fn protocol(version: u32) -> Protocol {
    Protocol::new("test", version)
        .to_server::<Order>("order")
        .to_clients::<Text>("text")
        .to_clients::<Nudge>("nudge")
        .to_clients_and_review::<Shout>("shout")
        .remote_actor::<Ball>("ball", |state| {
            state.actors::<Ball>().map(|(id, ball)| (id, ball.clone())).collect()
        })
}

pub fn note<M: Data + std::fmt::Debug>(journal: &mut Journal, message: &M, ctx: &mut Ctx<'_>) {
    let about = ctx.about().and_then(|actor| ctx.name_of(actor)).unwrap_or("-");
    let line = format!("{} {about} {message:?}", ctx.peer().unwrap_or(0));
    let without_chance =
        line.split_once(", connection").map_or(line.clone(), |(start, _)| format!("{start} }}"));
    journal.0.push(without_chance.chars().take(200).collect());
}

fn obey(order: &Order, peer: u32, ctx: &mut Ctx<'_>) {
    let ball = ctx.find("ball").unwrap_or_else(|| ctx.spawn_named("ball", Ball(0)));
    match order {
        Order::Echo(text) => ctx.send_to(peer, Text(text.clone())),
        Order::Shout(text) => ctx.send_to_all(Shout(text.clone())),
        Order::Show => ctx.show(peer, ball, Ball(0)),
        Order::Nudge => ctx.send_to_viewers(ball, Nudge),
        Order::Hide => ctx.hide(peer, ball),
        Order::Destroy => ctx.despawn(ball),
        Order::Respawn => {
            ctx.despawn(ball);
            let heir = ctx.spawn_named("ball", Ball(0));
            ctx.show(peer, heir, Ball(70));
        }
        Order::Spray(length) => {
            let noise = (0..*length).map(|_| char::from(ctx.rng().below(128) as u8)).collect();
            ctx.send_to_all(Text(noise));
        }
        Order::Carry(_) => {}
        Order::Misbehave => ctx.reject("behave"),
        Order::Quit => ctx.disconnect(peer, "as you wish"),
    }
}

fn build(&is_server: &bool, game: &mut Builder) {
    game.tick_rate(50);
    game.component("journal", Journal::default())
        .on(note::<Joined>)
        .on(note::<Left>)
        .on(note::<Refused>)
        .on(note::<Order>);
    if is_server {
        protocol(2).register_server(game);
        game.actor::<Agent>("agent");
        game.actor::<Ball>("ball").on_tick(|ball, _: &Tick, ctx| ball.0 = ctx.tick() + 1);
        game.component("rules", ()).on(|(), order, ctx| obey(order, ctx.peer().unwrap_or(0), ctx)).on(
            |(), joined: &Joined, ctx| {
                let agent = ctx.spawn_named(&format!("agent-{}", joined.client), Agent);
                ctx.assign(joined.client, agent);
            },
        );
    } else {
        protocol(2).register_client(game);
        game.actor::<Ball>("ball").on(|ball, Nudge, _| ball.0 += 1);
        game.component("shown", None::<Review>)
            .on(|shown, review: &Review, _| *shown = Some(review.clone()))
            .on(|_, text: &Text, ctx| ctx.with(|journal, ctx| note(journal, text, ctx)))
            .on(|_, shout: &Shout, ctx| ctx.with(|journal, ctx| note(journal, shout, ctx)));
    }
}

pub fn game() -> Game {
    Game::new("test", "1", build)
}

pub fn endpoint() -> Endpoint {
    Endpoint::new(&protocol(2)).token(TOKEN)
}

pub fn journal(bus: &Bus) -> String {
    bus.get::<Journal>().0.join("\n")
}

pub struct World {
    pub server: Server,
    pub bus: Bus,
    pub pipes: Pipes,
    pub clients: Vec<(Client, Bus)>,
}

impl World {
    pub fn new(endpoint: Endpoint) -> Self {
        let (mut bus, pipes) = (game().start_with(&true, 0).unwrap(), Pipes::default());
        Self { server: endpoint.serve(pipes.clone(), &mut bus).unwrap(), bus, pipes, clients: Vec::new() }
    }

    pub fn join_with(&mut self, endpoint: Endpoint, connection: impl Connection, mut bus: Bus) {
        self.clients.push((endpoint.join(connection, &mut bus).unwrap(), bus));
    }

    pub fn join(&mut self) {
        self.join_with(endpoint(), self.pipes.connect(), game().start(0).unwrap());
    }

    pub fn client(&self, index: usize) -> &Bus {
        &self.clients[index].1
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.server.advance(&mut self.bus, TICK).unwrap();
            self.clients.iter_mut().for_each(|(client, bus)| _ = client.advance(bus, TICK).unwrap());
        }
    }

    /// From the first client, all in one tick, and waits for the answers.
    pub fn order(&mut self, orders: impl IntoIterator<Item = Order>) {
        orders.into_iter().for_each(|order| self.client(0).input(order).unwrap());
        self.run(8);
    }
}

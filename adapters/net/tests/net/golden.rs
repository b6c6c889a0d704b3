//! What earlier builds have put on the wire is still understood. The files are never made anew.
//!
//! Each pair is one connection of `world.rs`: an echo, a shout, a ball shown and nudged, and a refusal. `plain` is from the
//! first release. `sampled` has samples in its hello and its welcome.

use crate::pipe::pair;
use crate::world::{Ball, World, endpoint, game, journal};

const FROM_CLIENTS: [&[u8]; 2] =
    [include_bytes!("../golden/plain-client.wire"), include_bytes!("../golden/sampled-client.wire")];
const FROM_SERVERS: [&[u8]; 2] =
    [include_bytes!("../golden/plain-server.wire"), include_bytes!("../golden/sampled-server.wire")];

#[test]
fn a_server_understands_the_clients_of_earlier_builds() {
    for bytes in FROM_CLIENTS {
        let mut world = World::new(endpoint());
        let client = world.pipes.connect();
        client.outgoing.borrow_mut().extend(bytes);
        world.run(4);
        let orders = ["Echo(\"mine\")", "Shout(\"all\")", "Show", "Nudge", "Misbehave"]
            .map(|order| format!("2 agent-2 {order}"));
        assert_eq!(
            journal(&world.bus),
            format!("2 - Joined {{ client: 2, version: 2 }}\n{}", orders.join("\n"))
        );
    }
}

#[test]
fn a_client_understands_the_servers_of_earlier_builds() {
    for bytes in FROM_SERVERS {
        let mut world = World::new(endpoint());
        let (near, server) = pair();
        server.outgoing.borrow_mut().extend(bytes);
        world.join_with(endpoint(), near, game().start(0).unwrap());
        world.run(4);
        let bus = world.client(0);
        assert_eq!(
            journal(bus),
            "1 - Joined { client: 2, version: 2 }\n1 - Text(\"mine\")\n1 - Shout(\"all\")\n1 - Refused { message: \"order\", reason: \"behave\" }"
        );
        assert_eq!(bus.actor(bus.find("ball").unwrap()), Some(&Ball(1)));
    }
}

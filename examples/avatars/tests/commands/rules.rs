//! The world's rules hold in the recordings of a crowd.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::history::{Moment, distance, either_ignores, moments, way};
use crate::shell::Shell;

const BOTS: usize = 24;
const VISUAL_RANGE: f64 = 30.0;
const ROUNDING: f64 = 1e-3;

struct Run {
    moments: Vec<Moment>,
    server: Vec<Value>,
    clients: Vec<Vec<Value>>,
}

static RUN: LazyLock<Run> = LazyLock::new(|| {
    let shell = Shell::new();
    let report =
        shell.json(0, &format!("crowd --bots {BOTS} --ticks 750 --record-clients {BOTS} --pause 150 -o ."));
    assert_eq!(report["ticks"], 750);
    for file in ["server", "client-0"] {
        assert_eq!(shell.json(0, &format!("verify {file}.aarec"))["ticks_checked"], 750);
    }
    shell.refuses("crowd --bots 1 -o .", &["--force"]);
    let clients = (0..BOTS).map(|index| shell.cat(&format!("client-{index}.aarec --inputs"))).collect();
    Run { moments: moments(&shell.path("server.aarec")), server: shell.cat("server.aarec --all"), clients }
});

fn tick_of(message: &Value) -> usize {
    message["tick"].as_u64().unwrap() as usize
}

fn of_type(name: &str) -> impl Iterator<Item = &'static Value> {
    RUN.server.iter().filter(move |message| message["type"] == name)
}

fn radius(speaker: &Value) -> f64 {
    if speaker["lasting"]["purse"]["items"]["radio"].is_null() { 15.0 } else { 45.0 }
}

/// What a client received, each with the server's tick that sent it.
fn arrivals(client: &[Value]) -> impl Iterator<Item = (usize, &Value)> {
    client.iter().scan(0, |sent, message| {
        *sent = if message["type"] == "net.stamp" { tick_of(&message["value"]) } else { *sent };
        Some((*sent, message))
    })
}

#[test]
fn no_client_received_what_range_or_ignoring_forbids() {
    let mut checked = BTreeMap::<&str, usize>::new();
    for (index, client) in RUN.clients.iter().enumerate() {
        for (sent, message) in arrivals(client) {
            let (kind, value) = (message["type"].as_str().unwrap(), &message["value"]);
            let subject = match kind {
                "moved" | "health" | "fired" => &message["actor"],
                "net.shown.figure" | "net.shown.loot" => &value["name"],
                "heard" => &value["from"],
                "heard_voice" => &value["said"]["from"],
                "notice" if !value["offered"].is_null() => &value["offered"]["with"],
                _ => continue,
            };
            let subject = subject.as_str().unwrap();
            // Requests are handled before anyone moves, and the rest after.
            let is_allowed = RUN.moments[sent..=sent + 1].iter().any(|moment| {
                let Some(me) = moment.avatars.get(&format!("bot{index}")) else { return false };
                match moment.avatars.get(subject) {
                    None => {
                        !moment.loot[subject].is_null()
                            && distance(me, &moment.loot[subject]) <= VISUAL_RANGE + ROUNDING
                    }
                    Some(other) => {
                        let radii = RUN.moments[sent..=sent + 1]
                            .iter()
                            .filter_map(|it| it.avatars.get(subject))
                            .map(radius);
                        let range =
                            if kind.starts_with("heard") { radii.fold(0.0, f64::max) } else { VISUAL_RANGE };
                        distance(me, other) <= range + ROUNDING && !either_ignores(me, other)
                    }
                }
            });
            assert!(is_allowed, "bot{index} was sent this in tick {sent}: {message}");
            *checked.entry(kind).or_default() += 1;
        }
    }
    assert!(checked.len() == 8 && checked.values().all(|&count| count > 20), "{checked:?}");
}

#[test]
fn each_client_is_shown_exactly_the_avatars_that_it_can_see() {
    let (mut too_far, mut ignored) = (0, 0);
    for (index, client) in RUN.clients.iter().enumerate() {
        let (mut shown, mut changes) = (BTreeSet::new(), arrivals(client).collect::<Vec<_>>());
        changes.sort_by_key(|(sent, _)| *sent);
        let mut changes = changes.into_iter().peekable();
        for (tick, moment) in RUN.moments.iter().enumerate().take(740) {
            while let Some((_, message)) = changes.next_if(|(sent, _)| *sent < tick) {
                match message["type"].as_str().unwrap() {
                    "net.shown.figure" => _ = shown.insert(message["value"]["name"].as_str().unwrap()),
                    "net.hidden" => _ = shown.remove(message["actor"].as_str().unwrap()),
                    _ => {}
                }
            }
            let Some(me) = moment.avatars.get(&format!("bot{index}")) else { continue };
            for (name, other) in
                moment.avatars.iter().filter(|(_, it)| (distance(me, it) - VISUAL_RANGE).abs() > ROUNDING)
            {
                let (is_far, is_ignored) = (distance(me, other) > VISUAL_RANGE, either_ignores(me, other));
                assert_eq!(
                    shown.contains(&**name),
                    !is_far && !is_ignored,
                    "bot{index} and {name} in tick {tick}"
                );
                (too_far, ignored) =
                    (too_far + usize::from(is_far), ignored + usize::from(is_ignored && !is_far));
            }
        }
    }
    assert!(too_far > 1000 && ignored > 1000, "{too_far} {ignored}");
}

#[test]
fn speech_reaches_exactly_those_within_the_radius_with_its_gain_and_direction() {
    let mut heard = BTreeMap::<(usize, &str, String), Vec<&Value>>::new();
    for sent in of_type("heard").chain(of_type("heard_voice")) {
        let message = &sent["value"]["message"];
        let (from, pieces) = match message.get("said") {
            Some(said) => (&said["from"], Vec::from_iter(said["frames"].as_array().unwrap())),
            None => (&message["from"], vec![&message["speech"]]),
        };
        for piece in pieces {
            heard
                .entry((tick_of(sent), from.as_str().unwrap(), piece.to_string()))
                .or_default()
                .push(&sent["value"]);
        }
    }
    let mut checked = 0;
    for speech in of_type("speech").chain(of_type("voice")) {
        let peer: u64 = speech["actor"].as_str().unwrap().trim_start_matches("agent-").parse().unwrap();
        let [before, after] = [0, 1].map(|later| &RUN.moments[tick_of(speech) + later].avatars);
        let terms = |it: &Value| (it["peer"].clone(), it["lasting"]["ignoring"].clone(), radius(it));
        let Some(speaker) = before.values().find(|it| it["peer"] == peer) else { continue };
        // In a tick that changes who may hear, the order of requests decides.
        if !before.values().map(terms).eq(after.values().map(terms)) {
            continue;
        }
        let hears = |it: &&Value| {
            *it != speaker && distance(it, speaker) <= radius(speaker) && !either_ignores(it, speaker)
        };
        let mut listeners: Vec<&Value> =
            before.values().filter(hears).filter(|it| !it["peer"].is_null()).collect();
        let key = (tick_of(speech), speaker["name"].as_str().unwrap(), speech["value"].to_string());
        for to in heard.remove(&key).unwrap_or_default() {
            let listener =
                listeners.remove(listeners.iter().position(|it| json!([it["peer"]]) == to["peers"]).unwrap());
            let (message, [x, z], length) =
                (&to["message"], way(listener, speaker), distance(listener, speaker));
            let gain = message["gain"].as_f64().unwrap();
            assert!((gain - (1.0 - length / radius(speaker))).abs() < ROUNDING);
            let direction = match message.get("way") {
                Some(way) => [0, 1].map(|axis| way[axis].as_f64().unwrap() / 127.0),
                None => [0, 2].map(|axis| message["direction"][axis].as_f64().unwrap()),
            };
            assert!(length < 0.1 || (direction[0] - x / length).hypot(direction[1] - z / length) < 0.01);
            checked += 1;
        }
        assert_eq!(listeners, [] as [&Value; 0], "they did not hear {speech}");
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn only_creating_collecting_and_buying_change_how_much_there_is() {
    let (mut expected, mut events) = (BTreeMap::<String, i64>::new(), RUN.server.iter().peekable());
    for (tick, moment) in RUN.moments.iter().enumerate() {
        while let Some(event) = events.next_if(|event| tick_of(event) < tick) {
            let value = &event["value"];
            if ["created", "collected", "bought"].map(Value::from).contains(&event["type"]) {
                *expected.entry("money".into()).or_default() +=
                    value["money"].as_i64().unwrap_or(0) - value["price"].as_i64().unwrap_or(0);
                value["item"]
                    .as_str()
                    .into_iter()
                    .for_each(|item| *expected.entry(item.into()).or_default() += 1);
            }
        }
        let mut found = BTreeMap::<String, i64>::new();
        for purse in
            moment.avatars.values().map(|it| &it["lasting"]).chain(&moment.away).map(|it| &it["purse"])
        {
            let items =
                purse["items"].as_object().into_iter().flatten().map(|(item, count)| (&**item, count));
            items
                .chain([("money", &purse["money"])])
                .for_each(|(name, count)| *found.entry(name.into()).or_default() += count.as_i64().unwrap());
        }
        assert_eq!(found, expected, "after {tick} ticks");
    }
    assert!(of_type("traded").count() > 20 && !RUN.moments[750].away.is_empty());
}

#[test]
fn skills_grow_with_use() {
    let last = RUN.moments.last().unwrap();
    let total = |skill: &str| -> u64 {
        let lastings = last.avatars.values().map(|it| &it["lasting"]).chain(&last.away);
        lastings.map(|it| it["profile"]["skills"][skill].as_u64().unwrap()).sum()
    };
    assert_eq!(total("pace"), of_type("collected").count() as u64);
    assert!(total("aim") > 0 && total("pace") > 0);
}

#[test]
fn ignoring_is_refused_in_a_fight_and_leaving_takes_its_time() {
    let refused: BTreeSet<u64> = of_type("aa.rejected")
        .filter(|it| it["value"]["reason"].as_str().unwrap().contains("fight"))
        .map(|it| it["cause"].as_u64().unwrap())
        .collect();
    let mut leavers = 0;
    for request in of_type("request") {
        let (tick, peer) =
            (tick_of(request), request["actor"].as_str().unwrap().trim_start_matches("agent-"));
        let Some((name, me)) = RUN.moments[tick]
            .avatars
            .iter()
            .find(|(_, it)| it["peer"] == json!(peer.parse::<u32>().unwrap()))
        else {
            continue;
        };
        if !request["value"]["ignore"].is_null() && me["fights_until"].as_u64() > Some(tick as u64) {
            assert!(refused.contains(&request["seq"].as_u64().unwrap()), "{request}");
        } else if request["value"] == "leave" && tick < 650 {
            assert_eq!(
                [90, 92].map(|later| RUN.moments[tick + later].avatars.contains_key(name)),
                [true, false]
            );
            leavers += 1;
        }
    }
    assert!(!refused.is_empty() && leavers > 0);
}

//! Separate processes on a bad network, and remote control.

use serde_json::Value;

use crate::processes::{self, Process, start, wait_until};
use crate::proxy::{self, DELAY_MS};
use crate::shell::Shell;

fn serve(shell: &Shell) -> (Process, String) {
    processes::serve(shell, "--token in --side 25")
}

#[test]
fn recordings_verify_after_delay_jitter_and_clients_killed_in_mid_message() {
    let shell = Shell::new();
    let (_server, address) = serve(&shell);
    let control = |action: &str| shell.json(0, &format!("control {address} {action} --token boss"));
    let join = |name: &str, address: &str| {
        start(
            &shell,
            &format!(
                "join {address} --bot --token in --name {name} --record {name}.aarec --seed 3 --ticks 240"
            ),
        )
    };
    control("start server");
    let [mut late, mut cut] =
        [("late", None), ("cut", Some(4))].map(|(name, cut)| join(name, &proxy::to(&address, cut)));
    let killed = join("killed", &address);
    wait_until(|| shell.path("killed.aarec").exists());
    let since = control("status")["tick"].as_u64().unwrap();
    wait_until(|| control("status")["tick"].as_u64() > Some(since + 60));
    drop(killed);
    assert_eq!([&mut late, &mut cut].map(|bot| bot.0.wait().unwrap().code()), [Some(0), Some(2)]);
    wait_until(|| control("status")["clients"] == 0);
    control("stop");

    for name in ["server", "late", "cut", "killed"] {
        assert!(shell.json(0, &format!("verify {name}.aarec"))["ticks_checked"].as_u64() > Some(5), "{name}");
    }
    assert_eq!(shell.json(0, "info killed.aarec")["complete"], false);
    let endings = shell.cat("server.aarec --type net.left");
    let is_cut =
        |left: &&Value| left["value"]["reason"].as_str().unwrap().contains("in the middle of a message");
    assert_eq!((endings.len(), endings.iter().filter(is_cut).count()), (3, 1), "{endings:?}");

    let lag = shell.json(0, "lag server.aarec late.aarec");
    let moved = lag["delays"].as_array().unwrap().iter().find(|it| it["type"] == "moved").unwrap();
    assert!(
        moved["max_ms"].as_f64() >= Some(DELAY_MS as f64) && lag["views"][0]["max"].as_f64() > Some(0.3),
        "{lag}"
    );
}

#[test]
fn an_instructor_records_and_reviews_and_a_wrong_token_gets_nothing() {
    let shell = Shell::new();
    let (_server, address) = serve(&shell);
    let control = |action: &str| shell.json(0, &format!("control {address} {action} --token boss"));
    control("start drill");
    shell.refuses(&format!("control {address} status --token in"), &["token is wrong"]);
    shell.refuses(&format!("control {address} start ../out --token boss"), &["no name for a recording"]);
    assert!(shell.run(2, &format!("join {address} --bot --token boss"))[1].contains("token is wrong"));
    assert!(shell.run(2, &format!("join {address} --bot --token in --name 1"))[1].contains("a letter first"));
    shell.text(0, &format!("join {address} --bot --token in --name ada --ticks 20"));
    let tag = control("tag after")["tick"].clone();
    control("stop");
    assert_eq!(shell.cat("drill.aarec --type net.joined").len(), 2);

    assert_eq!(control("list")["recordings"][0]["name"], "drill");
    control("review drill");
    assert_eq!(control("jump tag:after")["review"]["tick"], tag);
    shell.text(0, &format!("join {address} --bot --token in --name pupil --ticks 30 --record pupil.aarec"));
    let state = &shell.json(0, "state pupil.aarec --tick 30")["state"];
    assert!(state["me"]["review"]["tick"] == tag && state["figure"]["ada"].is_object(), "{state}");
    assert_eq!(control("live")["review"], Value::Null);
    assert!(shell.text(0, &format!("--json control {address} status --token boss")).starts_with('{'));

    let mut damaged = std::fs::read(shell.path("drill.aarec")).unwrap();
    let block = damaged.windows(8).position(|bytes| bytes == b"\xa5aa\x5aTICK").unwrap();
    damaged[block + 62] ^= 1;
    shell.write("damaged.aarec", damaged);
    ["review damaged", "play"].into_iter().for_each(|action| _ = control(action));
    wait_until(|| control("status")["error"].as_str().is_some_and(|error| error.contains("cannot go on")));
}

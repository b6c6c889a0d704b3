//! Real processes: two servers are killed in turn, and a bot plays on.

use crate::processes::{serve, start, wait_until};
use crate::shell::Shell;

#[test]
fn a_bot_outlives_two_servers_and_their_recordings_join_into_one_that_verifies() {
    let shell = Shell::new();
    let status = |address: &str| shell.json(0, &format!("control {address} status --token boss"));
    let play_on = |address: &str| {
        wait_until(|| status(address)["is_standby"] == false && status(address)["clients"] == 1);
        let since = status(address)["tick"].as_u64().unwrap();
        wait_until(|| status(address)["tick"].as_u64() > Some(since + 30));
    };
    let (mut server, mut address) = serve(&shell, "--witness witness --failover-after 8000 --record a");
    let mut bot = start(&shell, &format!("join {address} --bot --name ada --seed 2 --record ada.aarec"));
    for name in ["b", "c"] {
        play_on(&address);
        let standby = serve(&shell, &format!("--witness witness --standby-of {address} --record {name}"));
        wait_until(|| status(&standby.1)["has_standby"] == true);
        play_on(&address);
        assert!(shell.run(2, &format!("join {} --bot", standby.1))[1].contains("this is a standby"));
        assert!(shell.run(2, "serve --port 0 --witness witness")[1].contains("as a standby"));
        drop(server);
        (server, address) = standby;
    }
    wait_until(|| shell.cat("ada.aarec --type steer").len() > 2);
    play_on(&address);
    assert!(bot.0.try_wait().unwrap().is_none());
    shell.text(0, &format!("control {address} stop --token boss"));
    drop(bot);

    shell.text(0, "splice a.aarec b.aarec -o ab.aarec");
    let end = shell.json(0, "splice ab.aarec c.aarec -o all.aarec")["end"].clone();
    assert_eq!(shell.json(0, "verify all.aarec")["ticks_checked"], end);
    assert_eq!(
        [shell.cat("all.aarec --type net.joined").len(), shell.cat("all.aarec --type net.left").len()],
        [1, 0]
    );
    let steering = |file: &str| {
        Vec::from_iter(shell.cat(&format!("{file} --type steer")).into_iter().map(|it| it["value"].clone()))
    };
    let (sent, applied) = (steering("ada.aarec"), steering("all.aarec"));
    assert!(applied.len() > 2 && sent.iter().zip(&applied).all(|(sent, applied)| sent == applied));
    shell.refuses("splice a.aarec c.aarec -o gap.aarec", &["neither recording has"]);
    shell.refuses("splice a.aarec b.aarec -o b.aarec --force", &["b.aarec"]);
}

#[test]
fn a_standby_with_other_accounts_stops_at_the_first_log_on() {
    let shell = Shell::new();
    let (_server, address) = serve(&shell, "--witness witness --failover-after 8000");
    let (mut standby, _) =
        serve(&shell, &format!("--witness witness --standby-of {address} --accounts other.sqlite"));
    let mut join = shell.command(&format!("join {address} --bot --account ada --register --ticks 120"));
    assert!(join.env("AVATARS_PASSWORD", "correct horse").status().unwrap().success());
    assert_eq!(standby.0.wait().unwrap().code(), Some(2));
}

//! Kills or pauses the avatars server at random moments, while its players chat in numbered lines.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant};

use afteraction::{Recording, Replay, Rng};
use afteraction_net::{Request, splice};
use anyhow::{Result, ensure};
use avatars::POLL_EVERY;
use avatars::protocol::{Heard, Speech};

use crate::measure::{Figures, figures, percentile};
use crate::visitor::{Served, Visitor};

const ROUNDS: u64 = 20;
const PLAYERS: usize = 8;

/// The numbers that have come from each speaker.
type Lines = BTreeMap<String, Vec<u32>>;

#[derive(Default)]
struct Hearing {
    lines: Lines,
    latest: Option<Instant>,
    longest_silence: Duration,
}

struct Player {
    visitor: Visitor,
    said: u32,
    hearing: Rc<RefCell<Hearing>>,
}

impl Player {
    fn join(server: &Served, index: usize) -> Result<Self> {
        let mut visitor = Visitor::join(server.address, &format!("player{index}"))?;
        let hearing = Rc::<RefCell<Hearing>>::default();
        let shared = hearing.clone();
        visitor.client.on_arrival(move |Heard { from, speech: Speech::Chat(text), .. }| {
            let hearing = &mut *shared.borrow_mut();
            hearing.lines.entry(from.clone()).or_default().extend(text.parse::<u32>());
            let silence = hearing.latest.replace(Instant::now()).map(|latest| latest.elapsed());
            hearing.longest_silence = hearing.longest_silence.max(silence.unwrap_or_default());
        });
        Ok(Self { visitor, said: 0, hearing })
    }
}

fn play(players: &mut [Player], time: Duration, chats: bool) -> Result<()> {
    let started = Instant::now();
    while started.elapsed() < time {
        for Player { visitor, said, .. } in &mut *players {
            if visitor.advance()? && chats {
                visitor.bus.input(Speech::Chat(said.to_string()))?;
                *said += 1;
            }
        }
        std::thread::sleep(POLL_EVERY);
    }
    Ok(())
}

fn signal(server: &Served, name: &str) -> Result<()> {
    let status = Command::new("kill").args([name, &server.process.id().to_string()]).status()?;
    ensure!(status.success(), "the server cannot be sent {name}");
    Ok(())
}

/// Whether the whole recording verifies, and has each player's every line once and in order.
fn is_recorded_whole(players: &[Player], folder: &Path) -> Result<bool> {
    let [first, second] = ["first.aarec", "second.aarec"].map(|name| Recording::open(folder.join(name)));
    let whole = splice(&first?, &second?, folder.join("whole.aarec"), false)?;
    let mut lines = Lines::new();
    let mut messages = whole.messages(..);
    while let Some(mut message) = messages.next_message()? {
        if message.type_name() == "speech" {
            let Speech::Chat(text) = message.decode()?;
            lines.entry(format!("{:?}", message.envelope().sender)).or_default().push(text.parse()?);
        }
    }
    let lines_of =
        |player: &Player| lines.get(&format!("Input {{ peer: {} }}", player.visitor.client.peer()?));
    let has_all = players.iter().all(|player| lines_of(player) == Some(&Vec::from_iter(0..player.said)));
    Ok(has_all && Replay::new(&avatars::game(), &whole).verify()?.passed())
}

/// Returns the longest that a player heard nothing, and whether all went right.
fn fail_over(seed: u64, is_pause: bool, folder: &Path) -> Result<(Duration, bool)> {
    let mut first = Served::start(folder, "--side 10 --witness witness --record first")?;
    let mut players = (0..PLAYERS).map(|index| Player::join(&first, index)).collect::<Result<Vec<_>>>()?;
    play(&mut players, Duration::from_millis(500), false)?;
    let second =
        Served::start(folder, &format!("--witness witness --standby-of {} --record second", first.address))?;
    play(&mut players, Duration::from_millis(300 + Rng::new(seed, "kill").below(1500)), true)?;
    signal(&first, if is_pause { "-STOP" } else { "-KILL" })?;
    play(&mut players, Duration::from_millis(if is_pause { 2000 } else { 700 }), true)?;
    signal(&first, "-CONT")?;
    play(&mut players, Duration::from_millis(500), false)?;
    second.request(&Request::Stop)?;

    let has_ended = first.process.try_wait()?.is_some();
    let is_whole = |lines: &Lines| {
        let has_all_of = |(index, speaker): (usize, &Player)| {
            lines.get(&format!("player{index}")) == Some(&Vec::from_iter(0..speaker.said))
        };
        players.iter().enumerate().filter(|&speaker| has_all_of(speaker)).count() == PLAYERS - 1
    };
    let has_heard_all = players.iter().all(|player| is_whole(&player.hearing.borrow().lines));
    let silence =
        players.iter().map(|player| player.hearing.borrow().longest_silence).max().unwrap_or_default();
    Ok((silence, has_ended && has_heard_all && is_recorded_whole(&players, folder)?))
}

pub fn run(folder: &Path) -> Result<Vec<(String, Figures)>> {
    let mut all = Vec::new();
    for (name, is_pause) in [("failover_kill", false), ("failover_pause", true)] {
        let rounds = (0..ROUNDS).map(|seed| fail_over(seed, is_pause, tempfile::tempdir_in(folder)?.path()));
        let rounds = rounds.collect::<Result<Vec<_>>>()?;
        let silences_ms = Vec::from_iter(rounds.iter().map(|(silence, _)| silence.as_secs_f64() * 1e3));
        let figures = figures([
            ("rounds", ROUNDS as f64),
            ("rounds_with_nothing_lost", rounds.iter().filter(|(_, is_whole)| *is_whole).count() as f64),
            ("silence_median_ms", percentile(silences_ms.clone(), 50)),
            ("silence_max_ms", percentile(silences_ms, 100)),
        ]);
        all.push((name.to_owned(), figures));
    }
    Ok(all)
}

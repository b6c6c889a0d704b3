//! Who is let in, what an account keeps, and what stays out of recordings.

use std::time::{Duration, Instant};

use afteraction::{Bus, Game, Recorder, Recording, Replay};
use afteraction_net::{AccountStore, Client, Endpoint, LoggedOn, NetCtx, Protocol, Server, Sqlite};

use crate::pipe::Pipes;
use crate::world::TICK;
use crate::{assert_says, wait_until};

const PASSWORD: &str = "correct horse";

fn protocol() -> Protocol {
    Protocol::new("inn", 1)
}

fn endpoint() -> Endpoint {
    Endpoint::new(&protocol()).token("door")
}

/// Its server adds a stroke to the slate of each who logs on.
fn game() -> Game {
    Game::new("inn", "1", |&is_server: &bool, game| {
        if is_server {
            protocol().register_server(game)
        } else {
            protocol().register_client(game)
        }
        game.component("book", Vec::<String>::new()).on(move |book, LoggedOn { account, saved, .. }, ctx| {
            let slate = saved.clone().unwrap_or_default() + "|";
            book.push(format!("{account} {slate}"));
            if is_server {
                ctx.save_account(account, slate);
            }
        });
    })
}

struct Inn {
    server: Server,
    bus: Bus,
    pipes: Pipes,
}

impl Inn {
    fn new(endpoint: Endpoint) -> Self {
        let (mut bus, pipes) = (game().start_with(&true, 0).unwrap(), Pipes::default());
        Self { server: endpoint.serve(pipes.clone(), &mut bus).unwrap(), bus, pipes }
    }

    fn knock(&self, endpoint: Endpoint) -> (Client, Bus) {
        let mut bus = game().start(0).unwrap();
        (endpoint.join(self.pipes.connect(), &mut bus).unwrap(), bus)
    }

    fn answer(&mut self, (mut client, mut bus): (Client, Bus)) -> Result<Client, String> {
        wait_until(|| {
            self.server.advance(&mut self.bus, TICK).unwrap();
            client.advance(&mut bus, TICK).unwrap();
            client.peer().is_some() || client.ending().is_some()
        });
        client.ending().map(str::to_owned).map_or(Ok(client), Err)
    }

    fn visit(&mut self, endpoint: Endpoint) -> Result<Client, String> {
        self.answer(self.knock(endpoint))
    }
}

#[test]
fn an_account_outlasts_the_server_and_its_recording_needs_no_database_and_has_no_secret() {
    let folder = tempfile::tempdir().unwrap();
    let [database, file] = ["accounts.sqlite", "inn.aarec"].map(|name| folder.path().join(name));
    let store = Sqlite::open(&database).unwrap();
    let mut inn = Inn::new(endpoint().accounts(store.clone()));
    inn.visit(endpoint()).unwrap();
    assert!(!database.exists());
    inn.visit(endpoint().register("Ada", PASSWORD)).unwrap();
    drop(inn);

    let mut inn = Inn::new(endpoint().accounts(store.clone()));
    Recorder::to_file(&file).attach(&mut inn.bus).unwrap();
    for _ in 0..2 {
        inn.visit(endpoint().log_on("ADA", PASSWORD)).unwrap();
    }
    assert_eq!(inn.bus.get::<Vec<String>>(), &["Ada ||", "Ada |||"]);
    drop(inn);
    let hash = store.find("ada").unwrap().unwrap().password_hash;
    assert!(hash.starts_with("$argon2id$"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&database.metadata().unwrap()) & 0o077, 0);

    std::fs::remove_file(&database).unwrap();
    let recording = Recording::open(&file).unwrap();
    assert!(Replay::new(&game(), &recording).verify().unwrap().passed());
    assert!(!database.exists());
    let (mut messages, mut all) = (recording.messages(..), String::new());
    while let Some(mut message) = messages.next_message().unwrap() {
        all += &format!("{:?}", message.value().unwrap());
    }
    assert!(all.contains("Ada") && !all.contains("horse") && !all.contains("argon2"));
}

#[test]
fn each_refusal_has_its_reason_and_none_reaches_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path().join("accounts.sqlite")).unwrap();
    let mut inn = Inn::new(endpoint().accounts(store.clone()));
    let playing = inn.visit(endpoint().register("ada", PASSWORD)).unwrap();
    for (attempt, reason) in [
        (endpoint().log_on("Ada", PASSWORD), "playing already"),
        (endpoint().register("ADA", "another one"), "taken"),
        (endpoint().register("bo", "short"), "8 to 256"),
        (endpoint().register("b'o", PASSWORD), "letters and digits"),
        (endpoint().log_on("ada", "wrong horse"), "the account or the password is wrong"),
        (endpoint().log_on("nobody", PASSWORD), "the account or the password is wrong"),
    ] {
        assert_says(inn.visit(attempt).unwrap_err(), &[reason]);
    }
    drop(playing);
    assert!(store.set_inactive("ada", Some("unpaid")).unwrap() && !store.set_inactive("bo", None).unwrap());
    assert_says(inn.visit(endpoint().log_on("ada", PASSWORD)).unwrap_err(), &["inactive: unpaid"]);
    assert!(!inn.visit(endpoint().log_on("ada", "wrong horse")).unwrap_err().contains("unpaid"));
    assert_eq!(inn.bus.get::<Vec<String>>().len(), 1);
    store.set_inactive("ada", None).unwrap();
    inn.visit(endpoint().log_on("ada", PASSWORD)).unwrap();

    assert_says(
        Inn::new(endpoint()).visit(endpoint().log_on("ada", PASSWORD)).unwrap_err(),
        &["no accounts"],
    );
    std::fs::write(folder.path().join("notes"), "these are no accounts, but notes").unwrap();
    assert_says(Sqlite::open(folder.path().join("notes")).unwrap_err(), &["notes", "not a database"]);
}

#[test]
fn guessing_on_many_connections_at_once_gets_a_few_answers() {
    let folder = tempfile::tempdir().unwrap();
    let mut inn = Inn::new(endpoint().accounts(Sqlite::open(folder.path().join("accounts.sqlite")).unwrap()));
    let started = Instant::now();
    let guessers: Vec<_> =
        (0..50).map(|guess| inn.knock(endpoint().log_on("ada", &format!("guess {guess}")))).collect();
    let answers: Vec<_> = guessers.into_iter().map(|guesser| inn.answer(guesser).unwrap_err()).collect();
    let judged = answers.iter().filter(|answer| answer.contains("is wrong")).count();
    assert!((1..=9).contains(&judged) && started.elapsed() > Duration::from_secs(4), "{answers:?}");
}

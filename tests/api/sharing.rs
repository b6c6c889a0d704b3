//! A copy for others lacks private data and absolute paths, says so, and says whether it still replays.

use std::panic::{AssertUnwindSafe, catch_unwind};

use afteraction::compare::Outcome;
use afteraction::recording::{Replayability, Shared};
use afteraction::{Diff, Game, Observed, Recorder, Recording, Replay};
use afteraction_format::Unpacker;
use afteraction_store::Blocks;
use serde::{Deserialize, Serialize};

use crate::support::{Memory, assert_says, game, lines, record_with, steps};

#[derive(Default, Serialize, Deserialize)]
struct Setup {
    level: String,
}

#[derive(Serialize, Deserialize)]
struct Chat(String);

#[derive(Serialize, Deserialize)]
struct Login {
    name: String,
    pin: u32,
}

#[derive(Serialize, Deserialize)]
struct Member {
    email: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Board(Vec<String>);

fn lobby(marks: &'static [&'static str]) -> Game {
    Game::new("lobby", "1", move |_: &Setup, game| {
        game.input::<Chat>("chat").input::<Login>("login").input::<u8>("fault").actor::<Member>("member");
        game.component("board", Board::default())
            .on(|board, chat: &Chat, _| board.0.push(format!("ada: {}", chat.0)));
        game.component("visits", 0u32).on(|_, _: &u8, _| panic!("cannot read /home/ada/saves/1.sav")).on(
            |visits, login: &Login, ctx| {
                *visits += 1;
                ctx.spawn(Member { email: format!("{}@example.org", login.name) });
            },
        );
        marks.iter().for_each(|mark| _ = game.private(mark));
    })
}

fn play(game: &Game, level: &str) -> Recording {
    let (memory, mut bus) = (Memory::default(), game.start_with(&Setup { level: level.into() }, 0).unwrap());
    let recorder =
        Recorder::to_writer(memory.clone()).keep_state(true).keyframe_every(4).attach(&mut bus).unwrap();
    bus.observe(|tick: &mut Observed<'_>| tick.note("last", &tick.get::<Board>().0.last().cloned()).unwrap());
    bus.input(Login { name: "ada".into(), pin: 731_904 }).unwrap();
    bus.input(Chat("meet me at noon".into())).unwrap();
    steps(&mut bus, 6);
    recorder.tag(&bus, "report", "she wrote: meet me at noon").unwrap();
    bus.restore(&bus.snapshot().unwrap()).unwrap();
    steps(&mut bus, 3);
    bus.input(0u8).unwrap();
    catch_unwind(AssertUnwindSafe(|| steps(&mut bus, 1))).unwrap_err();
    memory.open()
}

fn share(recording: &Recording) -> Shared {
    recording.share(tempfile::tempdir().unwrap().path().join("copy.aarec"), false).unwrap()
}

/// Looks in every block, decompressed.
fn holds(recording: &Recording, text: &str) -> bool {
    let payload = |entry| Unpacker::default().payload(&recording.block(entry).unwrap()).unwrap();
    recording
        .entries()
        .iter()
        .any(|entry| payload(entry).windows(text.len()).any(|bytes| bytes == text.as_bytes()))
}

#[test]
fn private_data_is_gone_wherever_the_game_has_copied_it() {
    let game = lobby(&["chat", "login.pin", "member.email"]);
    let original = play(&game, "");
    let copy = share(&original).recording;
    for secret in ["meet me", "example.org", "/home/"] {
        assert!(holds(&original, secret) && !holds(&copy, secret), "{secret}");
    }
    let inputs: Vec<_> = lines(&copy).into_iter().filter(|(name, ..)| !name.starts_with("aa.")).collect();
    assert_eq!(
        Vec::from_iter(inputs.iter().map(|(.., value)| value.to_string())),
        [r#"{name: "ada", pin: 0}"#, "0"]
    );
    assert_eq!(copy.tags()[0].description, "she wrote: [private]");
    assert_eq!(copy.crash().unwrap().message, "cannot read 1.sav");
    let withheld = "aa.crash aa.tag board board.* chat login.pin member member.email note.last";
    assert_eq!(copy.withheld_paths().join(" "), withheld);

    // A pin could be found by trying each against the state's hash.
    let mut cursor = afteraction_store::TickCursor::new(&copy);
    let hashes = cursor.block(0).unwrap().hashes(0).unwrap().iter().zip(&copy.header().parts);
    assert_eq!(
        Vec::from_iter(hashes.filter(|(hash, _)| **hash == 0).map(|(_, part)| &**part)),
        ["board", "member"]
    );
}

#[test]
fn a_copy_is_never_called_the_same_as_its_original_nor_different_for_what_it_lacks() {
    let game = lobby(&["chat", "login.pin"]);
    let original = play(&game, "");
    let shared = share(&original);
    assert_eq!(
        shared.replayability,
        Replayability::Lacks(["board.*", "chat", "login.pin"].map(String::from).into())
    );
    let report = Diff::new(&original, &shared.recording).run().unwrap();
    assert_eq!(report.outcome(), Outcome::Incomplete, "{report}");
    let verdict = Replay::new(&game, &shared.recording).verify().unwrap();
    assert!(verdict.first.is_none() && verdict.crash_recurred() == Some(true), "{verdict}");
    assert_says(verdict, &["chat, since the recording is a copy made for others"]);
}

#[test]
fn absolute_paths_go_even_where_nothing_is_marked() {
    let game = lobby(&[]);
    assert_eq!(share(&play(&game, "levels/one.obj")).replayability, Replayability::AsOriginal);
    let shared = share(&play(&game, "/home/ada/levels/one.obj"));
    assert_eq!(shared.replayability, Replayability::Lacks(vec!["setup.level".into()]));
    assert_eq!(shared.recording.setup().get("level").unwrap().as_str(), Some("one.obj"));
    assert!(holds(&shared.recording, "meet me") && !holds(&shared.recording, "/home/"));
}

#[test]
fn a_misspelt_mark_lets_nothing_out() {
    let refused = game(|game| _ = game.input::<Chat>("chat").private("chta")).start(0).unwrap_err();
    assert_says(refused, &["\"chta\"", "private", "did you mean \"chat\""]);
    let shared = share(&play(&lobby(&["login.pni"]), ""));
    assert_eq!(shared.widened, [("login.pni".into(), "login".into())]);
    assert!(lines(&shared.recording).iter().all(|(name, ..)| name != "login"));
}

#[test]
fn a_mark_reaches_into_variants_the_keys_of_a_map_and_a_misspelt_external() {
    #[derive(Serialize, Deserialize)]
    enum Command {
        Whisper { text: String },
        Befriend { scores: std::collections::BTreeMap<String, u8> },
    }
    let commands = game(|game| {
        game.input::<Command>("command")
            .private("command.text")
            .private("command.Befriend.scores.*")
            .private("external.secrt");
        game.component("reader", ())
            .on(|_, _: &Command, ctx| _ = ctx.external("secret", || "third secret".to_owned()));
    });
    let original = crate::support::record(&commands, |bus| {
        bus.input(Command::Whisper { text: "first secret".into() }).unwrap();
        bus.input(Command::Befriend { scores: [("second secret".into(), 1)].into() }).unwrap();
        steps(bus, 1);
    });
    let copy = share(&original).recording;
    for secret in ["first secret", "second secret", "third secret"] {
        assert!(holds(&original, secret) && !holds(&copy, secret), "{secret}");
    }
}

#[test]
fn text_from_before_a_clip_goes_from_where_copies_are_seen_and_is_pointed_out_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let whole = record_with(
        &lobby(&["chat"]),
        |it| it.keyframe_every(4),
        |bus| {
            for line in ["an early secret", "a later secret"] {
                bus.input(Chat(line.into())).unwrap();
                steps(bus, 5);
            }
        },
    );
    let share_clip =
        |ticks| share(&whole.open().clip(ticks, folder.path().join("clip.aarec"), true).unwrap());
    let with_chat = share_clip(4..8);
    assert!(!holds(&with_chat.recording, "secret") && with_chat.unchecked.is_empty());
    assert_eq!(share_clip(8..10).unchecked, ["board.*"]);
}

#[test]
fn text_that_was_typed_key_by_key_goes_from_where_the_game_has_put_it_together() {
    #[derive(Serialize, Deserialize)]
    struct Key {
        text: String,
        is_down: bool,
    }
    let form = game(|game| {
        game.input::<Key>("key").private("key.text").shared("title", Board(vec!["Sign in here".into()]));
        game.component("line", String::new())
            .on(|line, key: &Key, _| line.extend(key.is_down.then_some(&*key.text)));
    });
    let (memory, mut bus) = (Memory::default(), form.start(0).unwrap());
    let recorder = Recorder::to_writer(memory.clone()).keep_state(true).attach(&mut bus).unwrap();
    for letter in "alicewonder".chars() {
        bus.input(Key { text: letter.into(), is_down: true }).unwrap();
        bus.input(Key { text: letter.into(), is_down: false }).unwrap();
        steps(&mut bus, 1);
    }
    recorder.tag(&bus, "report", "signed in as alicewonder, twice").unwrap();
    recorder.finish(&bus).unwrap();

    let copy = share(&memory.open()).recording;
    assert!(holds(&memory.open(), "alice") && !holds(&copy, "ali") && !holds(&copy, "onder"));
    assert!(holds(&copy, "signed in as [private], twice") && holds(&copy, "Sign in here"));
}

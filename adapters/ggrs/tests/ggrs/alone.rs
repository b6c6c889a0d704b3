//! One sync test, which rolls back in every frame.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use afteraction::prelude::*;
use afteraction_ggrs::{Error, SessionRecorder};
use ggrs::{Frame, GameStateCell, GgrsRequest, SessionBuilder, SyncTestSession};

use crate::duel::{Duel, Netcode, assert_is_history, assert_verifies, game, input_of, show};

fn session(players: usize) -> SyncTestSession<Netcode> {
    let builder = SessionBuilder::new().with_num_players(players).unwrap();
    builder.with_check_distance(7).start_synctest_session().unwrap()
}

fn recorder(game: &Game, folder: &Path) -> SessionRecorder<Duel, u8> {
    let recorder = SessionRecorder::new(game.start(0).unwrap(), folder.join("dump.aarec")).unwrap();
    recorder.with(Recorder::to_file(folder.join("run.aarec"))).unwrap()
}

fn play(
    game: &Game,
    folder: &Path,
    mut duel: Duel,
    input: fn(usize, Frame) -> u8,
) -> Result<BTreeMap<Frame, Duel>, Error> {
    let (mut session, mut recorder, mut history) =
        (session(duel.ships.len()), recorder(game, folder), BTreeMap::new());
    while duel.frame < 60 {
        (0..duel.ships.len())
            .for_each(|player| session.add_local_input(player, input(player, duel.frame)).unwrap());
        let requests = session.advance_frame().unwrap();
        recorder.record(&session, &requests, &duel)?;
        duel.handle(requests, &mut history);
    }
    recorder.finish().map(|()| history)
}

#[test]
fn a_session_that_starts_otherwise_than_the_registered_game_replays_all_the_same() {
    for players in [1, 3] {
        let folder = tempfile::tempdir().unwrap();
        let history = play(&game(), folder.path(), Duel::new(players), input_of).unwrap();
        let recording = Recording::open(folder.path().join("run.aarec")).unwrap();
        assert_eq!(recording.end(), 53);
        assert_verifies(&game(), &recording);
        assert_is_history(&game(), &recording, &history);
    }
}

#[test]
fn a_state_without_serde_is_saved_by_clone_and_must_start_as_registered() {
    let game = Game::new("duel", "1", |_: &(), game| {
        show(afteraction_ggrs::register_cloned(game, 2, Duel::new(2), Duel::advance, |duel| {
            duel.ships.len()
        }));
    });
    let [folder, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let history = play(&game, folder.path(), Duel::new(2), input_of).unwrap();
    let recording = Recording::open(folder.path().join("run.aarec")).unwrap();
    assert_verifies(&game, &recording);
    assert_is_history(&game, &recording, &history);
    assert!(matches!(play(&game, other.path(), Duel::new(3), input_of), Err(Error::OtherStart)));
}

#[test]
fn a_panic_in_a_frame_that_is_not_confirmed_recurs_in_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let fatal = |_, frame| if frame == 40 { 255 } else { 1 };
    catch_unwind(AssertUnwindSafe(|| play(&game(), folder.path(), Duel::new(2), fatal))).unwrap_err();
    for file in ["run.aarec", "dump.aarec"] {
        let recording = Recording::open(folder.path().join(file)).unwrap();
        assert_eq!(recording.tags()[0].name, "unconfirmed");
        let verdict = Replay::new(&game(), &recording).verify().unwrap();
        let crash = verdict.replayed_crash.unwrap();
        assert!(crash.tick == 40 && crash.message.contains("the engine blew up"), "{crash:?}");
        assert_eq!(verdict.first, None);
    }
}

#[test]
fn requests_that_were_not_passed_on_end_the_recording_with_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, mut recorder, mut duel) = (session(2), recorder(&game(), folder.path()), Duel::new(2));
    let mut outcomes = Vec::new();
    for frame in 0..4 {
        (0..2).for_each(|player| session.add_local_input(player, 1).unwrap());
        let requests = session.advance_frame().unwrap();
        if frame != 1 {
            outcomes.push(recorder.record(&session, &requests, &duel));
        }
        duel.handle(requests, &mut BTreeMap::new());
    }
    let missed = matches!(
        outcomes[..],
        [Ok(()), Err(Error::MissedRequests { session: 3, recorded: 2 }), Err(Error::Ended)]
    );
    assert!(missed, "{outcomes:?}");
}

#[test]
fn a_game_that_was_not_registered_is_refused() {
    let bus = Game::new("empty", "1", |_: &(), _| {}).start(0).unwrap();
    assert!(matches!(SessionRecorder::<Duel, u8>::new(bus, "dump.aarec"), Err(Error::Unregistered { .. })));
}

#[test]
fn saves_of_another_type_are_read_as_the_game_says_and_never_guessed() {
    struct AsText;
    impl ggrs::Config for AsText {
        type Input = u8;
        type InputPredictor = ggrs::PredictRepeatLast;
        type State = String;
        type Address = ();
    }
    let play = |mut recorder: SessionRecorder<Duel, u8>| {
        let mut session = SessionBuilder::<AsText>::new().start_synctest_session().unwrap();
        let mut duel = Duel::new(2);
        while duel.frame < 30 {
            (0..2).for_each(|player| session.add_local_input(player, 1).unwrap());
            let requests = session.advance_frame().unwrap();
            recorder.record(&session, &requests, &duel)?;
            for request in requests {
                match request {
                    GgrsRequest::SaveGameState { cell, frame } => {
                        cell.save(frame, serde_json::to_string(&duel).ok(), None)
                    }
                    GgrsRequest::LoadGameState { cell, .. } => {
                        duel = serde_json::from_str(&cell.load().unwrap()).unwrap()
                    }
                    GgrsRequest::AdvanceFrame { inputs } => {
                        // The live game strays from what is registered.
                        duel.ships[1].fuel -= i32::from(duel.frame == 20);
                        duel.advance(inputs);
                    }
                }
            }
        }
        recorder.finish()
    };
    let [folder, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    assert!(matches!(play(recorder(&game(), other.path())), Err(Error::UnreadableSave { .. })));
    let read = |cell: &GameStateCell<String>, _| serde_json::from_str(&cell.load()?).ok();
    play(recorder(&game(), folder.path()).reading_saves(read)).unwrap();
    let recording = Recording::open(folder.path().join("run.aarec")).unwrap();
    assert_eq!(Replay::new(&game(), &recording).verify().unwrap().first.unwrap().tick, 20);
}

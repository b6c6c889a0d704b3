//! Two real sessions over loopback UDP, with delay and loss.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use afteraction::prelude::*;
use afteraction::{Diff, Value};
use afteraction_ggrs::SessionRecorder;
use ggrs::{DesyncDetection, Frame, P2PSession, PlayerType, SessionBuilder, SessionState};

use crate::duel::{Duel, Netcode, assert_is_history, assert_verifies, game, input_of};
use crate::link::BadLink;

type Configure = fn(SessionBuilder<Netcode>) -> SessionBuilder<Netcode>;

struct Peer {
    player: usize,
    session: P2PSession<Netcode>,
    duel: Duel,
    recorder: SessionRecorder<Duel, u8>,
    file: PathBuf,
    history: BTreeMap<Frame, Duel>,
    /// The first state that was drawn at each frame.
    drawn: BTreeMap<Frame, Duel>,
    hears_events: bool,
}

impl Peer {
    fn frame(&mut self) {
        self.session.poll_remote_clients();
        for event in self.session.events().filter(|_| self.hears_events) {
            self.recorder.on_event(&event).unwrap();
        }
        self.session.add_local_input(self.player, input_of(self.player, self.duel.frame)).unwrap();
        let requests = self.session.advance_frame().unwrap();
        self.recorder.record(&self.session, &requests, &self.duel).unwrap();
        self.duel.handle(requests, &mut self.history);
        self.drawn.entry(self.duel.frame).or_insert_with(|| self.duel.clone());
    }
}

struct Match {
    peers: Vec<Peer>,
    clock: Rc<Cell<u32>>,
}

fn builder() -> SessionBuilder<Netcode> {
    // A busy machine must not pass for a peer that has left.
    let patient = SessionBuilder::new().with_disconnect_timeout(Duration::from_secs(100));
    patient.with_desync_detection_mode(DesyncDetection::On { interval: 50 })
}

impl Match {
    fn new(folder: &Path, configure: Configure) -> Self {
        let clock = Rc::default();
        let links = [0, 1].map(|seed| BadLink::new(&clock, 3, 0.1, seed));
        let addresses = links.each_ref().map(BadLink::address);
        let join = |(player, link): (usize, BadLink)| {
            let session = configure(builder()).add_player(PlayerType::Local, player).unwrap();
            let session = session.add_player(PlayerType::Remote(addresses[1 - player]), 1 - player).unwrap();
            let file = folder.join(format!("match-{player}.aarec"));
            let recorder =
                SessionRecorder::new(game().start(0).unwrap(), folder.join(format!("desync-{player}.aarec")));
            Peer {
                player,
                session: session.start_p2p_session(link).unwrap(),
                duel: Duel::new(2),
                recorder: recorder.unwrap().with(Recorder::to_file(&file).keyframe_every(50)).unwrap(),
                file,
                history: BTreeMap::new(),
                drawn: BTreeMap::new(),
                hears_events: true,
            }
        };
        Self { peers: links.into_iter().enumerate().map(join).collect(), clock }
    }

    fn play_until(&mut self, mut is_done: impl FnMut(&mut [Peer]) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(&mut self.peers) {
            assert!(Instant::now() < deadline, "the match got stuck");
            self.clock.set(self.clock.get() + 1);
            // They start together, so that both have to predict.
            let is_running =
                self.peers.iter().all(|peer| peer.session.current_state() == SessionState::Running);
            for peer in &mut self.peers {
                if is_running { peer.frame() } else { peer.session.poll_remote_clients() }
            }
        }
    }

    fn play_to(&mut self, frame: Frame) {
        self.play_until(|peers| peers.iter().all(|peer| peer.duel.frame >= frame));
    }
}

/// Each peer's recording is its own game's confirmed past, and the two are the same.
fn assert_records_alike(configure: Configure, frames: Frame) {
    let folder = tempfile::tempdir().unwrap();
    let mut played = Match::new(folder.path(), configure);
    played.play_to(frames);
    let mut clips = Vec::new();
    for peer in played.peers {
        assert_eq!(peer.recorder.desync(), None);
        peer.recorder.finish().unwrap();
        let recording = Recording::open(&peer.file).unwrap();
        assert_verifies(&game(), &recording);
        assert_is_history(&game(), &recording, &peer.history);
        clips.push(recording.clip(0..frames as u64 - 9, peer.file.with_extension("clip"), false).unwrap());
    }
    let report = Diff::new(&clips[0], &clips[1]).run().unwrap();
    assert!(report.first.is_none() && report.incomplete.is_empty(), "{report}");
}

#[test]
fn each_peer_records_the_confirmed_frames_which_replay_alone() {
    assert_records_alike(|session| session, 300);
}

#[test]
fn so_it_does_with_sparse_saving() {
    assert_records_alike(|session| session.with_sparse_saving_mode(true).with_input_delay(1), 200);
}

#[test]
fn so_it_does_in_lockstep() {
    assert_records_alike(|session| session.with_max_prediction_window(0).with_input_delay(4), 60);
}

#[test]
fn notes_hold_the_predictions_the_rollbacks_and_what_the_player_saw() {
    let folder = tempfile::tempdir().unwrap();
    let mut played = Match::new(folder.path(), |session| session);
    played.play_to(150);
    let peer = played.peers.remove(0);
    peer.recorder.finish().unwrap();
    let notes = Recording::open(&peer.file).unwrap().notes(0..140).unwrap();
    let named = |name: &'static str| notes.iter().filter(move |note| note.name == name);
    let number = |value: &Value, path: &str| value.get(path).and_then(Value::as_integer).unwrap() as i32;

    assert!(named("prediction").filter(|note| number(&note.value, "wrong") == 1).count() > 20);
    for note in named("prediction") {
        assert_eq!(number(&note.value, "guesses.0.player"), 1);
        assert_eq!(number(&note.value, "guesses.0.confirmed"), i32::from(input_of(1, note.tick as Frame)));
    }
    assert!(named("rollback").count() > 10);
    assert!(named("rollback").all(|note| (1..=8).contains(&number(&note.value, "frames"))));

    for frame in 1..140 {
        let [drawn, confirmed] = [&peer.drawn, &peer.history].map(|states| states[&frame].ships[1].x);
        let note = named("seen").find(|note| note.tick == frame as u64).map(|note| &note.value);
        let field = note
            .and_then(|note| note.get("fields.0"))
            .filter(|it| it.get("path").unwrap().as_str() == Some("ships.1.x"));
        let noted = field.map(|field| (number(field, "seen"), number(field, "confirmed")));
        assert_eq!(noted, (drawn != confirmed).then_some((drawn, confirmed)), "at frame {frame}");
    }
}

/// Peer 1 loses fuel outside `advance`, at a frame that no rollback undoes. Returns that frame.
fn plant_desync(played: &mut Match) -> Frame {
    let mut planted = None;
    played.play_until(|peers| {
        let Peer { duel, recorder, .. } = &mut peers[1];
        let recorded = recorder.bus().get::<Duel>();
        if recorded.ships[1].fuel != 9000 - recorded.frame {
            return true;
        }
        if duel.ships[1].fuel == 9000 - duel.frame {
            duel.ships[1].fuel -= 7;
            planted = Some(duel.frame);
        }
        false
    });
    planted.unwrap()
}

fn assert_diff_names_the_desync(played: &Match, frame: Frame) -> [Recording; 2] {
    let dumps =
        [0, 1].map(|peer| Recording::open(&played.peers[peer].recorder.desync().unwrap().dump).unwrap());
    let report = Diff::new(&dumps[0], &dumps[1]).run().unwrap();
    let first = report.first.as_ref().unwrap();
    assert_eq!(first.state_tick, Some(frame as u64), "{report}");
    assert_eq!(
        (&*first.type_name, first.actor.as_deref(), &*first.fields[0].field),
        ("vessel", Some("e1"), "fuel")
    );
    let fuel = |value: &Option<Value>| value.as_ref().and_then(Value::as_integer).unwrap() as i32;
    assert_eq!([fuel(&first.fields[0].a), fuel(&first.fields[0].b)], [9000 - frame, 8993 - frame]);
    dumps
}

#[test]
fn on_a_desync_both_peers_dump_and_diff_names_the_frame_entity_and_field() {
    let folder = tempfile::tempdir().unwrap();
    let mut played = Match::new(folder.path(), |session| session);
    played.play_to(110);
    let frame = plant_desync(&mut played);
    played.play_until(|peers| peers.iter().all(|peer| peer.recorder.desync().is_some()));
    let [sound, strayed] = assert_diff_names_the_desync(&played, frame);
    assert_verifies(&game(), &sound);
    assert_eq!(Replay::new(&game(), &strayed).verify().unwrap().first.unwrap().tick, frame as u64 - 1);
}

#[test]
fn dumps_that_begin_at_other_frames_still_lead_to_the_desync() {
    let folder = tempfile::tempdir().unwrap();
    let mut played = Match::new(folder.path(), |session| session);
    played.peers[0].hears_events = false;
    played.play_to(1700);
    let frame = plant_desync(&mut played);
    played.play_to(frame + 700);
    played.peers[0].hears_events = true;
    played.play_until(|peers| peers.iter().all(|peer| peer.recorder.desync().is_some()));
    let [late, early] = assert_diff_names_the_desync(&played, frame);
    assert!(late.start() > early.start());
}

#[test]
fn a_player_who_leaves_is_recorded_as_gone() {
    let folder = tempfile::tempdir().unwrap();
    let mut played = Match::new(folder.path(), |session| session);
    played.play_to(60);
    played.peers.truncate(1);
    played.peers[0].session.disconnect_player(1).unwrap();
    played.play_to(100);
    let peer = played.peers.remove(0);
    peer.recorder.finish().unwrap();
    let recording = Recording::open(&peer.file).unwrap();
    assert!(recording.end() == 100 && peer.history[&100].ships[1].x < -3000);
    assert_verifies(&game(), &recording);
    assert_is_history(&game(), &recording, &peer.history);
}

#[test]
fn a_spectator_records_what_the_host_does() {
    let folder = tempfile::tempdir().unwrap();
    let clock = Rc::default();
    let [host_link, link] = [0, 1].map(|seed| BadLink::new(&clock, 0, 0.0, seed));
    let players = (0..2).try_fold(builder(), |session, player| session.add_player(PlayerType::Local, player));
    let host = players.unwrap().add_player(PlayerType::Spectator(link.address()), 2).unwrap();
    let mut spectator = builder().start_spectator_session(host_link.address(), link);
    let mut host = host.start_p2p_session(host_link).unwrap();
    let file = folder.path().join("seen.aarec");
    let recorder =
        SessionRecorder::new(game().start(0).unwrap(), folder.path().join("desync.aarec")).unwrap();
    let mut recorder = recorder.with(Recorder::to_file(&file)).unwrap();

    let (mut played, mut watched, mut history) = (Duel::new(2), Duel::new(2), BTreeMap::new());
    let deadline = Instant::now() + Duration::from_secs(60);
    while watched.frame < 50 {
        assert!(Instant::now() < deadline, "the match got stuck");
        (0..2).for_each(|player| host.add_local_input(player, input_of(player, played.frame)).unwrap());
        played.handle(host.advance_frame().unwrap_or_default(), &mut history);
        if let Ok(requests) = spectator.advance_frame() {
            recorder.record(&spectator, &requests, &watched).unwrap();
            watched.handle(requests, &mut BTreeMap::new());
        }
    }
    recorder.finish().unwrap();
    let recording = Recording::open(&file).unwrap();
    assert_eq!(recording.end(), watched.frame as u64);
    assert_is_history(&game(), &recording, &history);
}

#[test]
fn notes_do_not_give_away_a_private_state_or_input() {
    let folder = tempfile::tempdir().unwrap();
    let mut played = Match::new(folder.path(), |session| session);
    played.play_to(60);
    let peer = played.peers.remove(0);
    peer.recorder.finish().unwrap();
    let original = Recording::open(&peer.file).unwrap();
    let marked = original.with_private(["state.ships.*.x".to_owned(), "input".to_owned()]);
    let copy = marked.share(folder.path().join("copy.aarec"), false).unwrap().recording;
    let count = |recording: &Recording, path| {
        recording.notes(0..50).unwrap().iter().filter(|note| note.value.get(path).is_some()).count()
    };
    for path in ["fields.0.seen", "guesses.0.confirmed"] {
        assert!(count(&original, path) > 0 && count(&copy, path) == 0, "{path}");
    }
}

//! Uploads, to a server of the test's own on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use afteraction::fleet::{UploadError, Uploader};
use afteraction::prelude::*;
use afteraction::record::Extent;
use serde::{Deserialize, Serialize};

const SECRET: &str = "my door code is 123456";
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Chat(String);

fn game() -> Game {
    Game::new("chat", "1", |_: &(), game| {
        game.input::<Chat>("chat").private("chat");
        game.component("age", 0u64).on(|age, _: &Tick, _| *age += 1);
        game.invariant("young", |state| if *state.get::<u64>() < 9 { Ok(()) } else { Err("old".to_owned()) });
    })
}

/// Leaves a ring's dump, and returns its path.
fn crash_in(folder: &Path) -> PathBuf {
    let ring = folder.join("crash.aarec");
    let mut bus = game().start(0).unwrap();
    let _recorder = Recorder::ring(&ring, Extent::Time(PATIENCE)).attach(&mut bus).unwrap();
    bus.input(Chat(SECRET.to_owned())).unwrap();
    while bus.step().is_ok() {}
    ring
}

/// Answers one request with each status. Returns its address, and the bodies that it gets.
fn serve(statuses: &'static [&str]) -> (String, Receiver<Vec<u8>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/crash", listener.local_addr().unwrap());
    let (sender, bodies) = channel();
    std::thread::spawn(move || {
        for status in statuses {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let head: Vec<_> =
                (&mut stream).lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
            let length = head
                .iter()
                .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.unwrap()];
            stream.read_exact(&mut body).unwrap();
            sender.send(body).unwrap();
            write!(stream.get_mut(), "HTTP/1.1 {status}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n")
                .unwrap();
        }
    });
    (address, bodies)
}

fn chats(file: &Path) -> usize {
    let mut messages = Recording::open(file).unwrap().messages(..);
    let types = std::iter::from_fn(|| messages.next_message().unwrap().map(|it| it.type_name().to_owned()));
    types.filter(|name| name == "chat").count()
}

fn uploader(ring: &Path, address: &str) -> Uploader {
    let address = address.to_owned();
    Uploader::new(ring, &game().start(0).unwrap(), move |_| Ok::<_, String>(address.clone()))
}

#[test]
fn nothing_is_asked_or_sent_without_consent() {
    let folder = tempfile::tempdir().unwrap();
    let ring = crash_in(folder.path());
    let (asking, asked) = channel();
    let uploader =
        Uploader::new(&ring, &game().start(0).unwrap(), move |_| asking.send(()).map(|()| String::new()));
    assert_eq!(uploader.waiting(), [ring.as_path()]);
    assert!(uploader.start(false).finish().is_empty());
    assert!(asked.recv().is_err() && ring.exists());
}

#[test]
fn a_crash_is_tried_until_it_is_received_and_goes_without_private_data() {
    let folder = tempfile::tempdir().unwrap();
    let ring = crash_in(folder.path());
    assert_eq!(chats(&ring), 1);
    let (address, bodies) = serve(&["503 Slow Down", "200 OK"]);
    let uploads = uploader(&ring, &address).retry_after(Duration::from_millis(1)).start(true);
    let [_, received] = [(); 2].map(|()| bodies.recv_timeout(PATIENCE).unwrap());
    assert!(uploads.finish()[0].error.is_none() && !ring.exists());

    let copy = folder.path().join("received");
    std::fs::write(&copy, received).unwrap();
    assert_eq!(chats(&copy), 0);
    assert!(Recording::open(&copy).unwrap().crash().unwrap().message.contains("young"));
}

#[test]
fn a_crash_stays_after_a_refusal_a_redirect_or_an_address_in_the_clear() {
    let folder = tempfile::tempdir().unwrap();
    let ring = crash_in(folder.path());
    let error_at = |address: &str| uploader(&ring, address).start(true).finish().remove(0).error;
    let (address, _bodies) = serve(&["403 Forbidden", "302 Found\r\nlocation: /login"]);
    assert!(matches!(error_at(&address), Some(UploadError::Refused(403))));
    assert!(matches!(error_at(&address), Some(UploadError::Refused(302))));
    assert!(matches!(error_at("http-without-a-scheme"), Some(UploadError::NotEncrypted)));
    assert!(matches!(error_at("{}"), Some(UploadError::NoAddress(_))));
    assert!(ring.exists());
}

#[test]
fn the_game_goes_on_while_its_server_is_silent_and_a_cancel_sends_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let ring = crash_in(folder.path());
    let (address, bodies) = serve(&["200 OK"]);
    let (answer, answered) = channel::<()>();
    let (asking, asked) = channel();
    let sign = move |_: &_| {
        asking.send(()).unwrap();
        answered.recv_timeout(PATIENCE).map(|()| address.clone())
    };
    let uploads = Uploader::new(&ring, &game().start(0).unwrap(), sign).start(true);
    asked.recv_timeout(PATIENCE).unwrap();
    assert!(!uploads.is_finished());
    uploads.cancel();
    answer.send(()).unwrap();
    // The channel closes as the uploader's thread ends.
    assert!(asked.recv().is_err());
    assert!(bodies.try_recv().is_err() && ring.exists());
}

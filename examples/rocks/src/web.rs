//! The game in a browser: its ring lies in `localStorage`, and a recording that is dropped on the page is played.

use std::io;
use std::process::ExitCode;
use std::time::Duration;

use afteraction::record::{RecorderBuilder, Storage, use_clock};
use afteraction::{Extent, Game, Launch, Recorder, Recording, Replay, ReplayError, Session};
use base64::prelude::*;
use macroquad::prelude::*;

use crate::{draw, frame, window};

struct LocalStorage;

impl Storage for LocalStorage {
    fn names(&self) -> Vec<String> {
        (0..quad_storage_sys::len()).filter_map(quad_storage_sys::key).collect()
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(quad_storage_sys::get(name)?).ok()
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let text = BASE64_STANDARD.encode(bytes);
        quad_storage_sys::set(name, &text);
        let is_kept = quad_storage_sys::get(name) == Some(text);
        if is_kept { Ok(()) } else { Err(io::Error::other("the browser's storage is full or forbidden")) }
    }

    fn remove(&self, name: &str) {
        quad_storage_sys::remove(name);
    }
}

fn ring() -> RecorderBuilder {
    Recorder::ring("rocks.aarec", Extent::Time(Duration::from_secs(120))).stored_in(LocalStorage)
}

pub fn run(game: Game) -> ExitCode {
    use_clock(miniquad::date::now);
    match afteraction::launch(&game) {
        Launch::Play(session) => macroquad::Window::from_config(window(), play(game, *session)),
        other => return other.exit_code(),
    }
    ExitCode::SUCCESS
}

/// Also says whether this build plays it as it was recorded.
fn show(game: &Game, bytes: Vec<u8>) -> Result<(Session, String), ReplayError> {
    let replay = Replay::new(game, &Recording::from_bytes(bytes)?);
    let verdict = replay.verify()?.to_string();
    let mut session = Session::from(replay.player()?);
    session.record(ring())?;
    Ok((session, verdict))
}

/// What there is to tell the player of this frame.
fn web_frame(game: &Game, session: &mut Session) -> Result<Option<String>, ReplayError> {
    let mut news = None;
    if let Some(bytes) = get_dropped_files().pop().and_then(|file| file.bytes) {
        let (shown, verdict) = show(game, bytes)?;
        // Closing a ring discards it.
        session.recorder().map(|recorder| recorder.dump(session.bus())).transpose()?;
        *session = shown;
        news = Some(verdict);
    }
    if let Some(recorder) = session.recorder().filter(|_| is_key_pressed(KeyCode::S)) {
        news = Some(format!("saved {}", recorder.dump(session.bus())?.display()));
    }
    assert!(!is_key_pressed(KeyCode::F8), "F8 is for trying a crash");
    frame(session)?;
    Ok(news)
}

async fn play(game: Game, mut session: Session) {
    let mut notice = session.record(ring()).err().map(|error| error.to_string()).unwrap_or_default();
    loop {
        if let Some(news) = web_frame(&game, &mut session).unwrap_or_else(|error| Some(error.to_string())) {
            info!("{}", news);
            notice = news;
        }
        draw::notice(&notice);
        next_frame().await;
    }
}

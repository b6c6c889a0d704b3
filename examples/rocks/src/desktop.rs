//! The game in a window, with its command line.

use std::process::ExitCode;

use afteraction::{Game, Launch, Session};
use macroquad::prelude::*;

use crate::{frame, window};

const NO_DISPLAY: &str = "macroquad draws only in a window, and there is no display; run it under xvfb-run";

fn has_display() -> bool {
    !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some()
}

pub fn run(game: Game) -> ExitCode {
    match afteraction::launch(&game) {
        Launch::Play(_) if !has_display() => {
            eprintln!("error: {NO_DISPLAY}");
            return ExitCode::from(2);
        }
        Launch::Play(session) => macroquad::Window::from_config(window(), play(*session)),
        #[cfg(feature = "cli")]
        Launch::Capture(job) if job.needs_pictures() && !has_display() => return job.fail(NO_DISPLAY),
        #[cfg(feature = "cli")]
        Launch::Capture(job) if job.needs_pictures() => {
            macroquad::Window::from_config(window(), crate::pictures::take(*job))
        }
        other => return other.exit_code(),
    }
    ExitCode::SUCCESS
}

async fn play(mut session: Session) {
    prevent_quit();
    while !is_key_pressed(KeyCode::Escape) && !is_quit_requested() {
        if let Err(error) = frame(&mut session) {
            eprintln!("error: {error}");
        }
        next_frame().await;
    }
    afteraction::exit(afteraction::finish_play(session));
}

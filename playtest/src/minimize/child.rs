//! The process that runs the game for a minimiser, so that an abort or a hang ends only this one.
//!
//! Requests come as lines of JSON on its input. Replies are marked lines among whatever the game prints.

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::mpsc;

use afteraction_core::text::describe;
use afteraction_replayer::Replay;
use serde::{Deserialize, Serialize};

use super::death::{Attempts, Cause, Death};
use super::frames::report_panics;
use super::rerun::Reruns;
use crate::error::{PlaytestError, Result};

/// Tells a process that it is such a child.
pub(super) const IS_CHILD: &str = "AFTERACTION_MINIMIZER";
pub(super) const MARK: &str = "\u{1}afteraction-minimizer ";

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Layout,
    Attempt { steps: Vec<Range<usize>>, file: Option<PathBuf> },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Layout(Vec<bool>),
    /// A tick begins, with which so many steps will be done.
    Tick(usize),
    /// A panic has begun. It comes again with its frames, which take a while to read.
    Panicking(Option<Cause>),
    Ended(Option<Death>),
    Failed(String),
}

fn send(reply: &Reply) {
    // The game may have left a line open.
    let line = format!("\n{MARK}{}\n", serde_json::json!(reply));
    // If the parent has gone, the thread that reads its requests ends this process.
    let _ = std::io::stdout().write_all(line.as_bytes());
}

/// They are read on another thread, so that a hung game does not outlive its parent.
fn requests() -> mpsc::Receiver<String> {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        let _ =
            std::io::stdin().lines().map_while(std::io::Result::ok).try_for_each(|line| sender.send(line));
        std::process::exit(0);
    });
    requests
}

fn serve(replay: &Replay) -> Result<()> {
    let requests = requests();
    let mut reruns = Reruns::new(replay, |done| send(&Reply::Tick(done)))?;
    report_panics(|panic| send(&Reply::Panicking(panic.map(|(crash, frames)| Cause::Crash(crash, frames)))));
    for line in requests {
        let unreadable = |error| {
            PlaytestError::Game(format!("{IS_CHILD} is set, but no minimiser asks ({error}); unset it"))
        };
        send(&match serde_json::from_str(&line).map_err(unreadable)? {
            Request::Layout => Reply::Layout(reruns.layout()?),
            Request::Attempt { steps, file } => {
                Reply::Ended(reruns.attempt(&Vec::from_iter(steps.into_iter().flatten()), file.as_deref())?)
            }
        });
    }
    Ok(())
}

/// If a [`Minimizer`](crate::Minimizer) has started this process, runs its attempts and never returns.
pub fn serve_minimizer(replay: &Replay) {
    if std::env::var_os(IS_CHILD).is_none() {
        return;
    }
    if let Err(error) = serve(replay) {
        send(&Reply::Failed(describe(&error)));
    }
    std::process::exit(2);
}

//! `cellar sessions DIR COUNT` has bots play, and `cellar triage DIR` finds the three bugs that they run into.
//!
//! `cellar send RING URL` uploads the crashes that a ring has left, as a game does when it starts.

mod game;

use std::error::Error;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

use afteraction::fleet::Uploader;
use afteraction::{Bus, BusError, Launcher, Recorder, Rng};
use game::{Action, Chat, game};

type Outcome = Result<(), Box<dyn Error>>;

const SESSION_TICKS: u64 = 600;

fn wander(bus: &mut Bus, seed: u64) -> Result<(), BusError> {
    let mut rng = Rng::new(seed, "bot");
    for tick in 0..SESSION_TICKS {
        match rng.below(20) {
            0 => bus.input(Action::Take)?,
            1 => bus.input(Action::Drink)?,
            2..10 => bus.input(Action::Step([0; 2].map(|_| rng.below(3) as i32 - 1)))?,
            _ if tick == 0 && seed.is_multiple_of(10) => {
                bus.input(Chat(format!("my door code is {seed:06}")))?
            }
            _ => {}
        }
        bus.step()?;
    }
    Ok(())
}

fn sessions(folder: &Path, count: &str) -> Outcome {
    std::fs::create_dir_all(folder)?;
    // The panics are in the recordings.
    std::panic::set_hook(Box::new(|_| {}));
    for seed in 0..count.parse()? {
        let mut bus = game().start(seed)?;
        let recorder =
            Recorder::to_writer(std::fs::File::create_new(folder.join(format!("session-{seed:04}.aarec")))?);
        let recorder =
            recorder.label("channel", if seed % 4 == 0 { "beta" } else { "stable" }).attach(&mut bus)?;
        if let Ok(Ok(())) = catch_unwind(AssertUnwindSafe(|| wander(&mut bus, seed))) {
            recorder.finish(&bus)?;
        }
    }
    Ok(())
}

fn send(ring: &Path, server: &str) -> Outcome {
    let uploads = Uploader::with_server(ring, &game().start(0)?, server).start(true);
    uploads.finish().into_iter().try_for_each(|sent| sent.error.map_or(Ok(()), |error| Err(error.into())))
}

/// A command that takes a path and a word.
fn command(usage: &'static str, run: fn(&Path, &str) -> Outcome) -> impl Fn(Vec<OsString>) -> ExitCode {
    move |arguments| {
        let outcome = match &arguments[..] {
            [_, path, word] => run(path.as_ref(), &word.to_string_lossy()),
            _ => Err(format!("give {usage}").into()),
        };
        outcome
            .inspect_err(|error| eprintln!("error: {error}"))
            .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
    }
}

fn main() -> ExitCode {
    let launcher = Launcher::new(&game())
        .command("sessions", "Have bots play into DIR, COUNT times", command("DIR COUNT", sessions))
        .command(
            "send",
            "Upload the crashes of the ring RING, through the server at URL",
            command("RING URL", send),
        );
    launcher.launch().exit_code()
}

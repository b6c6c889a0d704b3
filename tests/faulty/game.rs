//! A small game that fails in whatever way its setup or its environment says, and draws without a renderer.

use std::process::ExitCode;

use afteraction::{Builder, CaptureJob, Game, Image, ObjectIds, Tick};
use serde::{Deserialize, Serialize};

/// Changes what is drawn, as a driver or an asset would, with the same build and settings.
pub const PAINT: &str = "FAULTY_PAINT";
pub const LATE_TICK: u64 = 7000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Setup {
    /// What happens once the lock is open.
    fault: String,
    bonus: u32,
    /// Sources of non-determinism.
    quirks: String,
}

/// Opens for 7, 8 and 9 in that order, with anything in between.
#[derive(Default, Serialize, Deserialize)]
struct Lock {
    progress: u32,
    score: u32,
}

/// Two bugs end here, in the same line and words.
#[inline(never)]
fn shared_helper(is_sound: bool) {
    assert!(is_sound, "the slot is empty");
}

fn overflow(depth: u64) -> u64 {
    if depth == u64::MAX { 0 } else { std::hint::black_box(overflow(depth + 1)) + 1 }
}

fn fail(fault: &str) {
    match fault {
        "panic" | "two-bugs" => shared_helper(false),
        "two-aborts" => std::process::abort(),
        "hang" => loop {
            std::thread::park();
        },
        _ => {}
    }
}

fn build(setup: &Setup, game: &mut Builder) {
    if !setup.quirks.is_empty() {
        return crate::quirks::build(&setup.quirks, game);
    }
    let (fault, bonus) = (setup.fault.clone(), setup.bonus);
    game.input::<u32>("key").component("lock", Lock::default()).on(move |lock, &key: &u32, _| {
        // The second bug takes one input, and only a run that has lost some reaches it.
        let is_premature = key == 9 && lock.progress < 2;
        match &*fault {
            "two-bugs" => shared_helper(!is_premature),
            "two-aborts" if is_premature => _ = overflow(0),
            "panic" if is_premature => fail("hang"),
            _ => {}
        }
        // What a game prints must not disturb a minimiser.
        if fault == "two-bugs" {
            print!("a line left open");
        }
        lock.progress += u32::from(key == 7 + lock.progress);
        lock.score += key + bonus;
    });
    let fault = setup.fault.clone();
    game.component("alarm", ()).on(move |_, _: &Tick, ctx| {
        if ctx.get::<Lock>().progress == 3 {
            fail(&fault);
        }
    });
    if setup.fault.starts_with("late") {
        let unsaved_age = std::cell::Cell::new(0);
        let uses_age = setup.fault == "late-unsaved";
        game.component("late", 0usize).on(move |late, _: &Tick, ctx| {
            unsaved_age.set(unsaved_age.get() + 1);
            if ctx.tick() == LATE_TICK {
                eprintln!("the late tick has run here");
                *late = std::env::var(PAINT).unwrap_or_default().len()
                    + if uses_age { unsaved_age.get() } else { 0 };
            }
        });
    }
}

pub fn game() -> Game {
    Game::new("faulty", "1", build)
}

/// A box on the left whose colour is the paint, and a HUD on the right.
pub fn capture(mut job: CaptureJob) -> ExitCode {
    let paint = std::env::var(PAINT).unwrap_or_default();
    job.set_renderer("plain");
    while let Some(request) = job.poll() {
        let object_at = |x| u8::from(x >= request.width / 2 && paint != "blank");
        let colours = [[200, 40 * paint.len() as u8, 0, 255], [0, 0, 200, 255]];
        let image = Image::from_fn(request.width, request.height, |x, _| colours[usize::from(object_at(x))]);
        let ids = Image::from_fn(request.width, request.height, |x, _| [object_at(x), 0, 0, 255]);
        let names = ["box/lid", "hud"].map(str::to_owned).into();
        job.answer(image.unwrap(), Some(ObjectIds::new(ids.unwrap(), names)));
    }
    let code = job.finish();
    assert_ne!(paint, "crash", "the renderer crashes on its way out");
    code
}

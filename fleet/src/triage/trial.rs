//! Has a child replay one recording, and judges what that shows.
//!
//! Invariant: a bug is called fixed only if the replay was held against the recording up to its crash, and had all that the game had then.

use std::io;
use std::path::Path;

use super::Work;
use super::cause::Death;
use super::examine::{Doubts, HANG, Job, Reply};
use super::place::Place;
use super::record::{Ending, Record, Status, Trial};
use crate::child::{self, End, Next};

#[derive(Default)]
struct Heard {
    /// Stands for the program, its settings and its assets.
    game: String,
    has_reached: bool,
    place: Option<Place>,
    /// The latest, which a game that aborts on a panic leaves as its only word.
    panic: Option<Death>,
    divergence: Option<String>,
    last: Option<Reply>,
}

/// A status, with the reason unless it speaks for itself.
type Judgement = (Status, Option<String>);

fn unverified(reason: impl Into<String>) -> Judgement {
    (Status::Unverified, Some(reason.into()))
}

fn judge_survival(record: &Record, game: &str, doubts: &Doubts) -> Judgement {
    // That it has recurred on another build shows that the file holds all that the bug needs.
    let is_proven = record.proven.is_some();
    match doubts {
        Doubts { unchecked: Some(what), .. } => {
            unverified(format!("it survives, but this could not be compared: {what}"))
        }
        _ if record.proven.as_ref().is_some_and(|proof| proof.game == game) => {
            unverified("it survives now, but has recurred on this very build; see `check`")
        }
        _ if is_proven => (Status::Fixed, None),
        _ if matches!(record.ending, Ending::Killed) => {
            unverified("it survives; its process may have been ended from outside")
        }
        Doubts { lacks, .. } if !lacks.is_empty() => unverified(format!(
            "it survives, but lacks the private {}, which the game ran on",
            lacks.join(", ")
        )),
        Doubts { is_same_build: true, .. } => {
            unverified("it survives on the very build that died, so its cause was not recorded; see `check`")
        }
        _ => (Status::Fixed, None),
    }
}

impl Heard {
    fn hear(&mut self, reply: Reply, record: &Record) -> Next {
        match reply {
            Reply::Reached => {
                self.has_reached = true;
                self.panic = None;
                return if matches!(record.ending, Ending::Killed) {
                    Next::WaitAtMost(HANG)
                } else {
                    Next::Wait
                };
            }
            Reply::Located(place) => self.place = Some(place),
            Reply::Panicked(crash) => self.panic = Some(Death::Crash(crash)),
            Reply::Diverged(reason) => self.divergence = Some(reason),
            last => {
                self.last = Some(last);
                return Next::Done;
            }
        }
        Next::Wait
    }

    /// How the replay died, if the game is to blame.
    fn death(&self, end: &End, record: &Record) -> Option<Death> {
        let is_last_tick_of_killed = self.has_reached && matches!(record.ending, Ending::Killed);
        match (&self.last, end) {
            (Some(Reply::Crashed(crash)), _) => Some(Death::Crash(crash.clone())),
            (_, End::Died(_)) if self.panic.is_some() => self.panic.clone(),
            (_, End::Died(how)) if is_last_tick_of_killed => Some(Death::Abort(how.clone())),
            (_, End::Stalled) if is_last_tick_of_killed => Some(Death::Hang),
            _ => None,
        }
    }

    fn judge(&self, end: &End, record: &Record, death: Option<&Death>, is_alike: bool) -> Judgement {
        match (&self.divergence, death, &self.last, end) {
            (Some(reason), Some(death), ..) if !is_alike => {
                (Status::Diverged, Some(format!("{reason}, and dies in another way: {}", death.text())))
            }
            (Some(reason), ..) => (Status::Diverged, Some(reason.clone())),
            (_, Some(_), ..) if self.has_reached && is_alike => (Status::Recurs, None),
            (_, Some(death), ..) if self.has_reached => {
                (Status::Diverged, Some(format!("the replay dies in another way: {}", death.text())))
            }
            (_, Some(death), ..) => {
                (Status::Diverged, Some(format!("the replay dies earlier: {}", death.text())))
            }
            (.., Some(Reply::Survived(doubts)), _) => judge_survival(record, &self.game, doubts),
            (.., Some(Reply::CannotTell(reason)), _) => unverified(reason),
            (.., Some(Reply::Failed { reason, .. }), _) => (Status::Unreadable, Some(reason.clone())),
            (.., End::TooSlow | End::Stalled) => unverified("the replay takes too long; see --timeout"),
            (.., End::TooLarge) => unverified("the replay takes too much memory; see --memory"),
            (.., End::Died(how) | End::Stopped(how)) => {
                unverified(format!("the replay's process ends with {how}"))
            }
            (.., End::Done) => unverified("the replay's process has answered out of turn"),
        }
    }
}

pub(super) fn run(work: &Work<'_>, path: &Path, record: &Record) -> io::Result<Trial> {
    let mut heard = Heard { game: work.game.clone(), ..Heard::default() };
    let job = Job::Replay { position: work.triage.position.clone() };
    let end =
        child::run((work.program)(), path, &job, work.triage.limits, |reply| heard.hear(reply, record))?;
    let death = heard.death(&end, record);
    let is_alike = match (&record.ending, &death) {
        (Ending::Crashed(recorded), Some(death)) => Death::Crash(recorded.clone()).resembles(death),
        _ => heard.has_reached && heard.divergence.is_none(),
    };
    let (status, reason) = heard.judge(&end, record, death.as_ref(), is_alike);
    let may_pass =
        matches!(end, End::Stopped(_)) || matches!(heard.last, Some(Reply::Failed { may_pass: true, .. }));
    Ok(Trial {
        build: if may_pass { String::new() } else { work.build.clone() },
        status,
        reason,
        dies_otherwise: death.is_some() && !is_alike,
        death: death.filter(|_| is_alike),
        // An earlier build may have got further.
        place: heard.place.or_else(|| record.trial.as_ref()?.place.clone()),
    })
}

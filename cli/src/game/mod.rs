//! The commands that run a game, and the flags that start it for play.

mod ask;
mod bots;
mod cases;
mod check;
mod context;
mod lab;
mod minimize;
mod models;
mod play;
mod record;
mod rerun;
mod shot;
mod triage;
mod verify;

use afteraction_playtest::{AnyModel, Bots};
pub(crate) use context::{Build, Ran};
pub(crate) use lab::own_trial;
pub(crate) use play::Play;

use crate::output::{Output, Result};

#[derive(clap::Subcommand)]
pub(crate) enum GameCommand {
    /// Run without a window, at full speed, into a recording
    Record(record::Record),
    /// Re-simulate a recording and compare every tick
    Verify(verify::Verify),
    /// Run a recording's inputs on this build into a new recording
    Replay(rerun::Rerun),
    /// Seek to a tick and print the whole state
    State(rerun::ShowState),
    /// Search the state of every tick for a condition
    Find(ask::Find),
    /// Show who wrote a value, and what led to that
    Why(ask::Why),
    /// Print values as they change
    Watch(ask::Watch),
    /// Print what the game logs in some ticks, each line with its tick and message
    Trace(ask::Trace),
    /// Hunt for non-determinism, and find its cause by experiment
    Check(check::Check),
    /// Render a moment, or some ticks as an animation
    Shot(shot::Shot),
    /// Run the regression cases against their references
    Test(cases::Test),
    /// Make the cases' results their references
    Accept(cases::AcceptCases),
    /// Accept or reject each change of the cases, in a browser
    Review(cases::ReviewCases),
    /// Let bots search the level for holes, traps and crashes
    Playtest(bots::Playtest),
    /// Generate tests from the game's models, and run them
    Model(models::TestModels),
    /// Shrink a failing recording to the fewest inputs that still fail
    #[command(alias = "minimise")]
    Minimize(minimize::Minimize),
    /// Group a folder's crashes by cause, and say which this build still has
    Triage(triage::TriageFolder),
}

impl GameCommand {
    pub fn run(
        self,
        bots: Option<&Bots>,
        models: &[Box<dyn AnyModel>],
        build: &Build,
        output: Output,
    ) -> Result<Ran> {
        crate::progress::spin();
        match self {
            Self::Record(command) => command.run(build, output).map(Ran::Done),
            Self::Verify(command) => command.run(build, output).map(Ran::Done),
            Self::Replay(command) => command.run(build, output).map(Ran::Done),
            Self::State(command) => command.run(build, output).map(Ran::Done),
            Self::Find(command) => command.run(build, output).map(Ran::Done),
            Self::Why(command) => command.run(build, output).map(Ran::Done),
            Self::Watch(command) => command.run(build, output).map(Ran::Done),
            Self::Trace(command) => command.run(build, output).map(Ran::Done),
            Self::Check(command) => command.run(build, output),
            Self::Shot(command) => command.run(build, output),
            Self::Test(command) => command.run(build, output),
            Self::Accept(command) => command.run(build, output),
            Self::Review(command) => command.run(build, output),
            Self::Playtest(command) => command.run(build, bots, output).map(Ran::Done),
            Self::Model(command) => command.run(build, models, output).map(Ran::Done),
            Self::Triage(command) => command.run(build, output).map(Ran::Done),
            Self::Minimize(command) => command.run(build, models, output).map(Ran::Done),
        }
    }
}

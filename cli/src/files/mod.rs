//! The commands that need no game.

mod add_case;
mod builds;
mod cat;
mod coverage;
mod diff;
mod edit;
mod export;
mod images;
mod import;
mod info;
mod poses;
mod report;
mod selection;
mod share;
mod view;

pub(crate) use report::{print_findings, print_results, print_triage};
pub(crate) use view::View;

use crate::output::{Output, Result};

#[derive(clap::Subcommand)]
pub(crate) enum FileCommand {
    /// Show a recording's header, types, tags and keyframes, and where its bytes went
    Info(info::Info),
    /// Print messages
    Cat(cat::Cat),
    /// Show what changed between two recordings, first and overall
    Diff(diff::Compare),
    /// Scrub, inspect and compare recordings in a browser
    View(View),
    /// Make a log-only recording from logs in JSON, CSV, Parquet or MCAP
    Import(import::ImportLog),
    /// Write messages as JSON Lines, CSV, Parquet or MCAP
    Export(export::Export),
    /// Compare two images, or two folders of them
    Compare(images::CompareImages),
    /// Compare two recordings of a skeleton's poses, joint by joint
    PoseDiff(poses::ComparePoses),
    /// List the feature combinations that occur in real play and in no test
    Coverage(coverage::ListMissing),
    /// Merge the shards of a test, a playtest or a triage into one report
    Report(report::Report),
    /// Make a regression case of a recording
    AddCase(add_case::AddCase),
    /// Add a tag to a recording
    Tag(edit::AddTag),
    /// Cut some ticks into a file that replays alone
    Clip(edit::Clip),
    /// Make a copy or a page for others, without private data and absolute paths
    Share(share::Share),
    /// Save all that is intact in a damaged or unclosed recording
    Recover(edit::Recover),
    /// Print a script that completes these commands in a shell
    Completions(crate::help::Completions),
}

impl FileCommand {
    /// `program` is the whole command line that this is a part of.
    pub fn run(self, program: clap::Command, output: Output) -> Result {
        // These write to the terminal themselves.
        if !matches!(self, Self::Cat(_) | Self::Completions(_)) {
            crate::progress::spin();
        }
        match self {
            Self::Completions(command) => command.run(program),
            Self::Info(command) => command.run(output),
            Self::Cat(command) => command.run(output),
            Self::Diff(command) => command.run(None, output),
            Self::View(command) => command.run(output),
            Self::Import(command) => command.run(output),
            Self::Export(command) => command.run(output),
            Self::Compare(command) => command.run(output),
            Self::Coverage(command) => command.run(output),
            Self::PoseDiff(command) => command.run(output),
            Self::Report(command) => command.run(output),
            Self::AddCase(command) => command.run(output),
            Self::Tag(command) => command.run(output),
            Self::Clip(command) => command.run(output),
            Self::Share(command) => command.run(output),
            Self::Recover(command) => command.run(output),
        }
    }
}

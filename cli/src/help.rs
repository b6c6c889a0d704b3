//! The examples under each command's `--help`, and shell completions.

use std::io::{self, Write};

use clap::Command;

use crate::output::{Outcome, Result, ignore_closed_pipe};

const EXIT_CODES: &str =
    "Exit codes: 0 same or passed, 1 different or failed, 2 could not do it, 3 incomplete.";

/// Each starts with its command.
const EXAMPLES: &[&str] = &[
    "info run.aarec",
    "info crashes --only channel=beta --since 2026-03-14",
    "cat run.aarec --from 1m30s --to 1m31s --type hit",
    "cat run.aarec --inputs --json",
    "cat run.aarec --type hit --where 'damage>20'",
    "diff before.aarec after.aarec",
    "diff before.aarec after.aarec --abs 0.001 --ignore hit.at --html diff.html",
    "diff before.aarec after.aarec --shift auto --match-actors --key world.units=id",
    "diff before.aarec after.aarec --old-build old/game --new-build new/game",
    "view run.aarec --at 1m30s",
    "view before.aarec after.aarec --no-open",
    "import log.csv --actor player -o run.aarec",
    "export run.aarec -o hits.csv --type hit",
    "compare reference.png actual.png --diff diff.png",
    "pose-diff reference.poses.aarec actual.poses.aarec",
    "coverage --production recordings --tests cases",
    "report shard-1 shard-2 -o report",
    "add-case small.aarec -o cases/fell-off",
    "tag run.aarec --tick 2m05s boss-fight",
    "clip run.aarec --from tag:boss-fight --to 3m -o boss.aarec",
    "share crash.aarec -o for-the-forum.aarec",
    "share run.aarec --from 1:20 --to 1:30 -o bug.html",
    "recover damaged.aarec -o saved.aarec",
    "completions bash",
    "record --ticks 600 -o run.aarec",
    "record --inputs keys.csv --seed 7 -o run.aarec",
    "verify run.aarec",
    "verify run.aarec --set speed=2.5",
    "verify run.aarec --rename world=level --ignore particles",
    "replay before.aarec -o after.aarec --set speed=2.5",
    "state run.aarec --tick 20s --part score",
    "state run.aarec --tick 20s --path 'tank.*.health'",
    "find run.aarec 'tank.*.health<20'",
    "why run.aarec tank.player.health --tick 550",
    "watch run.aarec tank.player.health score --csv",
    "trace run.aarec --from 548 --to 550",
    "check run.aarec",
    "shot run.aarec --tick tag:boss-fight -o pictures",
    "shot run.aarec --tick 10s --to 12s -o pictures",
    "test cases --out report",
    "test cases --shard 1/4 --out shard-1",
    "accept cases --filter ambush",
    "accept cases --from report-of-ci --force",
    "review cases",
    "playtest --out findings",
    "model",
    "minimize crash.aarec -o small.aarec",
    "triage crashes",
    "triage s3://bucket/crashes --only version=1.2 --out report",
];

fn examples<'a>(command: &'a str) -> impl Iterator<Item = &'static str> + 'a {
    EXAMPLES.iter().copied().filter(move |example| example.split(' ').next() == Some(command))
}

pub(crate) fn with_examples(program: Command) -> Command {
    let name = program.get_name().to_owned();
    let about = format!("`{name} help COMMAND` has each command's flags and examples.\n{EXIT_CODES}");
    program.after_help(about).mut_subcommands(|command| {
        let lines: String =
            examples(command.get_name()).map(|example| format!("\n  {name} {example}")).collect();
        if lines.is_empty() { command } else { command.after_help(format!("Examples:{lines}")) }
    })
}

#[derive(clap::Args)]
pub(crate) struct Completions {
    /// The shell that is to load it
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut program: Command) -> Result {
        // The shell knows the program by its file's name, which need not be the game's.
        let file = std::env::current_exe().ok().and_then(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        let (name, mut script) = (file.unwrap_or_else(|| program.get_name().to_owned()), Vec::new());
        clap_complete::generate(self.shell, &mut program, name, &mut script);
        ignore_closed_pipe(io::stdout().write_all(&script)).map(|()| Outcome::Same)
    }
}

//! What needs the real programs: the standalone binary's exports, and commands that start processes.
//!
//! `check` and `test` start their own executable again, so this file is a game as well as a test, and has its own `main`.

use std::fs::File;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicU64, Ordering};

use afteraction::Launch;
use afteraction_capture::Capture;
use afteraction_core::{Game, State, Tick, ValueError};
use libtest_mimic::{Arguments, Trial};
use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::{Value, json};

const STANDALONE: &str = env!("CARGO_BIN_EXE_afteraction");

fn faulty_game(fault: String) -> Game {
    static SEEDED: AtomicU64 = AtomicU64::new(1);
    Game::new("faulty", "1", move |_: &(), game| {
        let fault = fault.clone();
        game.component("suspect", (0u8, 0u64)).on(move |(_, value), _: &Tick, ctx| match &*fault {
            _ if ctx.tick() != 9 => {}
            "process id" => *value = std::process::id().into(),
            "seeded global" => {
                *value = afteraction_core::Rng::new(SEEDED.fetch_add(1, Ordering::Relaxed), "").below(1000)
            }
            "panic" => panic!("planted"),
            _ => {}
        });
    })
}

fn run(mut command: Command, folder: &Path, code: i32, line: &str) -> Value {
    let output = command.args(line.split(' ')).arg("--json").current_dir(folder).output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{line}: {output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn game_with(fault: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env("FAULT", fault);
    command
}

/// What follows the first word of a printed command, which must start this very file when pasted in the folder.
fn arguments_to_this_program<'a>(command: &'a Value, folder: &Path) -> &'a str {
    let (program, arguments) = command.as_str().unwrap().split_once(' ').unwrap();
    let in_home = program.strip_prefix("~/").map(|rest| std::env::home_dir().unwrap().join(rest));
    let program = in_home.unwrap_or_else(|| folder.join(program));
    assert_eq!(program.canonicalize().unwrap(), std::env::current_exe().unwrap().canonicalize().unwrap());
    arguments
}

fn check_tells_apart_what_only_a_fresh_process_can() {
    for (fault, kind) in [("process id", "per_process"), ("seeded global", "static_state")] {
        let folder = tempfile::tempdir().unwrap();
        run(game_with(fault), folder.path(), 0, "record -o a --ticks 20");
        let findings = &run(game_with(fault), folder.path(), 1, "check a")["findings"];
        let found = ["kind", "tick", "part", "field"].map(|key| &findings[0][key]);
        assert_eq!((json!(found), &findings[1]), (json!([kind, 9, "suspect", "1"]), &Value::Null));
    }
}

fn a_game_panic_exits_with_1_and_a_difference_of_hashes_prints_commands() {
    let folder = tempfile::tempdir().unwrap();
    let game = |fault, code, line| run(game_with(fault), folder.path(), code, line);
    assert!(
        game("panic", 1, "record -o crash --ticks 20")["error"].as_str().unwrap().contains("tick 9: planted")
    );
    assert_eq!(game("panic", 1, "verify crash")["crash"]["recurred"], true);
    assert_eq!(game("panic", 0, "check crash")["findings"], json!([]));
    game("none", 0, "record -o a --ticks 20 --hashes-only");
    game("seeded global", 0, "replay a -o b --hashes-only");
    let printed = &game("none", 1, "diff a b")["commands"][1];
    assert_eq!(arguments_to_this_program(printed, folder.path()), "state b --tick 10 --part suspect");
    assert_ne!(
        game("seeded global", 0, "state b --tick 10 --part suspect")["state"],
        json!({ "suspect": [0, 0] })
    );
}

fn a_tolerance_on_hashes_is_incomplete_and_the_printed_commands_settle_it() {
    let folder = tempfile::tempdir().unwrap();
    let game = |fault, code, line: &str| run(game_with(fault), folder.path(), code, line);
    game("none", 0, "record -o a.aarec --ticks 20 --hashes-only");
    game("seeded global", 0, "replay a.aarec -o b.aarec --hashes-only");
    game("none", 0, "diff a.aarec a.aarec --abs 1000");

    let report = game("none", 3, "diff a.aarec b.aarec --abs 1000");
    let shortfall = &report["incomplete"][0];
    assert_eq!(shortfall["kind"], "no_values");
    let commands = shortfall["commands"].as_array().unwrap();
    let settled = [("none", &commands[0]), ("seeded global", &commands[1])].map(|(fault, command)| {
        let line = arguments_to_this_program(command, folder.path());
        game(fault, 0, line);
        line.split(' ').skip_while(|word| *word != "-o").nth(1).unwrap()
    });
    game("none", 0, &format!("diff {} --abs 1000", settled.join(" ")));
    game("none", 1, &format!("diff {} --abs 0.5", settled.join(" ")));
}

fn parquet_and_mcap_read_back_with_their_types() {
    let folder = tempfile::tempdir().unwrap();
    let log = r#"{"tick":60,"type":"hit","actor":"orc","value":{"id":18446744073709551615,"at":{"x":1},"crit":true}}
        {"tick":61,"type":"hit","value":{"id":2,"at":{"x":-0.5},"crit":null}}"#;
    std::fs::write(folder.path().join("log"), log).unwrap();
    for line in ["import log -o a", "export a -o a.parquet", "export a -o a.mcap"] {
        assert_eq!(run(Command::new(STANDALONE), folder.path(), 0, line)["messages"], 2);
    }
    let table = SerializedFileReader::new(File::open(folder.path().join("a.parquet")).unwrap()).unwrap();
    let cells = |row: parquet::record::Row| {
        let wanted = row
            .get_column_iter()
            .filter(|(name, _)| ["tick", "actor", "at.x", "crit", "id"].contains(&name.as_str()));
        wanted.map(|(_, cell)| format!("{cell:?}")).collect::<Vec<_>>().join(" ")
    };
    let rows: Vec<String> = table.get_row_iter(None).unwrap().map(|row| cells(row.unwrap())).collect();
    assert_eq!(
        rows,
        [
            "Long(60) Str(\"orc\") Double(1.0) Bool(true) ULong(18446744073709551615)",
            "Long(61) Null Double(-0.5) Null ULong(2)"
        ]
    );

    let bytes = std::fs::read(folder.path().join("a.mcap")).unwrap();
    let messages: Vec<_> = mcap::MessageStream::new(&bytes).unwrap().map(Result::unwrap).collect();
    let [payload, schema] = [&messages[0].data, &messages[0].channel.schema.as_ref().unwrap().data]
        .map(|bytes| serde_json::from_slice::<Value>(bytes).unwrap());
    assert_eq!(
        (messages.len(), &*messages[0].channel.topic, messages[0].log_time),
        (2, "/hit", 1_000_000_000)
    );
    assert_eq!(
        (&payload["value"]["id"], &schema["properties"]["value"]["properties"]["crit"]),
        (&json!(u64::MAX), &json!({ "type": "boolean" }))
    );
}

/// A capture with a comparison of its own: the suspect's value may grow, but not shrink.
struct HighScore;

impl Capture for HighScore {
    fn take(&mut self, state: &State) -> Result<afteraction_core::Value, ValueError> {
        afteraction_core::Value::of(&state.get::<(u8, u64)>().1)
    }

    fn compare(
        &self,
        reference: &afteraction_core::Value,
        actual: &afteraction_core::Value,
        _: f64,
    ) -> Vec<String> {
        Vec::from_iter((actual.as_f64() < reference.as_f64()).then(|| "it has shrunk".to_owned()))
    }
}

fn a_game_without_a_renderer_runs_data_cases_and_a_crash_fails_only_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let game = |fault, code, line| run(game_with(fault), folder.path(), code, line);
    for (name, ticks, kind) in
        [("cases/early", 5, "state"), ("cases/late", 20, "high_score"), ("drawn", 1, "screenshot")]
    {
        let case = format!(
            "ticks = {ticks}\nmessages = false\n[[capture]]\nname = 'x'\nkind = '{kind}'\nat = {ticks}"
        );
        std::fs::create_dir_all(folder.path().join(name)).unwrap();
        std::fs::write(folder.path().join(name).join("case.toml"), case).unwrap();
    }
    game("seeded global", 0, "accept");
    assert_eq!(game("none", 1, "test")["cases"][0]["failures"], json!(["x.20: it has shrunk"]));
    game("none", 0, "accept");
    game("process id", 0, "test");
    let crashed = game("panic", 1, "test");
    assert!(
        crashed["passed"] == 1 && crashed["cases"][0]["failures"][0].as_str().unwrap().contains("planted")
    );
    assert!(game("none", 2, "test drawn")["error"].as_str().unwrap().contains("drew no picture"));
}

fn main() -> ExitCode {
    if let Ok(fault) = std::env::var("FAULT") {
        let mut launch = afteraction_cli::launch(&faulty_game(fault));
        if let Launch::Capture(job) = &mut launch {
            job.add_capture("high_score", HighScore);
        }
        return launch.exit_code();
    }
    macro_rules! trials {
        ($($test:ident),*) => { vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*] };
    }
    let trials = trials![
        check_tells_apart_what_only_a_fresh_process_can,
        a_game_panic_exits_with_1_and_a_difference_of_hashes_prints_commands,
        a_game_without_a_renderer_runs_data_cases_and_a_crash_fails_only_its_own,
        a_tolerance_on_hashes_is_incomplete_and_the_printed_commands_settle_it,
        parquet_and_mcap_read_back_with_their_types
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

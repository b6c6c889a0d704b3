//! What is exported can be imported, and is the same.

use std::fs::File;
use std::path::PathBuf;

use afteraction::exchange::{Import, Selection, export};
use afteraction::recording::Destination;
use afteraction::{Diff, Game, Recorder, Recording, Rules};
use parquet::file::reader::{FileReader, SerializedFileReader};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Log, import, import_paths};

const ENDINGS: [&str; 4] = ["jsonl", "csv", "parquet", "mcap"];

fn exported(log: &Log, ending: &str) -> PathBuf {
    let destination = Destination::new(log.path(format!("export.{ending}"))).overwrite(true);
    export(&log.recording, &Selection::default(), &destination, |_| {}).unwrap();
    destination.path().to_owned()
}

#[track_caller]
pub(super) fn assert_survives_every_export(log: &Log) {
    for ending in ENDINGS {
        let again = import_paths(&[exported(log, ending)], &Import::default()).unwrap();
        let report = log.diff(&again, Rules::new());
        assert!(report.is_same(), "{ending}: {:?}\n{:?}", report.first, report.type_changes);
    }
}

fn lines(messages: impl IntoIterator<Item = (&'static str, Json)>) -> Log {
    let line = |(tick, (type_name, value))| {
        format!("{}\n", json!({ "tick": tick, "type": type_name, "value": value }))
    };
    import(messages.into_iter().enumerate().map(line).collect::<String>())
}

/// Each row's cells that are not null, as `name=Cell`.
fn parquet_rows(log: &Log) -> Vec<String> {
    let reader = SerializedFileReader::new(File::open(exported(log, "parquet")).unwrap()).unwrap();
    let row_text = |row: parquet::record::Row| {
        let cells = row.get_column_iter().skip(7).filter(|(name, _)| *name != "recording");
        let cells =
            cells.map(|(name, cell)| format!("{name}={cell:?}")).filter(|cell| !cell.ends_with("=Null"));
        cells.collect::<Vec<_>>().join(" ")
    };
    reader.get_row_iter(None).unwrap().map(|row| row_text(row.unwrap())).collect()
}

fn awkward_value() -> impl Strategy<Value = Json> {
    const KEYS: &[&str] = &[
        "x",
        "X",
        "value",
        "Value",
        "tick",
        "Type",
        "recording",
        "0",
        "1",
        "",
        "a.b",
        "a",
        "b",
        "value.x",
        r"\0",
        r"a\",
        "=k",
        "é;-",
    ];
    const TEXTS: &[&str] = &[
        "",
        " ",
        "7",
        "007",
        "1,5",
        "1e3",
        "true",
        "null",
        "NA",
        "NaN",
        "nan",
        "-inf",
        "[1]",
        "{}",
        "(1, 2)",
        "'",
        "''a",
        "\"q\"",
        "=1",
        "a;=1",
        "a;'b",
        "\t",
        "x\r",
        "a\n1,2",
        "# c",
        "\0",
        "x",
        "a",
        "\u{feff}",
        "\u{10ffff}",
    ];
    let leaf = prop_oneof![
        proptest::sample::select(TEXTS).prop_map(Json::from),
        proptest::sample::select(vec![
            json!(null),
            json!(true),
            json!(-3),
            json!(0.1),
            json!(1.234),
            json!(1e300),
            json!(1e-7)
        ]),
        proptest::sample::select(vec![json!(u64::MAX), json!(i64::MIN), json!((1_u64 << 53) + 1)]),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let fields = proptest::collection::vec((proptest::sample::select(KEYS), inner.clone()), 0..4);
        prop_oneof![1 => proptest::collection::vec(inner, 0..3).prop_map(Json::from), 4 => fields.prop_map(Json::from_iter)]
    })
}

#[test]
fn any_log_is_the_same_after_each_export() {
    let config = Config { cases: 96, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let messages = proptest::collection::vec(
        (proptest::sample::select(&["hit", "Hit", "/a", "7", "=t"][..]), awkward_value()),
        1..8,
    );
    let survives = |messages| {
        assert_survives_every_export(&lines(messages));
        Ok(())
    };
    runner.run(&messages, survives).unwrap();
}

#[test]
fn the_deepest_value_and_the_widest_map_survive() {
    for (open, close) in [("[", "]"), ("{\"k\":", "}")] {
        let deep = |leaf: u8| {
            import(format!(
                r#"{{"tick":0,"type":"t","value":{}{leaf}{}}}"#,
                open.repeat(256),
                close.repeat(256)
            ))
        };
        assert_survives_every_export(&deep(1));
        assert!(!deep(1).diff(&deep(2), Rules::new()).is_same());
    }
    let keys = |count: u32| (0..count).map(|key| (format!("k{key}"), json!({ "n": key }))).collect::<Json>();
    assert_survives_every_export(&lines([
        ("few", json!({ "map": keys(2), "x": 1 })),
        ("many", json!({ "map": keys(300) })),
    ]));
    assert_survives_every_export(&lines([("root", keys(5000))]));
}

#[derive(Serialize, Deserialize)]
enum Order {
    Wait,
    Walk { to: (f32, Option<u8>) },
    Say(String),
}

#[derive(Serialize, Deserialize)]
struct Command {
    order: Order,
    value: u128,
    path: Vec<[f32; 2]>,
    aim: [f64; 2],
}

#[test]
fn a_typed_recording_has_the_same_messages_after_each_export() {
    let game = Game::new("orders", "1", |_: &(), bus| {
        bus.input::<Command>("command");
        bus.input::<Order>("order");
    });
    let log = import("frame,x\n1,1\n");
    let mut bus = game.start(0).unwrap();
    let recorder = Recorder::to_file(log.path("typed")).attach(&mut bus).unwrap();
    let orders = || {
        [
            Order::Wait,
            Order::Walk { to: (0.1, None) },
            Order::Walk { to: (1.0, Some(2)) },
            Order::Say("7".to_owned()),
        ]
    };
    for (order, alone) in orders().into_iter().zip(orders()) {
        bus.input(Command {
            order,
            value: u128::MAX,
            path: vec![[0.1, f32::NAN]],
            aim: [f64::INFINITY, -0.5],
        })
        .unwrap();
        bus.input(alone).unwrap();
        bus.step().unwrap();
    }
    recorder.finish(&bus).unwrap();
    let typed = Log { recording: Recording::open(log.path("typed")).unwrap(), ..log };
    for ending in ENDINGS {
        let again = import_paths(&[exported(&typed, ending)], &Import::default()).unwrap();
        let report =
            Diff::new(&typed.recording, &again.recording).rules(Rules::new().messages_only()).run().unwrap();
        assert!(
            report.is_same() && again.records().iter().all(|record| record.input),
            "{ending}: {:?}",
            report.first
        );
    }
}

#[test]
fn a_parquet_column_has_its_name_whichever_message_came_first() {
    let [hit, buff] = [("hit", json!({ "damage": 25 })), ("buff", json!({ "Damage": 2 }))];
    assert_eq!(parquet_rows(&lines([hit.clone(), buff.clone()])), ["damage=Long(25)", "damage=Long(2)"]);
    assert_eq!(parquet_rows(&lines([buff, hit])), ["damage=Long(2)", "damage=Long(25)"]);
    let [lower, upper] = [("hit", json!({ "x": 1 })), ("hit", json!({ "X": 2 }))];
    assert_eq!(parquet_rows(&lines([upper, lower])), ["value.X=Long(2)", "x=Long(1)"]);
}

#[test]
fn parquet_keeps_ids_exact_beside_floats_and_a_dotted_key_beside_a_field() {
    let ids = lines([json!(76_561_198_000_000_001_u64), json!(0.5)].map(|id| ("t", json!({ "id": id }))));
    assert_eq!(parquet_rows(&ids), [r#"id=Str("76561198000000001")"#, r#"id=Str("0.5")"#]);
    let floats = lines([json!(3), json!(0.5), json!("NaN")].map(|x| ("t", json!({ "x": x }))));
    assert_eq!(parquet_rows(&floats), ["x=Double(3.0)", "x=Double(0.5)", "x=Double(NaN)"]);
    let dotted = lines([("t", json!({ "pos": { "x": 1 }, "pos.x": 2 }))]);
    assert_eq!(parquet_rows(&dotted), [r"pos.x=Long(1) pos\.x=Long(2)"]);
}

#[test]
fn csv_has_a_byte_order_mark_and_no_formula_under_any_separator() {
    let log = lines([("a;=b", json!({ "t;@k": "gg;=1+1;\t+2\n\"-3|=4", "list": ["x;=5"] }))]);
    let text = std::fs::read_to_string(exported(&log, "csv")).unwrap();
    assert!(text.starts_with("\u{feff}tick,"));
    let is_formula = |cell: &&str| cell.trim_start_matches(['"', ' ']).starts_with(['=', '+', '-', '@']);
    assert_eq!(text.split([';', '\t', '|', ',', '\n']).find(is_formula), None);
}

#[test]
fn an_mcap_schema_has_only_what_foxglove_accepts() {
    let value = |mixed: Json| {
        (
            "t",
            json!({ "mixed": mixed, "grid": [[1]], "holes": [1, null], "gone": null, "list": [{ "x": 1 }] }),
        )
    };
    let bytes = std::fs::read(exported(&lines([value(json!(1)), value(json!("a"))]), "mcap")).unwrap();
    let message = mcap::MessageStream::new(&bytes).unwrap().next().unwrap().unwrap();
    let schema: Json = serde_json::from_slice(&message.channel.schema.as_ref().unwrap().data).unwrap();
    let list = json!({ "type": "array", "items": { "type": "object", "properties": { "x": { "type": "number" } } } });
    assert_eq!(schema["properties"]["value"], json!({ "type": "object", "properties": { "list": list } }));
}

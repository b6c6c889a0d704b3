//! Finding the column that gives the time.

use std::num::NonZeroU32;

use afteraction::Rules;
use afteraction::compare::Shift;
use afteraction::exchange::{Column, DateOrder, Import, TimeUnit};
use serde_json::json;

use super::{assert_refused, import, import_files, import_with, named};

fn table(header: &str, cells: &[&str]) -> String {
    format!("{header},x\n{}", cells.iter().map(|cell| format!("{cell},1\n")).collect::<String>())
}

#[test]
fn each_way_to_write_a_time_gives_the_same_ticks() {
    for (header, cells) in [
        ("FRAME", ["0", "30", "120"]),
        ("frameId", ["0", "30.0", "0120"]),
        ("Time", ["0", "0.499", "2"]),
        ("Time (ms)", ["0", "500", "2000"]),
        ("timestamp", ["1700000000", "1700000000.5", "1700000002"]),
        ("ts", ["1700000000000", "1700000000500", "1700000002000"]),
        ("timestamp", ["1700000000000000000", "1700000000500000000", "1700000002000000000"]),
        ("time_min", ["0", "0.008333", "0.033333"]),
        ("date", ["45365", "45365.000005787", "45365.000023148"]),
        ("time", ["0 days 00:00:00", "0 days 00:00:00.500000", "0 days 00:00:02"]),
        ("time", ["00:00:00", "00:00:00.50", "00:00:02"]),
        ("time", ["2024-12-31T23:59:59Z", "2025-01-01T01:59:59.5+02:00", "2025-01-01T00:00:01Z"]),
        ("Date", ["31/12/2024 23:59:59", "31/12/2024 23:59:59.5", "01/01/2025 00:00:01"]),
        ("date,time", ["2024-12-31,23:59:59", "2024-12-31,23:59:59.5", "2025-01-01,00:00:01"]),
    ] {
        assert_eq!(import(table(header, &cells)).ticks(), [0, 30, 120], "{header}: {cells:?}");
    }
}

#[test]
fn a_frame_is_preferred_to_seconds_and_flags_override_that() {
    let log = "timestamp,time,frame,delta_time\n1700000000,5,7,0.1\n1700000001,6,8,0.2\n";
    let found = import(log);
    assert_eq!((found.ticks(), found.summary.logs[0].time.as_deref()), (vec![7, 8], Some("frame")));
    assert_eq!(found.values()[0], json!({ "timestamp": 1_700_000_000, "time": 5, "delta_time": 0.1 }));
    assert_eq!(import(log.replace("frame", "hp")).ticks(), [300, 360]);
    let in_ms = Import {
        time: named("TIME"),
        unit: Some(TimeUnit::Milliseconds),
        rate: NonZeroU32::new(1000),
        ..Import::default()
    };
    assert_eq!(import_with(log, &in_ms).ticks(), [5, 6]);
    assert_eq!(import_with(log, &Import { time: Column::None, ..Import::default() }).ticks(), [0, 1]);
    assert_eq!(import("time,utc_time\n12,1700000000000\n512,1700000000500\n").ticks(), [0, 30]);
    assert_eq!(import("TimeInCounts,x\n2076674276,1\n2077008319,2\n").ticks(), [0, 1]);
    assert_eq!(import("20240101T100000.0,1\n20240101T100000.5,2\n").ticks(), [0, 30]);
    assert_eq!(import("hp,lap_time\n9,61.2\n8,59.9\n").ticks(), [0, 1]);
}

#[test]
fn two_readings_that_are_as_good_are_both_named() {
    assert_refused("tick,frame\n1,2\n2,4\n", &["--time tick", "--time frame"]);
    assert_eq!(import("tick,frame\n1,1\n2,2\n").ticks(), [1, 2]);
    let steps: Vec<_> = (0..20).map(|row| (row * 50 / 3).to_string()).collect();
    assert_refused(
        table("time", &steps.iter().map(String::as_str).collect::<Vec<_>>()),
        &["--unit s", "--unit ms"],
    );
    assert_refused(table("timestamp", &["45365.416667", "45365.416678"]), &["--unit s", "--unit serial"]);
    assert_refused(table("ticks", &["638400000000000000", "638400000000166667"]), &["rather counts time"]);
    let dates = table("date", &["01/02/2024 10:00", "01/03/2024 10:00"]);
    assert_refused(&dates, &["01/02/2024", "--date-order dmy", "--date-order mdy"]);
    let month_first =
        import_with(&dates, &Import { date_order: Some(DateOrder::MonthFirst), ..Import::default() });
    assert_eq!(month_first.values()[1]["date"], "2024-01-03T10:00:00");
    assert_eq!(month_first.ticks(), [0, 24 * 3600 * 60]);
}

#[test]
fn negative_frames_begin_at_tick_zero_and_stay_in_their_field() {
    let log = import(table("frame", &["-123", "-122", "5"]));
    assert_eq!((log.ticks(), log.summary.origin.as_deref()), (vec![0, 1, 128], Some("frame -123")));
    assert_eq!(log.values()[2]["frame"], 5);
}

#[test]
fn an_idle_hour_takes_under_ten_kilobytes_and_a_month_gets_longer_ticks() {
    for log in [table("time", &["0", "3600"]), table("frame", &["0", "216000"])].map(import) {
        assert_eq!(log.ticks(), [0, 216_000]);
        assert!(log.size() < 10_000, "{}", log.size());
    }
    let month = import(table("date", &["2024-01-01", "2024-01-08", "2024-01-31"]));
    assert_eq!((month.summary.rate, month.ticks()[1]), (1.0, 7 * 86_400));
}

#[test]
fn a_row_without_a_readable_time_is_an_error_with_its_line() {
    assert_refused(table("time", &["0.5", "soon", "0.7"]), &["line 3", "\"soon\""]);
    assert_refused(table("frame", &["1", "2", "2.5"]), &["line 4", "whole number"]);
    assert_refused(table("time", &["5 past 3"]), &["line 2", "--time none"]);
    assert_refused(table("time", &["00:01:500", "00:02:000", "00:02:250"]), &["line 2"]);
    let holed = table("frame", &["", "4", "", "6"]);
    assert_refused(&holed, &["line 4", "--fill-time"]);
    assert_eq!(import_with(holed, &Import { fills_time: true, ..Import::default() }).ticks(), [4, 4, 4, 6]);
}

#[test]
fn a_shift_leaves_out_the_time_and_nothing_else() {
    let trial = |start: f64, last: u32| {
        import(format!("time,x\n{start},1\n{},2\n{},{last}\n", start + 0.5, start + 1.0))
    };
    let auto = || Rules::new().shift(Shift::Auto);
    let report = trial(1.0, 3).diff(&trial(8.0, 3), auto());
    assert!(
        report.is_same() && report.shift == 420 && report.notes.concat().contains("row.time"),
        "{report:?}"
    );
    assert_eq!(trial(1.0, 3).diff(&trial(8.0, 4), auto()).changed, 1);
    assert_eq!(trial(1.0, 3).diff(&trial(1.001, 3), Rules::new()).changed, 3);
}

#[test]
fn several_logs_merge_by_a_time_that_all_have() {
    let moves = b"frame,time,player\n1,0.5,a\n2,1.5,a\n".as_slice();
    let chat = br#"{"Time": 1, "type": "chat"}"#.as_slice();
    let options = Import { actor: named("player"), ..Import::default() };
    let merged = import_files(&[("moves.csv", moves), ("chat.jsonl", chat)], &options).unwrap();
    let brief: Vec<_> = merged.records().iter().map(|it| json!([it.tick, it.type_name, it.actor])).collect();
    assert_eq!(json!(brief), json!([[30, "row", "a"], [60, "chat", null], [90, "row", "a"]]));
    let dated = b"time,x\n2024-01-01T00:00:00Z,1\n".as_slice();
    let refused = import_files(&[("moves.csv", moves), ("dated.csv", dated)], &options).err().unwrap();
    assert!(refused.contains("dated.csv") && refused.contains("cannot be merged"), "{refused}");
}

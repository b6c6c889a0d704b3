//! JSON Lines, arrays and documents.

use afteraction::exchange::Import;
use serde_json::json;

use super::{assert_refused, import, import_files, import_with};

const ROWS: [&str; 2] = [r#"{"frame": 1, "hp": [3, null]}"#, r#"{"hp": {"max": NaN}, "frame": 4}"#];

fn records(path: &str) -> Import {
    Import { records: Some(path.to_owned()), ..Import::default() }
}

#[test]
fn rows_are_the_same_in_lines_in_an_array_and_in_a_document() {
    let [lines, list] = ["\n", ",\n"].map(|between| ROWS.join(between));
    let document = format!(r#"{{"version": "1", "run": {{"frames": [{list}], "tags": ["a"]}}}}"#);
    for text in [&lines, &lines.replace(", ", ",\n  "), &format!("[{list}]"), &document] {
        let log = import(text);
        assert_eq!(log.ticks(), [1, 4], "{text}");
        assert_eq!(log.values(), json!([{ "hp": [3, null] }, { "hp": { "max": "NaN" } }]));
        assert_eq!(log.records()[0].type_name, "row");
    }
    assert_eq!(import(&document).notes(), r#"the rest of the document is left out: "version", "run.tags""#);
}

#[test]
fn a_document_with_several_lists_asks_which() {
    let document = r#"{"states": [{"x": 1}, {"x": 2}], "actions": [{"go": true}]}"#;
    assert_refused(document, &["--records states", "--records actions"]);
    assert_eq!(import_with(document, &records("states")).ticks(), [0, 1]);
    let misspelt = import_files(&[("log", document.as_bytes())], &records("state")).err().unwrap();
    assert!(misspelt.contains("no list at \"state\"") && misspelt.contains("--records states"), "{misspelt}");
    let by_id = import_with(r#"{"events": {"7": {"frame": 2}, "9": {"frame": 1}}}"#, &records("events"));
    assert_eq!(by_id.values(), json!([{ "key": "9" }, { "key": "7" }]));
    assert_eq!(import(r#"{"frame": 3, "players": [{"x": 1}, {"x": 2}]}"#).ticks(), [3]);
}

#[test]
fn a_row_is_whole_wherever_the_reading_buffer_ends() {
    let row =
        |frame: usize| json!({ "frame": frame, "text": "é\"".repeat(frame * 997 % 1500), "n": 123_456_789 });
    let mut rows: Vec<_> = (0..300).map(row).collect();
    rows[150]["text"] = json!("long".repeat(200_000));
    let log = import(json!({ "before": [[rows[150]["text"]]], "rows": rows }).to_string());
    rows.iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("frame"));
    assert!(log.values() == json!(rows));
}

#[test]
fn keys_beside_a_value_are_kept_as_its_fields() {
    let log = import(
        r#"{"tick": 1, "type": "a", "value": {"x": 1}, "level": "cave", "cause": "fire"}
           {"tick": 1, "type": "b", "value": 5, "sender": "bob"}
           {"tick": 1, "type": "c", "value": {"x": 1}, "x": 2}"#,
    );
    let expected = json!([{ "x": 1, "level": "cave", "cause": "fire" }, { "value": 5, "sender": "bob" }, { "value": { "x": 1 }, "x": 2 }]);
    assert_eq!(log.values(), expected);
    assert_eq!(
        import(r#"{"tick": 1, "type": "ack", "seq": 5, "value": 3}"#).values(),
        json!([{ "seq": 5, "value": 3 }])
    );
    assert_eq!(
        import(r#"{"time": 1, "event": "gold", "value": 5}"#).values(),
        json!([{ "time": 1, "value": 5 }])
    );
}

#[test]
fn json_that_is_broken_or_cut_short_is_an_error_with_its_line() {
    let [first, second] = ROWS;
    assert_refused(format!("{first}\n\n{{\"frame\": 2\n{second}\n"), &["line 3"]);
    assert_refused(format!("{{\"frame\": 0, \"x\": oops}}\n{first}"), &["line 1"]);
    assert_refused(format!("{first}\n[1, 2]\n"), &["line 2", "not an object"]);
    assert_refused("[1, 2]\n[3, 4]\n", &["line 2"]);
    assert_refused(format!("[{first},\n{second}"), &["line 2", "ends before"]);
    assert_refused(format!("{{\"rows\": [{first}], \"after\": [1,"), &["line 1"]);
    assert_refused(
        [first.as_bytes(), b"\n{\"frame\": 2, \"x\": \"\xe9 \"}"].concat(),
        &["line 2", "--encoding"],
    );
    assert_refused(format!("{{\"x\": {}1{}}}", "[".repeat(256), "]".repeat(256)), &["line 1", "256"]);
    assert_refused("[".repeat(100_000), &["line 1", "256"]);
    let packed = zstd::encode_all(first.as_bytes(), 1).unwrap();
    assert_refused(&packed[..packed.len() - 3], &["cannot be read to its end"]);
}

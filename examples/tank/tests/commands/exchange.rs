//! Import, export, and the page that `diff` writes.

use serde_json::json;

use crate::SKIRMISH;
use crate::shell::Shell;

const LOG: &str = r#"{"tick":5,"type":"move","actor":"hero","value":{"x":1,"id":18446744073709551615,"note":null}}
{"tick":5,"type":"move","actor":7,"value":{"x":1.5,"id":-9223372036854775807}}
{"tick":200,"type":"ping"}
"#;

fn import(shell: &Shell, name: &str, log: impl AsRef<[u8]>) {
    shell.write("log", log);
    shell.text(0, &format!("import log -o {name} --force"));
}

#[test]
fn an_import_keeps_integers_exact_and_takes_lines_as_other_programs_write_them() {
    let shell = Shell::new();
    import(&shell, "plain", LOG);
    let lines: Vec<_> = shell
        .cat("plain")
        .iter()
        .map(|line| json!([line["tick"], line["actor"], line["value"]["id"]]))
        .collect();
    assert_eq!(lines, [json!([5, "hero", u64::MAX]), json!([5, "7", -i64::MAX]), json!([200, null, null])]);
    let respelt = "\u{feff}{\"value\": {\"id\": 18446744073709551615, \"x\": 1.0}, \"actor\": \"hero\", \"type\": \"move\", \"tick\": 5.0}\r\n\r\n  \
        {\"Tick\":\"5\",\"Type\":\"move\",\"Actor\":\"7\",\"x\":15e-1,\"id\":-9223372036854775807,\"note\":null}\r\n\
        {\"tick\":200,\"type\":\"ping\",\"actor\":null,\"value\":null}";
    for bytes in [respelt.into(), respelt.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()] {
        import(&shell, "respelt", bytes);
        shell.text(0, "diff plain respelt");
    }
    import(&shell, "changed", LOG.replace("615", "614"));
    assert_eq!(shell.json(1, "diff plain changed")["first"]["b"], u64::MAX - 1);
}

#[test]
fn a_real_mistake_in_a_log_names_its_line_and_writes_nothing() {
    let shell = Shell::new();
    for (last_line, problem) in [
        (r#"{"tick":201,"type":"ping""#, "one JSON object"),
        (r#"{"tick":201.5,"type":"ping"}"#, "whole number"),
        (r#"{"type":"ping"}"#, "no \"tick\""),
        (r#"{"tick":1700000000,"type":"ping"}"#, "count ticks"),
        (r#"{"tick":201}"#, "no \"type\""),
        (r#"[201]"#, "not an object"),
    ] {
        shell.write("log", format!("{LOG}\n{last_line}\n"));
        shell.refuses("import log -o out", &["line 5", problem]);
        assert_eq!(std::fs::read_dir(shell.path(".")).unwrap().count(), 1);
    }
}

#[test]
fn an_import_says_what_it_chose_and_takes_a_pipe() {
    let shell = Shell::new();
    shell.write("log", "Frame;who;x\n-1;a;0,5\n0;a;1\n1;a;2\n0;a;3\n1;a;4\n");
    let mut import = shell.command("import - --actor who -o a");
    let printed = import.stdin(std::fs::File::open(shell.path("log")).unwrap()).output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    for part in [
        "\"Frame\", as frame numbers",
        "actor: the column \"who\"",
        "2 frames came again",
        "tick 0 is frame -1",
    ] {
        assert!(printed.contains(part), "{printed}");
    }
    let summary = shell.json(0, "import log --time none --type who --rate 10 -o b");
    assert_eq!(
        json!([summary["ticks"], summary["rate"], summary["logs"][0]["type"]]),
        json!([5, 10.0, "who"])
    );
    shell.refuses("import log --actor woh -o c", &["no column \"woh\"", "\"who\""]);
}

#[test]
fn json_lines_go_both_ways_and_keep_their_causes() {
    let shell = Shell::with_recording(SKIRMISH);
    shell.text(0, "export a.aarec -o a.jsonl");
    shell.text(0, "import a.jsonl -o imported");
    let report = shell.json(0, "diff a.aarec imported --messages-only");
    assert_eq!(shell.json(3, "diff a.aarec imported")["incomplete"][0]["kind"], "not_recorded");
    assert_eq!(
        json!([report["changed"], report["added"], report["removed"], report["type_changes"]]),
        json!([0, 0, 0, []])
    );
    let effects = |file: &str| {
        shell.cat(&format!("{file} --type destroyed")).iter().filter(|line| line["cause"].is_u64()).count()
    };
    assert!(effects("imported") > 0 && effects("imported") == effects("a.aarec"));
}

#[test]
fn hostile_text_stays_text_in_csv_and_pages() {
    let shell = Shell::new();
    let log = |x: i32| {
        json!({ "tick": 0, "type": "<script>", "actor": "@a", "value": { "=f": "=1+1", "tick": x, "l": [1, 2] } }).to_string()
    };
    import(&shell, "a", log(-3));
    import(&shell, "b", log(4));
    shell.text(0, "export a -o a.csv");
    let expected = "\u{feff}tick,seq,type,actor,cause,input,sender,'=f,l,value.tick\n0,0,<script>,'@a,,false,the game,'=1+1,\"[1,2]\",-3\n";
    assert_eq!(std::fs::read_to_string(shell.path("a.csv")).unwrap(), expected);
    shell.text(1, "diff a b --html page.html");
    let page = std::fs::read_to_string(shell.path("page.html")).unwrap();
    assert!(
        page.contains("&lt;script&gt;.tick") && page.contains("<polyline") && !page.contains("<script"),
        "{page}"
    );
    shell.refuses("diff a b --html page.html", &["--force"]);
    shell.refuses("export a -o a.xlsx", &[".parquet"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the shim needs Linux")]
fn the_tank_passes_the_determinism_check_with_a_fresh_process() {
    let checkup = Shell::with_recording(SKIRMISH).json(0, "check a.aarec");
    assert_eq!(checkup, json!({ "findings": [], "ticks_checked": 1801, "notes": [], "unfinished": [] }));
}

#[test]
fn logs_differ_in_behaviour_and_not_in_the_habits_of_json() {
    let shell = Shell::new();
    let compare = |a: &[&str], b: &[&str], code, flags: &str| {
        for (name, values) in [("a", a), ("b", b)] {
            import(
                &shell,
                name,
                values
                    .iter()
                    .map(|value| format!("{{\"tick\":0,\"type\":\"h\",\"value\":{value}}}\n"))
                    .collect::<String>(),
            );
        }
        let report = shell.json(code, format!("diff a b {flags}").trim());
        json!([report["changed"], report["reordered"], report["type_changes"].as_array().unwrap().len()])
    };
    assert_eq!(compare(&[r#"{"x":null,"y":1}"#], &[r#"{"y":1}"#], 0, ""), json!([0, 0, 0]));
    assert_eq!(
        compare(&[r#"[NaN,"a \" NaN",-Infinity]"#], &[r#"["NaN","a \" NaN","-inf"]"#], 0, ""),
        json!([0, 0, 0])
    );
    assert_eq!(compare(&[r#"{"s":{"Walk":1}}"#], &[r#"{"s":{"Run":1}}"#], 1, ""), json!([1, 0, 0]));
    assert_eq!(compare(&[r#"{"s":"Idle"}"#], &[r#"{"s":{"Run":1}}"#], 1, ""), json!([1, 0, 0]));
    assert_eq!(compare(&[r#"{"x":1}"#], &[r#"{"x":1,"y":2}"#], 1, ""), json!([0, 0, 1]));
    assert_eq!(compare(&["1", "2"], &["2.001", "1.001"], 1, "--abs 0.01"), json!([0, 1, 0]));
    shell.refuses("diff a b --rename h.x=h.y --rename h.y=h.x", &["chains"]);
    shell.refuses("state a --tick 1", &["\"imported\", not of \"tank\""]);
    shell.write("log", r#"{"tick":1,"type":"pickup","value":5,"name":"gold"}"#);
    shell.text(0, "import log -o c --game tank");
    shell.refuses("state c --tick 1", &["no state"]);
}

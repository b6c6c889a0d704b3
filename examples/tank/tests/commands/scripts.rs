//! Input scripts as people save them.

use serde_json::{Value, json};

use crate::shell::Shell;

const PLAIN: &str = "time,key,action\n0.35,W,press\n1.5,Space,press\n2,W,release\n";

fn inputs_of(shell: &Shell, script: impl AsRef<[u8]>) -> Value {
    shell.write("script", script);
    shell.text(0, "record -o a.aarec --inputs script --force");
    shell
        .cat("a.aarec --inputs")
        .iter()
        .map(|line| json!([line["tick"], line["value"]["key"], line["value"]["action"]]))
        .collect()
}

#[test]
fn every_spelling_of_a_script_gives_the_same_inputs() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let spellings: Vec<Vec<u8>> = vec![
        PLAIN.into(),
        format!("\u{feff}{}", PLAIN.replace('\n', "\r\n")).into(),
        PLAIN.replace('\n', "\r").into(),
        utf16(&format!("\u{feff}{}", PLAIN.replace(',', "\t")), u16::to_le_bytes),
        utf16(&format!("\u{feff}{PLAIN}"), u16::to_be_bytes),
        format!("sep=;\n{}", PLAIN.replace(',', ";").replace('.', ",")).into(),
        PLAIN.to_uppercase().into(),
        format!("Café run, take 2\n\n,,\n{}", PLAIN.replace('\n', ",\n\n")).into(),
        "note,tick,key,action,peer\n#1 fan,21,W,press,\n# a comment\n\"two\nlines\",90,Space,press\n#2,120,W,release".into(),
        "tick,key,action,note\n21,W,press,5\" nail\n#50,W,release\n# well, really\n90,Space,press\n120,W,release".into(),
        " Action , \"Key\" ,Time (s)\n release , w , 2.0\n press ,\"space\",\"1,5\"\nPress,W,.35".into(),
        "tick,type,key,action\n21,key,W,press\n# the shot\n90.0,KEY,Space,press\n120,,W,release\n".into(),
        r#"{"time":0.35,"key":"W","action":"press"}

           {"value":{"action":"press","key":"Space"},"tick":90,"type":"key","actor":null}
           {"tick":120.0,"value":{"key":"W","action":"release"}}"#
            .into(),
    ];
    let (shell, expected) =
        (Shell::new(), json!([[21, "W", "press"], [90, "Space", "press"], [120, "W", "release"]]));
    for spelling in spellings {
        assert_eq!(inputs_of(&shell, &spelling), expected, "{:?}", String::from_utf8_lossy(&spelling));
    }
    assert_eq!(inputs_of(&shell, shell.text(0, "cat a.aarec --inputs --json")), expected);
}

#[test]
fn a_real_mistake_names_its_line_and_writes_nothing() {
    let mistakes: [(&str, &[&str]); 20] = [
        ("5,W,press\ntick,key,action\n9,W,release\n", &["line 1", "move the header"]),
        ("time,key,action,force\n\"0,5\",W,press,1.250\n", &["line 2", "ambiguous"]),
        ("note,tick,key,action\n\"go,5,W,press\nstop\",50,W,release\n", &["line 2", "quote"]),
        ("tick,key,action\n\"1,000\",W,press\n", &["line 2", "ambiguous", "1000"]),
        ("tick;key;action\n1.000;W;press\n", &["line 2", "ambiguous", "1000"]),
        ("time,key,action\n\"1,500\",W,press\n", &["line 2", "ambiguous", "1500"]),
        ("tick,key,action,note\n5,W,press,\"go on\n50,W,release,stop\n", &["line 2", "quote"]),
        ("tick,key,action,note\n5,W,press,\"go\n50,W,release,\"stop\n", &["line 2", "quote"]),
        ("tick,key,action,note\n5,W,press\n50,W,release,\"stop", &["line 3", "quote"]),
        ("tick,key,action,note\n#REF!,W,press,\n", &["line 2", "#REF!"]),
        (
            "title\r\n\r\ntime,key,action\r\n\r\n1,W,press\r\n2,Q,press\r\n",
            &["line 6", "`key`", "\"Q\"", "choose from"],
        ),
        ("time,key,action\n1,W,pres\n", &["line 2", "did you mean \"press\""]),
        ("time,key,action\n-1,W,press\n", &["line 2", "\"-1\"", "seconds"]),
        ("time,key,action\n1,5,W,press\n", &["line 2", "4 cells"]),
        ("time,key,action\n1,W\n", &["line 2", "`action`"]),
        ("tick,key,action\n1.5,W,press\n", &["line 2", "whole number"]),
        ("key,action\nW,press\n", &["`tick` or `time`"]),
        ("tick,type,key,action\n1,hit,W,press\n", &["line 2", "no input named \"hit\""]),
        ("{\"tick\":1,\"key\":\"W\",\"action\":\"press\"}\n{\"tick\":2,", &["line 2", "one JSON object"]),
        ("", &["is empty"]),
    ];
    let shell = Shell::new();
    for (script, parts) in mistakes {
        shell.write("script", script);
        shell.refuses("record -o a.aarec --inputs script", parts);
        assert!(!shell.path("a.aarec").exists());
    }
}

#[test]
fn thousands_are_read_where_the_column_shows_that_they_are() {
    let inputs = inputs_of(&Shell::new(), "tick,key,action\n50,W,press\n\"1,000\",W,release\n");
    assert_eq!(inputs, json!([[50, "W", "press"], [1000, "W", "release"]]));
}

#[test]
fn text_that_is_not_utf8_needs_its_encoding_named() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("case")).unwrap();
    let russian = [b"\xc1\xee\xe9\n", PLAIN.as_bytes()].concat();
    let wide: Vec<u8> = PLAIN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (script, encoding) in [(russian, "windows-1251"), (wide, "UTF-16LE")] {
        shell.write("case/script", script);
        shell.refuses("record -o a.aarec --inputs case/script", &["line 1", "--encoding"]);
        let line = format!("record -o a.aarec --inputs case/script --force --encoding {encoding}");
        assert_eq!(shell.json(0, &line)["inputs"], 3);
        std::fs::remove_file(shell.path("a.aarec")).unwrap();
        shell.write("case/case.toml", "inputs = 'script'");
        shell.refuses("accept case", &["`encoding` in a case"]);
        shell.write("case/case.toml", format!("inputs = 'script'\nencoding = '{encoding}'"));
        shell.text(0, "accept case");
    }
    shell.write("log", b"{\"tick\":0,\"type\":\"say\",\"value\":\"\xc1\xee\xe9\"}");
    shell.refuses("import log -o log.aarec", &["line 1", "--encoding"]);
    shell.text(0, "import log -o log.aarec --encoding windows-1251");
    assert_eq!(shell.cat("log.aarec")[0]["value"], "Бой");
}

//! CSV as programs and spreadsheets save it.

use std::io::Write;

use afteraction::Rules;
use afteraction::exchange::{DecimalMark, Import};
use serde_json::json;

use super::{assert_refused, import, import_with};

const CLEAN: &str = "time,name,hp\n0.5,Zoë,1200.5\n1.25,\"a, b\",\n";

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let clean = import(CLEAN);
    assert_eq!(
        clean.values(),
        json!([{ "time": 0.5, "name": "Zoë", "hp": 1200.5 }, { "time": 1.25, "name": "a, b", "hp": null }])
    );
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let texts = [
        "\u{feff}time;name;hp\r\n0,5;Zoë;1.200,5\r\n;;\r\n1,25;a, b;\r\n",
        "Trial 3,,\nSeed,42,\n\ntime,name,hp\n0.5,Zoë,\"1,200.5\"\n# paused\ntime,name,hp\n1.25,\"a, b\",NA",
        "sep=\t\rtime\t name \thp\r0.5\tZoë\t1.2005e3\r1.25\ta, b\t\r",
        "time|name|hp|\n0.5|Zoë|1200.5|\n1.25|a, b||\n",
    ];
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let packed = [gzip.finish().unwrap(), zstd::encode_all(CLEAN.as_bytes(), 1).unwrap(), utf16];
    for bytes in texts.map(Vec::from).into_iter().chain(packed) {
        assert!(clean.diff(&import(&bytes), Rules::new()).is_same(), "{}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(import(texts[1]).notes(), "passed over: 2 title lines, 1 comment, 1 repeated header");
}

#[test]
fn another_encoding_is_never_guessed() {
    let latin: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    assert_refused(&latin, &["line 2", "--encoding"]);
    let named = Import { encoding: "windows-1252".parse().unwrap(), ..Import::default() };
    assert_eq!(import_with(&latin, &named).values()[0]["name"], "Zoë");
}

#[test]
fn cells_keep_what_they_say() {
    let log = import(
        "frame,id,code,ok,at,pos.x,pos.y,No.,x,x,\n1,76561198000000001,007,TRUE,\"(1.5, -2)\",3,nan,#f00,1,2,\"a\nb\"\n",
    );
    let expected = json!({
        "id": 76_561_198_000_000_001_u64, "code": "007", "ok": true, "at": [1.5, -2], "pos": { "x": 3, "y": "NaN" },
        "No.": "#f00", "x": 1, "x_10": 2, "column_11": "a\nb",
    });
    assert_eq!(log.values()[0], expected);
    assert_eq!(
        import("1,2\n3,4\n").values(),
        json!([{ "column_1": 1, "column_2": 2 }, { "column_1": 3, "column_2": 4 }])
    );
}

#[test]
fn tables_of_engines_and_statistics_tools_are_read() {
    assert_eq!(
        import("frame,at,hp\n1,(1.0, 2.5, 3.0),9\n").values(),
        json!([{ "at": [1.0, 2.5, 3.0], "hp": 9 }])
    );
    assert_eq!(import("\"frame\" \"hp\"\n1 9\n2 8\n").values(), json!([{ "hp": 9 }, { "hp": 8 }]));
    assert_eq!(import(",0,1\n0,5,6\n").values(), json!([{ "column_1": 0, "0": 5, "1": 6 }]));
    assert_eq!(import("frame,v\n1,abc\n2,1.10\n3,def\n").values()[1]["v"], "1.10");
    assert!(import("frame,hp\n1,5\n2,(3.25)\n3,4\n").notes().contains("\"(3.25)\" in line 3"));
    assert_refused("type,x,y\na,1,2\ntype,y,x\na,3,4\n", &["line 3", "another order"]);
}

#[test]
fn a_number_that_nothing_explains_is_asked_about() {
    let log = "frame;gold\n1;1.500\n";
    assert_refused(log, &["line 2", "\"gold\"", "--decimal"]);
    let gold = |decimal| {
        import_with(log, &Import { decimal: Some(decimal), ..Import::default() }).values()[0]["gold"].clone()
    };
    assert_eq!([DecimalMark::Point, DecimalMark::Comma].map(gold), [json!(1.5), json!(1500)]);
}

#[test]
fn a_broken_row_is_an_error_with_its_line_under_any_line_ending() {
    for ending in ["\n", "\r\n"] {
        for (rows, problem) in [
            ("2,b,1,9\n3,c,1", "4 cells"),
            ("2,b\n3,c,1", "2 cells"),
            ("2,\"b,1\n3,c,1", "quote"),
            ("2,\"b,1\n3,c\",1\n4,d,1", "quote"),
            ("Total,,2", "\"Total\""),
            ("#REF!,b,1", "#REF!"),
        ] {
            let table = format!("frame,say,n\n1,\"two\nlines\",1\n\n{rows}\n").replace('\n', ending);
            assert_refused(table, &["line 5", problem]);
        }
    }
    assert_refused("The game has started.\nIt has ended.\n", &["neither JSON nor a table"]);
    assert_refused("frame,x\n", &["no rows"]);
    assert_refused("PK\x03\x04", &["workbook"]);
}

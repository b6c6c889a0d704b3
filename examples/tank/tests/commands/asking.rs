//! From a symptom to its cause, by the commands that ask a recording.

use serde_json::json;

use crate::SKIRMISH;
use crate::shell::Shell;

#[test]
fn find_why_watch_and_state_agree_on_when_a_tank_is_first_hurt() {
    let shell = Shell::with_recording(SKIRMISH);
    let first = &shell.json(0, "find a.aarec tank.*.health<100")["matches"][0];
    let (tick, value) = (first["tick"].as_u64().unwrap(), &first["values"][0]["value"]);
    let path = first["values"][0]["path"].as_str().unwrap();
    assert_eq!(
        shell.json(0, &format!("state a.aarec --tick {tick} --path {path}"))["state"],
        json!({ path: value })
    );

    let change = &shell.json(0, &format!("why a.aarec {path} --tick {tick}"))["changes"][0];
    assert_eq!(
        [&change["tick"], &change["after"], &change["message"]["type"]],
        [&json!(tick - 1), value, &json!("hit")]
    );
    assert!(change["file"].as_str().unwrap().ends_with(".rs") && change["line"].is_u64(), "{change}");

    let table = shell.text(0, &format!("watch a.aarec {path} --from {} --to {tick} --csv", tick - 1));
    assert_eq!(
        table,
        format!("tick,path,value\n{},{path},{}\n{tick},{path},{value}\n", tick - 1, change["before"])
    );
    shell.refuses("find a.aarec tank.*.helth<100", &["helth", "health"]);
}

#[test]
fn cat_keeps_the_messages_that_meet_a_condition_and_refuses_a_field_that_none_has() {
    let shell = Shell::with_recording(SKIRMISH);
    let presses: Vec<_> =
        shell.cat("a.aarec --inputs").into_iter().filter(|it| it["value"]["action"] == "press").collect();
    assert!(!presses.is_empty());
    assert_eq!(shell.cat("a.aarec --inputs --where action=press"), presses);
    shell.refuses("cat a.aarec --where acton=press", &["acton"]);
}

use serde_json::json;

use crate::levels::{distance, point};
use crate::shell::Shell;

#[test]
fn a_soldier_marches_up_a_ramp_and_stairs_and_gives_up_on_the_inside_of_a_house() {
    let (shell, waypoints) =
        (Shell::new(), [[16.0, 2.0, 16.0], [-8.0, 3.0, -16.0], [9.0, 0.0, -15.0], [0.0, 0.0, 6.0]]);
    let enlist = json!({ "tick": 0, "type": "enlist", "value": { "name": "ada", "at": [0, 0.3, 6] } });
    let order = json!({ "tick": 1, "type": "order", "actor": "ada", "value": { "march": waypoints } });
    shell.write("script.jsonl", format!("{enlist}\n{order}"));
    shell.text(0, "record --inputs script.jsonl --ticks 45s -o a.aarec");
    shell.text(0, "verify a.aarec");
    let reports = shell.cat("a.aarec --type waypoint");
    assert_eq!(
        reports.iter().map(|report| &report["value"]["is_reached"]).collect::<Vec<_>>(),
        [true, true, false, true]
    );
    for index in [0, 1, 3] {
        let state = shell.json(0, &format!("state a.aarec --tick {}", reports[index]["tick"]));
        assert!(distance(point(&state["state"]["soldier"]["ada"]["pos"]), waypoints[index]) < 0.6);
    }
}

//! `accept` stores what was looked at, and nothing from a run that failed.

use crate::cases::{PICTURED, painted, with_cases};
use crate::shell::Shell;

const REFERENCE: &str = "cases/a/references/plain/main.3.png";

fn bytes(shell: &Shell, name: &str) -> Vec<u8> {
    std::fs::read(shell.path(name)).unwrap()
}

/// With a report in `out` of pictures that have changed to red.
fn with_report() -> Shell {
    let shell = with_cases(&["a"]);
    shell.text(0, "accept");
    painted(&shell, "red", 1, "test --out out");
    shell
}

pub fn it_takes_the_report_and_not_what_the_game_would_draw_now() {
    let shell = with_report();
    // This one passes in the report, so it must stay as it is.
    shell.write("cases/b/case.toml", PICTURED);
    painted(&shell, "red", 0, "accept --case b");
    painted(&shell, "red", 1, "test --out out");
    painted(&shell, "red", 1, "test");

    painted(&shell, "green", 0, "accept --image main.3");
    assert_eq!(bytes(&shell, REFERENCE), bytes(&shell, "out/cases/a/main.3.png"));
    painted(&shell, "green", 0, "accept");
    painted(&shell, "red", 0, "test");
    // Nothing is left of that report, so this runs again.
    painted(&shell, "green", 0, "accept");
    painted(&shell, "green", 0, "test");
}

pub fn a_case_that_the_report_lacks_is_left_alone_and_named() {
    let shell = with_report();
    shell.write("cases/b/case.toml", PICTURED);
    assert!(shell.text(3, "accept").contains("INCOMPLETE b"));
    assert!(!shell.path("cases/b/references").exists());
    shell.text(0, "accept --case b");
    shell.text(0, "test --case b --out green");
    painted(&shell, "green", 1, "test --case a --out out");
    assert_eq!(shell.json(0, "accept")["passed"], 2);
}

pub fn stale_results_are_refused_and_change_nothing() {
    type Spoil = fn(&Shell);
    let spoilt: [(Spoil, &str, &str); 4] = [
        (
            |shell| shell.write("cases/a/case.toml", format!("seed = 2\n{PICTURED}")),
            "",
            "the case has changed",
        ),
        (|shell| shell.write("cases/a/references/plain/main.6.png", "theirs"), "", "has changed since"),
        (|shell| shell.write("out/cases/a/main.6.png", "other"), "", "changed or removed"),
        (|_| {}, " --set bonus=1", "this command has --set bonus=1"),
    ];
    for (spoil, flags, said) in spoilt {
        let shell = with_report();
        let before = bytes(&shell, REFERENCE);
        spoil(&shell);
        shell.refuses(&format!("accept{flags}"), &["stale", said, "--rerun"]);
        assert_eq!(bytes(&shell, REFERENCE), before);
        shell.text(0, &format!("accept --rerun{flags}"));
        shell.text(0, &format!("accept{flags}"));
    }
}

pub fn results_of_another_build_are_taken_only_by_name_and_force() {
    let shell = with_report();
    shell.write(
        "out/results.json",
        shell.read("out/results.json").replace("\"build\": \"", "\"build\": \"other"),
    );
    for line in ["accept", "accept --force", "accept --from out"] {
        shell.refuses(line, &["another build"]);
    }
    shell.text(0, "accept --from out --force");
    painted(&shell, "red", 0, "test");
}

pub fn results_cannot_name_a_file_outside_the_references() {
    let shell = with_report();
    shell.write(
        "out/results.json",
        shell.read("out/results.json").replace("plain/main.3.png", "../../../planted.png"),
    );
    shell.refuses("accept --from out", &["outside"]);
    assert!(!shell.path("planted.png").exists());
}

pub fn nothing_is_taken_from_a_run_that_crashed_or_failed_an_assertion() {
    let shell = with_cases(&["a"]);
    shell.text(0, "accept");
    let before = bytes(&shell, REFERENCE);
    let assertion = format!("{PICTURED}[[assert]]\nat = 9\npath = 'lock.score'\nequals = 5");
    for (paint, case) in [("crash", PICTURED), ("red", &assertion)] {
        shell.write("cases/a/case.toml", case);
        painted(&shell, paint, 1, "accept");
        painted(&shell, paint, 1, "accept --image main.3");
        painted(&shell, paint, 1, "test --out out");
        assert!(
            painted(&shell, paint, 1, "accept --from out")
                .to_string()
                .contains("none of its references is replaced")
        );
        assert_eq!(bytes(&shell, REFERENCE), before);
    }
}

pub fn a_blank_picture_is_pointed_out() {
    let shell = with_cases(&["a"]);
    assert!(!shell.text(0, "accept").contains("blank"));
    let warnings = &painted(&shell, "blank", 0, "accept")["cases"][0]["warnings"];
    assert!(warnings[0].as_str().unwrap().contains("main.3 is blank"), "{warnings}");
}

//! Merging shards, the history, and the commands that a report prints.

use crate::cases::{PICTURED, painted, with_cases};

pub fn a_shard_of_another_run_is_refused() {
    let shell = with_cases(&["a", "b", "c"]);
    shell.text(0, "accept");
    shell.text(0, "test --shard 1/2 --out one");
    let refuses = |flags: &str, said: &str| {
        shell.command(&format!("test --out two {flags}")).output().unwrap();
        shell.refuses("report one two -o all", &["another run", said]);
    };
    refuses("--shard 2/2 --set bonus=1", "it had --set bonus=1, and that had no --set");
    refuses("--shard 2/3", "one of 3 shards");
    refuses("--shard 2/2 --case b --case c", "other cases");
    refuses("--shard 2/2 --run 17", "another --run");
    shell.write("cases/a/case.toml", format!("seed = 2\n{PICTURED}"));
    refuses("--shard 2/2", "other cases");
    shell.write("cases/a/case.toml", PICTURED);
    assert!(!shell.path("all").exists());

    for (flags, code) in [("", 2), (" --run 17", 0)] {
        shell.text(0, &format!("test --shard 1/2 --out one{flags}"));
        shell.text(0, &format!("test --shard 2/2 --out two{flags}"));
        assert_eq!(shell.json(0, "report two one -o all")["passed"], 3);
        shell.write(
            "two/results.json",
            shell.read("two/results.json").replace("\"build\": \"", "\"build\": \"other"),
        );
        shell.run(code, "report one two -o all");
    }
}

pub fn the_history_ends_with_this_run() {
    let shell = with_cases(&["a"]);
    shell.text(1, "test --out out");
    shell.text(0, "accept");
    shell.text(0, "test --out out");
    let page = shell.read("out/index.html");
    let history = page.split("class=\"history\"").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(history.chars().filter(|mark| "●✗".contains(*mark)).collect::<String>(), "✗●");
}

pub fn each_command_works_as_pasted_and_opens_at_the_failure() {
    let shell = with_cases(&["it's odd", "it's odd too"]);
    shell.text(0, "accept");
    shell.write("cases/dies/case.toml", "inputs = 'keys.csv'\nticks = 20\nset.fault = 'panic'");
    shell.write("cases/dies/keys.csv", "tick,key\n2,7\n4,8\n11,9\n");
    let outside = tempfile::tempdir().unwrap();
    let out = outside.path().join("report").display().to_string();
    painted(&shell, "red", 1, &format!("test --set bonus=1 --out {out}"));

    let commands = shell.commands_in(&format!("{out}/index.html"));
    let [review, _, view_crash, play, view, accept, ..] = &commands[..] else { panic!("{commands:?}") };
    assert!(shell.address_of(review).contains("#token="));
    assert!(
        shell.address_of(view_crash).ends_with("&tick=11") && shell.address_of(view).ends_with("&tick=3")
    );
    let paste = |command: &str| shell.pasted(command).output().unwrap();
    assert!(
        String::from_utf8_lossy(&paste(play).stderr).contains("this build has no window")
            && play.ends_with("--at 3")
    );
    assert!(paste(accept).status.success());
    assert_eq!(painted(&shell, "red", 1, "test --set bonus=1")["passed"], 1);
}

//! `test`, `accept`, `report`, `shot` and `compare`.

use serde_json::{Value, json};

use crate::shell::Shell;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cases");

/// With a copy of one of the game's cases as `cases/NAME`, without its references.
fn with_case(name: &str) -> Shell {
    let shell = Shell::new();
    std::fs::create_dir_all(shell.path("cases").join(name)).unwrap();
    for file in
        std::fs::read_dir(format!("{CASES}/{name}")).unwrap().flatten().filter(|file| file.path().is_file())
    {
        std::fs::copy(file.path(), shell.path("cases").join(name).join(file.file_name())).unwrap();
    }
    shell
}

fn write_case(shell: &Shell, name: &str, text: &str) {
    shell.write(&format!("cases/{name}/case.toml"), text);
}

fn run_with(shell: &Shell, variable: (&str, &str), code: i32, line: &str) -> Value {
    let output = shell.command(&format!("{line} --json")).env(variable.0, variable.1).output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn failures(results: &Value) -> Vec<&str> {
    results["cases"][0]["failures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|failure| failure.as_str().unwrap())
        .collect()
}

#[test]
fn a_missing_turret_fails_with_identical_messages_and_is_named_until_it_is_accepted() {
    let shell = with_case("drive");
    assert!(failures(&shell.json(1, "test")).iter().all(|failure| failure.contains("no reference")));
    assert!(!shell.path("cases/drive/references").exists());
    shell.text(0, "accept");
    shell.text(0, "test --out out");

    let hidden = ("TANK_HIDE", "turret");
    let results = run_with(&shell, hidden, 1, "test --out out");
    assert_eq!(
        (&results["cases"][0]["messages"]["passed"], &results["cases"][0]["history"]),
        (&json!(true), &json!([true]))
    );
    assert!(
        failures(&results)[0].starts_with("main.120: player/turret has changed most; flip_region is"),
        "{results}"
    );
    let page = std::fs::read_to_string(shell.path("out/index.html")).unwrap();
    assert!(page.contains("main.120.difference.png") && page.contains("actual.aarec --at 120"));
    run_with(&shell, hidden, 0, "accept --image main.120");
    assert_eq!(
        failures(&run_with(&shell, hidden, 1, "test"))
            .iter()
            .map(|failure| &failure[..8])
            .collect::<Vec<_>>(),
        ["main.240"]
    );
    assert!(
        failures(&shell.json(1, "test --set speed=3"))[0]
            .starts_with("messages: they differ from tick 7, in moved")
    );
}

#[test]
fn a_fault_that_shows_only_from_behind_is_caught_by_the_rig_and_missed_by_the_main_camera() {
    let shell = with_case("standoff");
    assert!(!shell.text(0, "accept").contains("blank"));
    let results = run_with(&shell, ("TANK_HIDE", "exhaust"), 1, "test");
    let shots: Vec<_> = results["cases"][0]["shots"]
        .as_array()
        .unwrap()
        .iter()
        .map(|shot| json!([shot["name"], shot["passed"]]))
        .collect();
    assert_eq!(json!(shots), json!([["main.250", true], ["enemy.250", false]]));
    assert!(
        failures(&results).iter().all(|failure| failure.contains("enemy-1/exhaust has changed most")),
        "{results}"
    );
}

#[test]
fn without_an_adapter_the_cpu_draws_and_has_references_of_its_own() {
    let (shell, no_adapter) = (with_case("engine-off"), ("WGPU_BACKEND", "noop"));
    shell.text(0, "accept");
    assert_eq!(run_with(&shell, no_adapter, 1, "test")["cases"][0]["renderer"], "cpu-top-down");
    run_with(&shell, no_adapter, 0, "accept");
    run_with(&shell, no_adapter, 0, "test");
    shell.text(0, "test");
}

#[test]
fn shards_cover_each_case_once_a_hang_fails_only_its_own_and_report_merges_them() {
    let shell = Shell::new();
    let asserting = |deaths: u32| {
        format!(
            "description = '<b>&'\nticks = 5\nmessages = false\n[[assert]]\nat = 5\npath = 'score.deaths'\nequals = {deaths}"
        )
    };
    write_case(&shell, "a <i>", &asserting(0));
    write_case(&shell, "deep/b", &asserting(1));
    write_case(&shell, "hang", "ticks = 100000000000\ntimeout_s = 1");
    assert_eq!(shell.json(0, "test --list --shard 1/2")["cases"], json!(["a <i>", "hang"]));
    let [first, second] =
        ["1/2 --out one", "2/2 --out two"].map(|shard| shell.json(1, &format!("test --shard {shard}")));
    assert!(failures(&first)[0].contains("stopped after 1 s"));
    assert_eq!(failures(&second), ["score.deaths at 5: it is 0, and should be 1"]);
    let merged = shell.json(1, "report one two/results.json -o all");
    assert_eq!([&merged["passed"], &merged["failed"]], [1, 2]);
    let [page, junit] =
        ["all/index.html", "all/junit.xml"].map(|name| std::fs::read_to_string(shell.path(name)).unwrap());
    assert!(
        page.contains("&lt;b&gt;&amp;") && !page.contains("<i>") && junit.contains("name=\"a &lt;i&gt;\"")
    );
    assert_eq!(junit.matches("<failure ").count(), 2);
    shell.refuses("report one one -o twice", &["each shard once"]);
    shell.refuses("test --filter nothing", &["no case"]);
    shell.refuses("test --shard 0/2", &["from 1"]);
    shell.refuses("report one -o half", &["shard 2/2"]);
    shell.write("history.json", "{}");
    shell.refuses("test --out . --force", &["not results"]);
    assert!(shell.path("cases/hang/case.toml").exists());
}

#[test]
fn a_case_that_cannot_check_what_it_says_never_passes() {
    let shell = Shell::new();
    let with_capture = |keys: &str| {
        write_case(&shell, "only", &format!("ticks = 3\nmessages = false\n[[capture]]\nname = 'x'\n{keys}"))
    };
    for (keys, failure) in [
        ("at = 'tag:never'", "no tag named"),
        ("on_message = 'hit'", "no \"hit\" was sent"),
        (
            "at = 1\nrig = { solid = 'cube', around = 'player/hul', radius = 1 }",
            "did you mean \"player/hull\"",
        ),
        ("kind = 'frame_times'\nevery = 1\nbudget_ms = 0", "95% of 4 frames"),
    ] {
        with_capture(keys);
        assert!(failures(&shell.json(1, "accept"))[0].contains(failure), "{keys}");
    }
    for (keys, problem) in [
        ("at = 1\nevry = 2", "line 6"),
        ("", "say when"),
        ("at = 1\nmasks = [[0, 0, 999, 999]]", "whole picture"),
        ("at = 1\nkind = 'scen'", "did you mean \"scene\""),
    ] {
        with_capture(keys);
        shell.refuses("test", &[problem]);
    }
}

#[test]
fn shot_renders_moments_and_animations_and_compare_judges_them() {
    let shell = Shell::new();
    shell.text(0, "record -o a.aarec --ticks 200");
    for arguments in [
        "--tick 10 -o early",
        "--tick 10 -o again",
        "--tick 200 -o late",
        "--tick 0 --to 1s --every 30 -o film",
    ] {
        shell.text(0, &format!("shot a.aarec --size 333x200 {arguments}"));
    }
    assert!(std::fs::read(shell.path("film/ticks-0-60.gif")).unwrap().starts_with(b"GIF89a"));
    let rig = shell.json(
        0,
        "shot a.aarec --tick 5 --size 64x64 -o rig --rig solid='tetrahedron',distance=9,wireframe=true",
    );
    assert_eq!(rig["files"].as_array().unwrap().len(), 5);
    shell.refuses("shot a.aarec --tick 10 -o early", &["exists"]);

    assert_eq!(shell.json(0, "compare early again --exact")["images"][0]["changed_pixels"], 0);
    assert_eq!(shell.json(1, "compare early late")["images"][0]["reason"], "there is no actual image");
    let verdict = shell.json(1, "compare early/tick-10.png late/tick-200.png --diff diff.png");
    assert_eq!(
        (&verdict["worst_region"]["width"], verdict["metrics"].as_object().unwrap().len()),
        (&json!(16), 11)
    );
    assert!(
        shell
            .text(1, "compare diff.png rig/tick-5.rig.png")
            .contains("333x200, but the actual image is 64x64")
    );
    shell.refuses("compare diff.png a.aarec", &["a.aarec", "intact PNG"]);
}

#[test]
fn a_reference_that_is_no_longer_captured_fails_and_accept_removes_only_such() {
    let shell = Shell::new();
    write_case(&shell, "only", "ticks = 1\nsize = [8, 8]\n[[capture]]\nname = 'x'\nat = 1");
    shell.text(0, "accept");
    let kept = ["play.aarec", "notes.json"].map(|name| format!("cases/only/references/{name}"));
    shell.text(0, &format!("record --ticks 1 -o {}", kept[0]));
    shell.write(&kept[1], "{}");
    write_case(&shell, "only", "recording = 'references/play.aarec'");
    assert!(
        matches!(failures(&shell.json(1, "test"))[..], [only] if only.contains("x.1.png is no longer captured"))
    );
    shell.text(0, "accept");
    shell.text(0, "test");
    assert!(kept.iter().all(|path| shell.path(path).exists()));
}

#[test]
fn a_report_holds_no_absolute_path() {
    let (shell, home) = (Shell::new(), Shell::new());
    let cases = home.path("home/ada-king/cases");
    std::fs::create_dir_all(cases.join("one")).unwrap();
    std::fs::write(cases.join("one/case.toml"), "ticks = 30").unwrap();
    shell.text(0, &format!("accept {}", cases.display()));
    // A lost end and a difference put the most paths in a report.
    let reference = cases.join("one/references/messages.aarec");
    let bytes = std::fs::read(&reference).unwrap();
    std::fs::write(&reference, &bytes[..bytes.len() - 30]).unwrap();
    std::fs::write(cases.join("one/case.toml"), "ticks = 30\nseed = 5").unwrap();
    for (out, start) in [(home.path("home/ada-king/report"), "~/report/"), (shell.path("report"), "report/")]
    {
        let mut test = shell.command(&format!("test {} --out {}", cases.display(), out.display()));
        assert_eq!(test.env("HOME", home.path("home/ada-king")).output().unwrap().status.code(), Some(1));
        for name in
            ["index.html", "junit.xml", "results.json", "cases/one/result.json", "cases/one/output.txt"]
        {
            let text = std::fs::read_to_string(out.join(name)).unwrap();
            assert!(!text.contains("ada-king") && !text.contains(".tmp"), "{name}: {text}");
        }
        let commands = shell.commands_in(out.join("index.html").to_str().unwrap());
        assert!(commands[2].contains(&format!("tank view {start}cases/one/")), "{commands:?}");
    }
}

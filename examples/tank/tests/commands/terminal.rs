//! What a person at a terminal meets: help, typos, completions, bars, Ctrl-C and awkward paths.

use std::process::Stdio;

use crate::shell::Shell;

#[test]
fn every_command_has_examples_whose_flags_it_takes() {
    let shell = Shell::new();
    let help = shell.text(0, "--help");
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() > 20);
    for command in commands {
        let help = shell.text(0, &format!("{command} --help"));
        let (_, examples) =
            help.split_once("Examples:\n").unwrap_or_else(|| panic!("{command} has no examples"));
        // `--set` is checked after the flags, and before anything is done.
        for example in examples.lines().map(|line| line.strip_prefix("  tank ").unwrap()) {
            let [_, error] = shell.run(2, &format!("{example} --set broken"));
            assert!(error.contains("has no value"), "{example}: {error}");
        }
    }
}

#[test]
fn a_typo_gets_a_suggestion() {
    let shell = Shell::new();
    for (line, meant) in [
        ("verfy a", "'verify'"),
        ("diff a b --ingore x", "'--ignore'"),
        ("record -o a --ticks 1 --set sped=1", "speed"),
    ] {
        let [_, error] = shell.run(2, line);
        assert!(error.contains(meant), "{error}");
    }
}

#[test]
fn paths_may_have_spaces_and_accents() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("Müller's Läufe")).unwrap();
    let [a, b, table] =
        ["Müller's Läufe/größer 1.aarec", "Müller's Läufe/été 日本.aarec", "Müller's Läufe/à b.csv"];
    let lines: [(&str, &[&str]); 6] = [
        ("record --ticks 700 -o", &[a]),
        ("tag --tick 650", &[a, "spät"]),
        ("clip --from tag:spät", &[a, "-o", b]),
        ("verify", &[b]),
        ("check", &[b]),
        ("export", &[b, "-o", table]),
    ];
    for (line, paths) in lines {
        let output = shell.command(line).args(paths).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
    assert_eq!(std::fs::read_dir(shell.path("Müller's Läufe")).unwrap().count(), 3);
}

#[test]
fn of_many_tag_commands_at_once_each_that_succeeds_has_its_tag() {
    let shell = Shell::new();
    shell.text(0, "record -o a.aarec --ticks 9");
    let start =
        |number| shell.command(&format!("tag a.aarec --tick 1 t{number}")).stdout(Stdio::null()).spawn();
    let mut commands: Vec<_> = (0..20).map(|number| start(number).unwrap()).collect();
    let succeeded = commands.iter_mut().filter_map(|it| it.wait().unwrap().success().then_some(())).count();
    assert!(succeeded > 1);
    assert_eq!(shell.json(0, "info a.aarec")["tags"].as_array().unwrap().len(), succeeded);
}

#[test]
#[cfg(windows)]
fn a_name_that_windows_would_take_for_a_device_or_a_stream_is_refused() {
    let shell = Shell::new();
    shell.text(0, "record -o a.aarec --ticks 9");
    shell.refuses("record -o aux.aarec --ticks 9", &["device"]);
    shell.refuses("export a.aarec -o 12:30.csv", &["':'"]);
    shell.refuses("clip a.aarec -o A.AAREC --force", &["is the file being read"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use crate::PROGRAM;
    use crate::shell::Shell;

    fn files(shell: &Shell) -> Vec<String> {
        let mut names: Vec<_> = std::fs::read_dir(shell.path(""))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn interrupt(shell: &Shell, line: &str, file_count: usize) -> Option<i32> {
        signal("INT", "HUP", shell, line, file_count)
    }

    /// Sends a signal once the folder has so many files, and returns the exit code. Another is ignored, as under `nohup`.
    fn signal(name: &str, ignored: &str, shell: &Shell, line: &str, file_count: usize) -> Option<i32> {
        // A test that runs in the background would pass on an ignored signal.
        let mut command = Command::new("env");
        command.args([&format!("--default-signal={name}"), &format!("--ignore-signal={ignored}"), PROGRAM]);
        command.args(line.split(' ')).current_dir(shell.path(""));
        let (mut child, started) = (command.stdout(Stdio::null()).spawn().unwrap(), Instant::now());
        while files(shell).len() < file_count && started.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(100));
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
        child.wait().unwrap().code()
    }

    #[test]
    fn ctrl_c_closes_a_recording_and_leaves_nothing_half_done() {
        let shell = Shell::new();
        assert_eq!(interrupt(&shell, "record -o a.aarec --ticks 5m --realtime", 2), Some(130));
        assert_eq!(shell.json(0, "info a.aarec")["complete"], true);

        shell.text(0, "record -o a.aarec --ticks 5m --force");
        assert_eq!(interrupt(&shell, "replay a.aarec -o b.aarec", 3), Some(130));
        assert_eq!(interrupt(&shell, "export a.aarec --all -o b.csv", 2), Some(130));
        assert_eq!(files(&shell), ["a.aarec"]);
    }

    #[test]
    fn sigterm_closes_a_recording_that_replaces_another_in_a_background_job() {
        let shell = Shell::new();
        shell.text(0, "record -o a.aarec --ticks 1 --seed 1");
        assert_eq!(
            signal("TERM", "INT", &shell, "record -o a.aarec --ticks 5m --realtime --force", 3),
            Some(143)
        );
        let info = shell.json(0, "info a.aarec");
        assert_eq!((&info["complete"], &info["seed"]), (&true.into(), &0.into()));
        assert_eq!(files(&shell), ["a.aarec"]);
    }

    #[test]
    fn a_command_that_fails_or_is_interrupted_leaves_the_file_that_it_was_to_replace() {
        let shell = Shell::new();
        shell.text(0, "record -o long.aarec --ticks 5m --hashes-only");
        shell.write("old.csv", "old");
        shell.write("script", "tick,actor,key,action\n200,nobody,W,press");
        shell.refuses("record -o old.csv --inputs script --force", &["no actor"]);
        shell.refuses("minimize long.aarec -o old.csv --force", &["does not fail"]);
        for command in ["replay", "export --all"] {
            assert_eq!(interrupt(&shell, &format!("{command} long.aarec -o old.csv --force"), 4), Some(130));
        }
        assert_eq!(std::fs::read(shell.path("old.csv")).unwrap(), b"old");
        assert_eq!(files(&shell), ["long.aarec", "old.csv", "script"]);
    }

    #[test]
    fn the_old_file_outlives_any_number_of_killed_runs_that_were_to_replace_it() {
        let shell = Shell::new();
        shell.write("a.aarec", "old");
        for _ in 0..3 {
            let mut run = shell.command("record -o a.aarec --ticks 5m --realtime --force").spawn().unwrap();
            std::thread::sleep(Duration::from_millis(300));
            run.kill().and_then(|()| run.wait()).unwrap();
        }
        let is_old = |name| std::fs::read(shell.path(name)).is_ok_and(|bytes| bytes == b"old");
        assert!(is_old("a.aarec.replaced/a.aarec") || is_old("a.aarec"));
        shell.text(0, "record -o a.aarec --ticks 1 --force");
        assert_eq!(files(&shell), ["a.aarec"]);
    }

    #[test]
    fn no_command_replaces_its_input_under_another_name() {
        let shell = Shell::new();
        shell.text(0, "record -o a.aarec --ticks 9");
        shell.write("rules.toml", "abs = 1");
        std::os::unix::fs::symlink("a.aarec", shell.path("link.csv")).unwrap();
        for command in
            ["clip", "recover", "share", "replay", "export", "minimize", "import", "record --inputs"]
        {
            shell.refuses(&format!("{command} a.aarec -o link.csv --force"), &["is the file being read"]);
        }
        shell.refuses("diff a.aarec a.aarec --rules rules.toml --html ./rules.toml --force", &["being read"]);
        shell.refuses("--play a.aarec --record link.csv --force", &["being read"]);
    }

    #[test]
    fn a_terminal_gets_bars_and_colour_unless_no_color_is_set() {
        let shell = Shell::new();
        let on_terminal = |line: &str| {
            let mut command = Command::new("script");
            command.args(["-qec", &format!("stty cols 80; {line}"), "/dev/null"]).current_dir(shell.path(""));
            let output = command
                .env("TERM", "xterm")
                .env("TANK", PROGRAM)
                .env_remove("NO_COLOR")
                .stdin(Stdio::null())
                .output()
                .unwrap();
            String::from_utf8_lossy(&output.stdout).into_owned()
        };
        assert!(on_terminal(r#""$TANK" record -o a.aarec --ticks 1s --realtime"#).contains("/60, "));
        assert!(on_terminal(r#""$TANK" --help"#).contains('\x1b'));
        assert!(!on_terminal(r#"NO_COLOR=1 "$TANK" --help"#).contains('\x1b'));
        assert_eq!(shell.run(0, "verify a.aarec")[1], "");
    }

    #[test]
    fn bash_completes_commands_and_their_flags() {
        let script = Shell::new().text(0, "completions bash");
        let ask = r#"COMP_WORDS=(tank ver); COMP_CWORD=1; _tank tank ver tank; echo "${COMPREPLY[@]}"
            COMP_WORDS=(tank diff --ht); COMP_CWORD=2; _tank tank --ht diff; echo "${COMPREPLY[@]}""#;
        let output = Command::new("bash").args(["-c", &format!("{script}\n{ask}")]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), "verify\n--html\n");
    }
}

//! The game's commands, and the game in a real window.

#[path = "../../../tests/desktop.rs"]
mod desktop;
#[cfg(feature = "window")]
mod pictures;
#[path = "../../../tests/shell.rs"]
mod shell;

use shell::Shell;

const PROGRAM: &str = env!("CARGO_BIN_EXE_bricks");

#[test]
fn a_slower_ball_is_named_as_the_first_difference() {
    let shell = Shell::new();
    let [_, warnings] = shell.run(0, "record --ticks 600 -o a.aarec");
    assert_eq!(warnings, "");
    assert_eq!(shell.json(0, "verify a.aarec")["ticks_checked"], 600);

    let verdict = shell.json(1, "verify a.aarec --set ball_speed=1");
    let evidence = &verdict["first"]["evidence"][0];
    assert_eq!((&verdict["first"]["tick"], &verdict["first"]["part"]), (&61.into(), &"ball".into()));
    assert_eq!((&evidence["actor"], &evidence["field"]), (&"ball".into(), &"Flying.velocity.0".into()));

    shell.text(0, "replay a.aarec -o b.aarec --set ball_speed=1");
    assert_eq!(shell.json(1, "diff a.aarec b.aarec")["first"]["tick"], 61);
    assert_eq!(shell.json(0, "state a.aarec --tick 120")["state"]["score"]["bricks"], 1);
}

#[test]
fn a_mistyped_value_in_a_script_does_not_make_it_another_input() {
    let shell = Shell::new();
    shell.write("wheel.csv", "tick,dx,dy,unit\n1,0,1,Lines\n");
    shell.refuses("record -o a.aarec --inputs wheel.csv", &["line 2", "mouse_wheel", "Lines"]);
    shell.write("key.csv", "tick,key,state\n1,KeyA,press\n");
    let [_, error] = shell.run(2, "record -o a.aarec --inputs key.csv");
    assert!(error.contains("Pressed") && !error.contains("gamepad"), "{error}");
}

#[cfg(all(feature = "window", target_os = "linux"))]
mod window {
    use std::time::Duration;

    use serde_json::{Value, json};

    use super::desktop::{Desktop, frame_times, wait_for, wait_for_input};
    use super::shell::Shell;

    fn is_key(key: &str, state: &str) -> impl Fn(&Value) -> bool {
        move |input| input["value"]["key"] == key && input["value"]["state"] == state
    }

    #[test]
    fn sigterm_closes_the_recording_of_a_game_in_a_window() {
        let (desktop, shell) = (Desktop::new(), Shell::new());
        desktop.open(&shell, "--record live.aarec").terminate_while_recording(&shell, "live.aarec");
    }

    fn paddle(shell: &Shell, file: &str, tick: &Value) -> f64 {
        let state = shell.json(0, &format!("state {file} --tick {tick}"));
        state["state"]["transform"]["paddle"]["translation"][0].as_f64().unwrap()
    }

    #[test]
    fn the_cases_pass_without_a_display_and_see_a_missing_row() {
        let (shell, cases) = (Shell::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/cases"));
        let run = |flags: &str| {
            let output = shell.command(flags).arg(cases).env_remove("DISPLAY").output().unwrap();
            (output.status.code(), String::from_utf8(output.stdout).unwrap())
        };
        let (code, text) = run("test");
        assert!(code == Some(0) && text.contains("2 passed"), "{text}");
        let (code, text) = run("test --filter rally --set rows=5");
        assert!(code == Some(1) && text.contains("main.2: brick-4-"), "{text}");
    }

    #[test]
    fn real_keys_and_a_mouse_at_an_uneven_frame_rate_verify_without_a_window() {
        let (desktop, shell) = (Desktop::new(), Shell::new());
        let window = desktop.open(&shell, "--record live.aarec");
        // The paddle comes only after loading, which takes long on a busy machine.
        wait_for("the paddle", || {
            let output =
                shell.command("cat live.aarec --type transform --actor paddle --json").output().ok()?;
            (output.status.success() && !output.stdout.is_empty()).then_some(())
        });
        window.act("windowsize WINDOW 800 500 sleep 0.5 mousemove --window WINDOW 500 300");
        let pointed = wait_for_input(&shell, "live.aarec", |input| {
            input["type"] == "cursor" && input["value"]["x"] == 500.0
        });
        window.act("keydown Left key space");
        let press = wait_for_input(&shell, "live.aarec", is_key("ArrowLeft", "Pressed"));
        window.stall(Duration::from_millis(900));
        window.act("sleep 2 keyup Left");
        let release = wait_for_input(&shell, "live.aarec", is_key("ArrowLeft", "Released"));
        window.quit();

        let (shortest, longest) = frame_times(&shell, "live.aarec");
        assert!(longest > 0.8 && shortest < longest / 2.0, "{shortest} to {longest}");
        assert!(shell.command("verify live.aarec").env_remove("DISPLAY").status().unwrap().success());
        assert!(
            paddle(&shell, "live.aarec", &release["tick"])
                < paddle(&shell, "live.aarec", &press["tick"]) - 100.0
        );
        let moves = shell.cat("live.aarec --type transform --actor paddle");
        let moved = moves.iter().find(|moved| moved["tick"] == pointed["tick"]).unwrap();
        assert!(
            moved["value"]["translation"][0].as_f64().unwrap() <= 100.0,
            "the pointer counts from the resized window's middle"
        );
    }

    #[test]
    fn a_take_over_at_the_very_start_plays_on() {
        let (desktop, shell) = (Desktop::new(), Shell::new());
        shell.text(0, "record -o a.aarec --ticks 60");
        let window = desktop.open(&shell, "--play a.aarec --at 0 --record b.aarec");
        window.act("key t");
        window.wait_for_title("LIVE");
        window.quit();
        shell.text(0, "verify b.aarec");
    }

    #[test]
    fn scrubbing_shows_what_was_there_and_a_take_over_swaps_the_held_keys() {
        let (desktop, shell) = (Desktop::new(), Shell::new());
        shell.write("keys.csv", "tick,key,state\n290,ArrowRight,Pressed\n");
        shell.text(0, "record -o a.aarec --inputs keys.csv --ticks 600");
        let window = desktop.open(&shell, "--play a.aarec --at 300 --record b.aarec");
        window.wait_for_title("300/600  5.0s  exact");
        let mut last = Vec::new();
        let exact = wait_for("the shaders", || {
            window.act("sleep 1");
            let pixels = window.pixels();
            let is_drawn = pixels.chunks(4).any(|pixel| pixel[..3] == [255; 3]);
            (std::mem::replace(&mut last, pixels.clone()) == pixels && is_drawn).then_some(pixels)
        });

        window.act("keydown a key End");
        window.wait_for_title("600/600  10.0s  logged");
        wait_for("another picture", || (window.pixels() != exact).then_some(()));
        window.act("key Home");
        window.wait_for_title(" 1/600");
        // Five seconds on from tick 1, and one tick back.
        window.act("key Right sleep 0.5 key comma");
        window.wait_for_title("300/600  5.0s  logged");
        wait_for("the picture of the exact run", || (window.pixels() == exact).then_some(()));

        window.act("key t");
        window.wait_for_title("LIVE");
        window.act("sleep 0.5 keyup a");
        let let_go = wait_for_input(&shell, "b.aarec", is_key("KeyA", "Released"));
        window.quit();

        for change in [is_key("ArrowRight", "Released"), is_key("KeyA", "Pressed")] {
            assert_eq!(wait_for_input(&shell, "b.aarec", change)["tick"], 300);
        }
        let stopped_at = paddle(&shell, "a.aarec", &json!(300));
        assert!(stopped_at > 0.0 && stopped_at < 280.0);
        assert_eq!(paddle(&shell, "b.aarec", &let_go["tick"]), stopped_at);
        shell.text(0, "verify b.aarec");
    }
}

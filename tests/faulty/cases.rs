//! No case or check drops out.

use serde_json::{Value, json};

use crate::game::PAINT;
use crate::shell::Shell;

/// With two pictures.
pub const PICTURED: &str = "ticks = 9\nsize = [40, 20]\n[[capture]]\nname = 'main'\nat = [3, 6]\n";

pub fn with_cases(names: &[&str]) -> Shell {
    let shell = Shell::new();
    names.iter().for_each(|name| shell.write(&format!("cases/{name}/case.toml"), PICTURED));
    shell
}

/// The JSON of a command whose game draws with another paint.
#[track_caller]
pub fn painted(shell: &Shell, paint: &str, code: i32, line: &str) -> Value {
    let output = shell.command(&format!("{line} --json")).env(PAINT, paint).output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{line}: {output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn nested_linked_and_upper_case_cases_all_run() {
    let shell = with_cases(&["outer", "outer/inner"]);
    shell.write("cases/loud/CASE.TOML", PICTURED);
    shell.write("elsewhere/far/case.toml", PICTURED);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../elsewhere", shell.path("cases/linked")).unwrap();
    let names = &["linked/far", "loud", "outer", "outer/inner"][usize::from(!cfg!(unix))..];
    assert_eq!(shell.json(0, "test --list")["cases"], json!(names));
    assert_eq!(shell.json(1, "test")["failed"], names.len());
    assert_eq!(shell.json(0, "test cases/outer --list")["cases"], json!(["outer", "outer/inner"]));
    shell.text(0, "accept cases/outer --case outer");
    assert_eq!(shell.json(1, "test")["passed"], 1);
    shell.refuses("test --case outer --case oute", &["\"oute\""]);
}

pub fn what_only_looks_like_a_case_is_an_error() {
    for (file, said) in [
        ("b/cases.toml", "must be named case.toml"),
        ("b/case.toml.txt", "must be named case.toml"),
        ("b/references/messages.aarec", "no case.toml"),
        ("a/Case.toml", "keep one"),
        ("A/case.toml", "one folder on Windows and macOS"),
    ] {
        let shell = with_cases(&["a"]);
        // Where letter case makes no other file, there is nothing to refuse.
        if !shell.path("cases").join(file).exists() {
            shell.write(&format!("cases/{file}"), PICTURED);
            shell.refuses("test --filter a", &[said]);
        }
    }
    #[cfg(unix)]
    for (target, said) in [("../gone", "link"), (".", "loop")] {
        let shell = with_cases(&["a"]);
        std::os::unix::fs::symlink(target, shell.path("cases/link")).unwrap();
        shell.refuses("test", &[said]);
    }
}

pub fn a_check_that_cannot_fail_is_refused() {
    let shell = Shell::new();
    let assertion = "[[assert]]\nat = 1\npath = 'lock.score'\n";
    for (keys, said) in [
        ("kind = 'state'\ntolerance = nan", "`tolerance`"),
        ("kind = 'state'\ntolerance = inf", "`tolerance`"),
        ("masks = [[0, 0, 20, 20], [20, 0, 20, 20]]", "whole picture"),
        ("masks = [[40, 0, 5, 5]]", "covers nothing"),
        ("flip_region = nan", "from 0 to 1"),
        ("flip_mean = 1\nflip_region = 1", "no picture can fail"),
        ("budget_ms = 5", "frame_times"),
        ("kind = 'frame_times'\nbudget_ms = inf", "finite"),
        ("alpha = 'no'", "\"ignore\""),
        (&format!("{assertion}equals = 5\ntolerance = nan"), "`tolerance`"),
        (&format!("{assertion}max = inf"), "finite"),
        (&format!("{assertion}equals = 0\nequals_json = '5'"), "not both"),
    ] {
        shell.write("cases/a/case.toml", format!("{PICTURED}{keys}"));
        shell.refuses("test", &[said]);
    }
    shell.write("cases/a/case.toml", "ticks = 0");
    assert!(shell.text(1, "accept").contains("messages = false"));
}

pub fn an_object_mask_that_fits_nothing_or_everything_fails_and_is_not_accepted() {
    let shell = with_cases(&["a"]);
    for (masks, said) in [("['box/lit']", "did you mean \"box/lid\""), ("['box', 'hud']", "whole picture")] {
        shell.write("cases/a/case.toml", format!("{PICTURED}mask_objects = {masks}"));
        assert!(shell.text(1, "accept").contains(said));
        assert!(!shell.path("cases/a/references").exists());
    }
    shell.write("cases/a/case.toml", format!("{PICTURED}mask_objects = ['box']"));
    shell.text(0, "accept");
    painted(&shell, "red", 0, "test");
}

pub fn a_recording_that_is_cut_short_neither_passes_nor_is_accepted() {
    let shell = Shell::new();
    shell.write("cases/a/case.toml", "recording = 'play.aarec'");
    shell.text(0, "record --ticks 900 -o cases/a/play.aarec");
    let whole = std::fs::read(shell.path("cases/a/play.aarec")).unwrap();
    for length in [whole.len() / 2, whole.len() * 3 / 4] {
        shell.write("cases/a/play.aarec", &whole[..length]);
        shell.refuses("accept", &["has lost its end"]);
        shell.refuses("test", &["has lost its end"]);
    }
    assert!(!shell.path("cases/a/references").exists());
}

pub fn compare_leaves_no_picture_of_a_folder_out() {
    let shell = with_cases(&["a"]);
    shell.text(0, "accept");
    let folders = "compare cases/a/references cases/a/references";
    assert_eq!(shell.json(1, &format!("{folders} --mask 0,0,9999,9999"))["passed"], false);
    let picture = "cases/a/references/plain/main.3.png";
    shell.refuses(&format!("compare {picture} {picture} --mask 0,0,9999,9999"), &["whole picture"]);
    shell.text(0, &format!("compare --alpha {picture} {picture}"));
    shell.text(0, &format!("compare --alpha=ignore {picture} {picture}"));

    shell.write("old/sky.webp", "one");
    shell.write("new/sky.webp", "one");
    shell.write("new/notes.txt", "two");
    assert_eq!(shell.json(0, "compare old new")["skipped"], json!(["notes.txt"]));
    shell.refuses(
        &format!("compare {picture} {picture} --flip-mean 1 --flip-region 1"),
        &["no picture can fail"],
    );
    shell.write("new/sky.webp", "two");
    assert!(shell.text(1, "compare old new").contains("their bytes differ"));
}

pub fn a_gif_plays_at_the_speed_of_the_game() {
    use image::AnimationDecoder;
    let shell = Shell::new();
    shell.text(0, "record --ticks 200 -o a.aarec");
    for every in [1, 2, 3, 7] {
        shell.text(0, &format!("shot a.aarec --tick 0 --to 180 --every {every} --size 8x8 -o {every}"));
        let file = std::fs::read(shell.path(&format!("{every}/ticks-0-180.gif"))).unwrap();
        let frames = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(file)).unwrap().into_frames();
        let delays: Vec<f64> =
            frames.map(|frame| std::time::Duration::from(frame.unwrap().delay()).as_secs_f64()).collect();
        let seconds = f64::from((180 / every + 1) * every) / 60.0;
        assert!((delays.iter().sum::<f64>() - seconds).abs() < 0.011, "{every}: {delays:?}");
        assert!(delays.iter().all(|&delay| delay >= 0.02), "browsers would slow {delays:?} down");
    }
}

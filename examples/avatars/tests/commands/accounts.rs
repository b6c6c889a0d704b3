//! An avatar lasts from one run of the server to the next.

use serde_json::Value;

use crate::processes::serve;
use crate::shell::Shell;

/// Returns what it has said on stderr.
#[track_caller]
fn join(shell: &Shell, code: i32, password: &str, options: &str) -> String {
    let output =
        shell.command(&format!("join --bot {options}")).env("AVATARS_PASSWORD", password).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(code), "{options}: {said}");
    said
}

fn first_lasting(shell: &Shell, file: &str) -> Value {
    serde_json::from_str(
        shell.cat(&format!("{file} --type net.logged_on"))[0]["value"]["saved"].as_str().unwrap(),
    )
    .unwrap()
}

#[test]
fn an_account_keeps_its_avatar_through_a_kill_of_the_server_and_no_guest_can_pose_as_it() {
    let shell = Shell::new();
    let (server, address) = serve(&shell, "--side 10 --seed 1 --record before");
    join(
        &shell,
        0,
        "correct horse",
        &format!("{address} --account Ada --register --voice robot --ticks 180 --seed 1"),
    );
    // Its answer comes after the saves before it.
    assert!(
        join(&shell, 2, "wrong horse", &format!("{address} --account ada")).contains("password is wrong")
    );
    drop(server);
    let saves = shell.cat("before.aarec --type net.save");
    let last: Value = serde_json::from_str(saves.last().unwrap()["value"]["data"].as_str().unwrap()).unwrap();
    assert_eq!(last["profile"]["voice"], "robot");

    let (_server, address) = serve(&shell, "--side 10 --record after");
    join(&shell, 0, "", &format!("{address} --name Ada --ticks 30"));
    assert!(join(&shell, 2, "", &format!("{address} --name @Ada")).contains("--account"));
    join(&shell, 0, "correct horse", &format!("{address} --account ada --ticks 120 --record ada.aarec"));
    shell.text(0, "accounts deactivate ada --reason shouting");
    assert!(
        join(&shell, 2, "correct horse", &format!("{address} --account ada")).contains("inactive: shouting")
    );
    assert_eq!(shell.json(0, "accounts list")["accounts"][0]["inactive"], "shouting");
    shell.refuses("accounts activate bo", &["no account"]);
    shell.text(0, &format!("control {address} stop --token boss"));

    let kept = first_lasting(&shell, "after.aarec");
    let pace = |lasting: &Value| lasting["profile"]["skills"]["pace"].as_u64().unwrap();
    assert!(kept["hue"] == last["hue"] && pace(&kept) >= pace(&last), "{kept} {last}");
    assert_eq!(shell.cat("ada.aarec --type profile")[0]["value"], kept["profile"]);
    std::fs::remove_file(shell.path("accounts.sqlite")).unwrap();
    for file in ["after.aarec", "ada.aarec"] {
        shell.text(0, &format!("verify {file}"));
        assert!(!shell.text(0, &format!("cat {file} --all")).contains("horse"));
    }
    shell.refuses("listen after.aarec --as Ada -o ada.wav", &["--guest", "@Ada"]);
    assert_eq!(shell.json(0, "listen after.aarec --as @ada -o ada.wav")["listener"], "@Ada");
}

//! `verify` of one long recording, by several processes.

use serde_json::Value;

use crate::game::{LATE_TICK, PAINT};
use crate::shell::Shell;

/// The verdict, and whether the first process got as far as the late tick.
fn verify(shell: &Shell, paint: &str, flags: &str) -> (Value, bool) {
    let output =
        shell.command(&format!("verify long.aarec --json {flags}")).env(PAINT, paint).output().unwrap();
    (
        serde_json::from_slice(&output.stdout).unwrap(),
        String::from_utf8_lossy(&output.stderr).contains("late tick"),
    )
}

pub fn a_long_recording_is_verified_on_several_cores_with_the_verdict_of_one() {
    for (fault, paint, is_cut) in [("late", "", true), ("late", "red", false), ("late-unsaved", "", false)] {
        let shell = Shell::new();
        let mut record =
            shell.command(&format!("record --ticks 11000 --hashes-only --set fault={fault} -o long.aarec"));
        assert!(record.output().unwrap().status.success());
        let (straight, _) = verify(&shell, paint, "--jobs 1");
        assert_eq!(straight["first"]["tick"].as_u64(), (paint == "red").then_some(LATE_TICK));
        assert_eq!(verify(&shell, paint, "--jobs 3"), (straight, !is_cut), "{fault} {paint}");
        assert!(verify(&shell, paint, "--jobs 3 --set bonus=1").1);
    }
}

//! Commands that start the game's own program again: the suite, and the minimiser.
//!
//! So this is the game as well as the test, and has its own `main`.

mod accepting;
mod cases;
mod game;
mod minimizing;
mod reports;
#[path = "../shell.rs"]
mod shell;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::LazyLock;

use afteraction::Launch;
use libtest_mimic::{Arguments, Trial};

struct OwnProgram;

impl AsRef<OsStr> for OwnProgram {
    fn as_ref(&self) -> &OsStr {
        static PATH: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_exe().unwrap());
        PATH.as_os_str()
    }
}

const PROGRAM: OwnProgram = OwnProgram;

macro_rules! trials {
    ($($test:path,)*) => {
        vec![$(Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() -> ExitCode {
    if std::env::var_os(shell::IN_SHELL).is_some() {
        return match afteraction::launch(&game::game()) {
            Launch::Capture(job) => game::capture(*job),
            other => other.exit_code(),
        };
    }
    let trials = trials![
        accepting::it_takes_the_report_and_not_what_the_game_would_draw_now,
        accepting::a_case_that_the_report_lacks_is_left_alone_and_named,
        accepting::stale_results_are_refused_and_change_nothing,
        accepting::results_of_another_build_are_taken_only_by_name_and_force,
        accepting::results_cannot_name_a_file_outside_the_references,
        accepting::nothing_is_taken_from_a_run_that_crashed_or_failed_an_assertion,
        accepting::a_blank_picture_is_pointed_out,
        cases::nested_linked_and_upper_case_cases_all_run,
        cases::what_only_looks_like_a_case_is_an_error,
        cases::a_check_that_cannot_fail_is_refused,
        cases::an_object_mask_that_fits_nothing_or_everything_fails_and_is_not_accepted,
        cases::a_recording_that_is_cut_short_neither_passes_nor_is_accepted,
        cases::compare_leaves_no_picture_of_a_folder_out,
        cases::a_gif_plays_at_the_speed_of_the_game,
        minimizing::a_shorter_way_into_the_same_helper_from_another_bug_is_not_taken,
        minimizing::an_attempt_that_hangs_does_not_hold_up_the_search_for_a_panic,
        minimizing::an_abort_is_shrunk_and_told_from_a_stack_overflow,
        minimizing::a_hang_is_shrunk,
        reports::a_shard_of_another_run_is_refused,
        reports::the_history_ends_with_this_run,
        reports::each_command_works_as_pasted_and_opens_at_the_failure,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

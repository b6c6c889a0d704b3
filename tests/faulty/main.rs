//! Commands that start the game's own program again: the suite, the minimiser and the determinism check.
//!
//! So this is the game as well as the test, and has its own `main`.

mod accepting;
mod builds;
mod cases;
mod doctor;
mod game;
mod minimizing;
mod quirks;
mod reports;
#[path = "../shell.rs"]
mod shell;
mod stretches;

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
            Launch::Play(session) if quirks::are_planted(&session) => quirks::play(*session),
            other => other.exit_code(),
        };
    }
    let mut trials = trials![
        accepting::it_takes_the_report_and_not_what_the_game_would_draw_now,
        accepting::a_case_that_the_report_lacks_is_left_alone_and_named,
        accepting::stale_results_are_refused_and_change_nothing,
        accepting::results_of_another_build_are_taken_only_by_name_and_force,
        accepting::results_cannot_name_a_file_outside_the_references,
        accepting::nothing_is_taken_from_a_run_that_crashed_or_failed_an_assertion,
        accepting::a_blank_picture_is_pointed_out,
        builds::diff_gets_the_values_behind_a_hash_from_the_builds,
        builds::a_build_that_runs_the_file_differently_is_refused,
        builds::trace_prints_each_line_of_its_ticks_once_with_the_message_being_handled,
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
        stretches::a_long_recording_is_verified_on_several_cores_with_the_verdict_of_one,
        reports::a_shard_of_another_run_is_refused,
        reports::the_history_ends_with_this_run,
        reports::each_command_works_as_pasted_and_opens_at_the_failure,
    ];
    let with_shim = trials![
        doctor::iterating_a_hash_table_is_hash_order_whether_or_not_it_is_saved,
        doctor::a_race_a_parallel_sum_and_the_size_of_a_pool_are_thread_order,
        doctor::sorting_and_hashing_by_address_are_address_order,
        doctor::a_budget_a_long_cooldown_and_the_date_are_the_wall_clock_at_their_lines,
        doctor::the_systems_randomness_and_a_thread_rng_are_found_at_their_lines,
        doctor::a_closures_state_and_a_skipped_field_are_unsaved,
        doctor::a_static_and_a_process_id_keep_their_kinds,
        doctor::a_cache_that_drawing_fills_is_told_from_a_file_that_has_changed,
        doctor::lookups_a_logged_clock_and_ordered_parallel_work_are_no_findings,
        doctor::a_game_that_spins_for_a_worker_is_checked_to_its_end,
        doctor::two_faults_are_both_found_and_alike_in_every_run,
    ];
    let has_shim = cfg!(all(target_os = "linux", target_env = "gnu"));
    trials.extend(with_shim.into_iter().map(|trial| trial.with_ignored_flag(!has_shim)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

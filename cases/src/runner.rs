//! Runs cases side by side, each in a process of its own, so that a crash or a hang fails only one.

use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use afteraction_core::paths::without_absolute_paths;
use afteraction_core::text::printable;
use afteraction_store::{Destination, Recording, create_folder_of, report_base};
use wait_timeout::ChildExt;

use crate::case::Case;
use crate::error::{CaseError, Result, at};
use crate::files::{read, read_json, report_json, write};
use crate::results::{ACTUAL_RECORDING, CASE_RESULT_FILE, CaseResult, case_folder};

const LOG_LINES: usize = 8;

/// None if the time ran out.
fn wait(child: &mut Child, limit: Duration) -> std::io::Result<Option<ExitStatus>> {
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(status)
}

/// A panic's place and text. Its thread's number and its backtrace differ between runs and machines, and stay in the log.
fn panic_in(lines: &[String]) -> Option<Vec<String>> {
    let (start, place) = lines.iter().enumerate().find_map(|(index, line)| {
        let (_, place) = line.split_once("panicked at ")?;
        Some((index, place))
    })?;
    let is_text = |line: &&String| !line.starts_with("stack backtrace:") && !line.contains("RUST_BACKTRACE");
    let text = lines[start + 1..].iter().take_while(is_text).cloned();
    Some(std::iter::once(format!("it panicked at {place}")).chain(text).take(LOG_LINES).collect())
}

/// The panic of a crashed process, or else the end of what it printed.
fn last_words(log: &Path) -> String {
    let bytes = std::fs::read(log).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(1 << 16)..]);
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let lines: Vec<String> = lines.map(|line| printable(line).into_owned()).collect();
    let end = || lines[lines.len().saturating_sub(LOG_LINES)..].to_vec();
    panic_in(&lines).unwrap_or_else(end).join("\n")
}

/// The log is a part of the report. A process that the game has left behind may hold its lock, so it is removed first.
fn hide_paths_in_log(log: &Path) -> Result<()> {
    let bytes = read(log)?;
    let text = String::from_utf8_lossy(&bytes);
    let hidden = without_absolute_paths(&text, report_base().as_deref());
    if hidden != text {
        std::fs::remove_file(log).map_err(at(log))?;
        write(log, hidden.as_bytes())?;
    }
    Ok(())
}

/// The result of a process that crashed or hung. Its recording shows where, unless it died later, while drawing.
fn cut_short(folder: &Path, failure: String) -> CaseResult {
    let recording = Recording::open(folder.join(ACTUAL_RECORDING)).ok();
    let last_tick = |run: Recording| run.crash().map_or(run.end(), |crash| crash.tick.min(run.end()));
    let faults = vec![failure];
    CaseResult {
        failures: faults.clone(),
        faults,
        failing_tick: recording.map(last_tick),
        ..CaseResult::default()
    }
}

fn run_case(case: &Case, out: &Path, mut command: Command) -> Result<CaseResult> {
    let started = Instant::now();
    let definition = case.digest()?;
    let folder = case_folder(out, &case.name);
    let log = folder.join("output.txt");
    create_folder_of(&log)?;
    let file = Destination::new(&log).overwrite(true).create_in_place()?;
    let mut run = || {
        let mut child = command.stdin(Stdio::null()).stdout(file.handle()?).stderr(file.handle()?).spawn()?;
        wait(&mut child, Duration::from_secs(case.timeout_s.into()))
    };
    let failed = |failure: String| cut_short(&folder, failure);
    let ended = run().map_err(at(&log))?;
    drop(file);
    let words = last_words(&log);
    hide_paths_in_log(&log)?;
    let result = match ended {
        None => failed(format!(
            "it was stopped after {} s; look for a hang, or raise `timeout_s`",
            case.timeout_s
        )),
        Some(status) if status.success() && folder.join(CASE_RESULT_FILE).exists() => {
            let result: CaseResult = read_json(&folder.join(CASE_RESULT_FILE))?;
            write(&folder.join(CASE_RESULT_FILE), report_json(&result))?;
            result
        }
        Some(status) if status.code() == Some(2) => {
            let problem = words.rsplit_once("error: ").map_or(&*words, |(_, problem)| problem).to_owned();
            return Err(CaseError::Unrunnable { name: case.name.clone(), problem });
        }
        Some(status) => failed(format!("the game ended early, with {status}\n{words}")),
    };
    Ok(CaseResult {
        name: case.name.clone(),
        description: case.description.clone(),
        definition,
        seconds: started.elapsed().as_secs_f64(),
        ..result
    })
}

/// `command_for` gives the process that runs a case into its folder of results.
pub(crate) fn run_cases(
    cases: &[Case],
    out: &Path,
    jobs: usize,
    command_for: &(dyn Fn(&Case) -> Command + Sync),
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Vec<CaseResult>> {
    let (next, finished) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    progress(0);
    let work = || {
        while let Some(case) = cases.get(next.fetch_add(1, Ordering::Relaxed)) {
            let result = run_case(case, out, command_for(case))
                .inspect_err(|_| next.store(cases.len(), Ordering::Relaxed));
            let mut finished = finished.lock().expect("no worker panics");
            finished.push((case.name.clone(), result));
            progress(finished.len());
        }
    };
    std::thread::scope(|scope| (0..jobs.clamp(1, cases.len().max(1))).for_each(|_| _ = scope.spawn(work)));
    let mut finished = finished.into_inner().expect("no worker panics");
    finished.sort_by(|a, b| a.0.cmp(&b.0));
    finished.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_reads_the_same_in_any_process_with_or_without_a_backtrace() {
        for log in [
            "loading\nthread 'main' (17) panicked at src/a.rs:5:2:\nno hp\nstack backtrace:\n   0: a::b",
            "thread 'main' (932) panicked at src/a.rs:5:2:\nno hp\nnote: run with `RUST_BACKTRACE=1`",
        ] {
            let lines: Vec<String> = log.lines().map(str::to_owned).collect();
            assert_eq!(panic_in(&lines).unwrap(), ["it panicked at src/a.rs:5:2:", "no hp"]);
        }
    }
}

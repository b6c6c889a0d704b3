//! Gives each run of `check` a process: this same command, with the game's own flags intact.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use afteraction_replayer::{Job, Lab, Replay, Report, Trial};
use afteraction_shim::{Held, Shim};
use afteraction_store::ReplayError;
use anyhow::{Context, bail};
use wait_timeout::ChildExt;

use super::context::{Ran, own_command};
use crate::interrupt::Scratch;
use crate::output::{Outcome, Result};

/// Names the folder that has a process's job, and takes its report.
const FOLDER: &str = "AFTERACTION_CHECK";
const JOB: &str = "job.json";
const REPORT: &str = "report.json";

/// A run may take this much longer than a plain one. Following each field, or taking backtraces, is slow.
const PATIENCE: (u32, Duration) = (200, Duration::from_secs(30));
const SLOWEST_FRAME: Duration = Duration::from_millis(100);
/// As much as the main thread has, and more for the shim's own calls.
const STACK_BYTES: usize = 16 << 20;

pub(super) struct Processes {
    folder: Scratch,
    shim: std::io::Result<Shim>,
    /// Set by the first run, which is a plain one.
    limit: Option<Duration>,
}

impl Processes {
    pub fn new() -> Result<Self> {
        Ok(Self { folder: Scratch::new()?, shim: Shim::new(), limit: None })
    }

    fn start_and_wait(&mut self, trial: &Trial) -> Result<Report> {
        let path = |name| self.folder.path().join(name);
        fs::write(path(JOB), serde_json::to_vec(&trial.job)?)?;
        fs::write(path(REPORT), "")?;
        let mut command = own_command(&std::env::current_exe()?);
        command
            .env(FOLDER, self.folder.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(path("log"))?);
        if let Some(variation) = &trial.variation {
            let shim = self.shim.as_ref().map_err(|error| anyhow::anyhow!("{error}"))?;
            shim.preload(&mut command, variation, &path("settings"))?;
        }
        let (started, mut child) = (Instant::now(), command.spawn()?);
        let drawing = SLOWEST_FRAME * trial.job.frames().unwrap_or(0) as u32;
        let ended = match self.limit {
            Some(limit) => child.wait_timeout(limit + drawing)?,
            None => Some(child.wait()?),
        };
        self.limit.get_or_insert(started.elapsed() * PATIENCE.0 + PATIENCE.1);
        let Some(status) = ended else {
            child.kill()?;
            child.wait()?;
            bail!("it had not ended after {} s", started.elapsed().as_secs());
        };
        let log = fs::read(path("log"))?;
        let last_words =
            || String::from_utf8_lossy(&log[log.len().saturating_sub(400)..]).trim().replace('\n', " ");
        serde_json::from_slice(&fs::read(path(REPORT))?)
            .ok()
            .with_context(|| format!("it ended with {status} and no report: {}", last_words()))
    }
}

impl Lab for Processes {
    fn starts_processes(&self) -> bool {
        true
    }

    fn run(&mut self, trial: &Trial) -> std::result::Result<Report, ReplayError> {
        self.start_and_wait(trial).map_err(|error| ReplayError::FreshProcess { cause: format!("{error:#}") })
    }
}

/// The folder of this process's job, if `check` has started it.
pub(crate) fn own_trial() -> Option<PathBuf> {
    std::env::var_os(FOLDER).map(PathBuf::from)
}

fn hand_in(report: &Report, folder: &Path) -> Result<()> {
    Ok(fs::write(folder.join(REPORT), serde_json::to_vec(report)?)?)
}

pub(super) fn serve(replay: &Replay, folder: PathBuf) -> Result<Ran> {
    let job: Job = serde_json::from_slice(&fs::read(folder.join(JOB))?)?;
    if job.frames().is_some() {
        let end = move |report: std::result::Result<Report, ReplayError>| {
            let handed_in = report.map_err(anyhow::Error::from).and_then(|report| hand_in(&report, &folder));
            afteraction_launch::exit(
                crate::output::Output::default().exit_code(handed_in.map(|()| Outcome::Same)),
            )
        };
        return Ok(Ran::Play(job.drawn(replay, end)?.into()));
    }
    let held = Held::here();
    held.into_iter().for_each(Held::begin);
    // On a new thread, a thread RNG is seeded where the game's logic first uses it, and not where `main` did.
    let report = std::thread::scope(|scope| -> Result<Report> {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        Ok(thread
            .spawn_scoped(scope, || job.perform(replay, held))?
            .join()
            .ok()
            .context("the game panicked outside a tick")??)
    })?;
    hand_in(&report, &folder).map(|()| Ran::Done(Outcome::Same))
}

//! Where those who log on wait for their turn. It runs on the game's thread, and never waits itself.
//!
//! One password is checked at a time, so guessing on many connections at once gains nothing.

use std::net::IpAddr;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::Instant;

use super::AccountStore;
use super::keeper::{Denial, Job, Keeper, Verdict};
use crate::LoggedOn;
use crate::admission::{Applicant, HELD_AT_MOST};
use crate::error::{Result, refuse};
use crate::handshake::{Logon, Refusal};
use crate::messages::Save;
use crate::throttle::{Throttle, machine};

const MAX_WAITING: usize = 256;

struct Waiting {
    applicant: Applicant,
    logon: Logon,
    since: Instant,
}

impl Waiting {
    fn source(&self) -> Option<IpAddr> {
        machine(self.applicant.source)
    }

    fn name(&self) -> Option<String> {
        Some(self.logon.account.chars().take(64).collect::<String>().to_lowercase())
    }
}

pub(crate) struct Desk {
    jobs: Sender<Job>,
    verdicts: Receiver<Verdict>,
    keeper: Option<JoinHandle<()>>,
    lacked: Arc<OnceLock<String>>,
    waiting: Vec<Waiting>,
    being_checked: Option<Waiting>,
    sources: Throttle<IpAddr>,
    names: Throttle<String>,
    /// So that nobody fills the disk with accounts.
    registrars: Throttle<IpAddr>,
}

impl Desk {
    pub fn new(store: Arc<dyn AccountStore>, is_replaced: Box<dyn Fn() -> bool + Send>) -> Result<Self> {
        let (jobs, to_do) = channel();
        let (done, verdicts) = channel();
        let lacked = Arc::<OnceLock<_>>::default();
        let keeper = Keeper {
            lacked: lacked.clone(),
            store,
            is_replaced,
            unsaved: Default::default(),
            is_failing: false,
        };
        let thread =
            std::thread::Builder::new().name("accounts".to_owned()).spawn(move || keeper.run(to_do, done));
        Ok(Self {
            jobs,
            verdicts,
            keeper: Some(thread.or_else(|error| refuse(format!("accounts need a thread: {error}")))?),
            lacked,
            waiting: Vec::new(),
            being_checked: None,
            sources: Throttle::new(),
            names: Throttle::new(),
            registrars: Throttle::new(),
        })
    }

    pub fn save(&self, saves: Vec<Save>) {
        if self.jobs.send(Job::Save(saves)).is_err() {
            tracing::error!("accounts cannot be saved, since their store has panicked");
        }
    }

    /// A standby with other accounts than its server's would lose every save after taking over.
    pub fn expect(&self, account: &str) {
        let _ = self.jobs.send(Job::Expect(account.to_owned()));
    }

    pub fn check_expected(&self) -> Result<()> {
        self.lacked.get().map_or(Ok(()), |name| {
            refuse(format!("the standby lacks the server's account {name:?}; give both the same accounts"))
        })
    }

    pub fn queue(&mut self, applicant: Applicant, logon: Logon) {
        self.waiting.push(Waiting { applicant, logon, since: Instant::now() });
    }

    /// Those whose case has been decided since the last call.
    pub fn decided(&mut self) -> Vec<(Applicant, Refusal<LoggedOn>)> {
        let mut decided = Vec::from_iter(self.take_verdict());
        self.begin_next();
        let mut surplus = 0..self.waiting.len().saturating_sub(MAX_WAITING);
        let given_up =
            self.waiting.extract_if(.., |it| surplus.next().is_some() || it.since.elapsed() > HELD_AT_MOST);
        let reason = "too many have tried to log on or register; try again later";
        decided.extend(given_up.map(|it| (it.applicant, Err(reason.to_owned()))));
        decided
    }

    fn take_verdict(&mut self) -> Option<(Applicant, Refusal<LoggedOn>)> {
        let verdict = match self.verdicts.try_recv() {
            Ok(verdict) => verdict,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => {
                Err(Denial::Other("the server's accounts have failed; tell whoever runs it".to_owned()))
            }
        };
        let checked = self.being_checked.take()?;
        let outcome = match verdict {
            Ok(logged_on) => Ok(logged_on),
            Err(Denial::Other(reason)) => Err(reason),
            Err(Denial::WrongGuess) => {
                self.sources.count_wrong_guess(checked.source(), Instant::now());
                self.names.count_wrong_guess(checked.name(), Instant::now());
                Err("the account or the password is wrong".to_owned())
            }
        };
        if checked.logon.is_new {
            self.registrars.count_wrong_guess(checked.source(), Instant::now());
        }
        Some((checked.applicant, outcome))
    }

    /// The source that has guessed least goes first, so that a guesser cannot keep an account's owner out.
    fn begin_next(&mut self) {
        let now = Instant::now();
        let may_try = |(_, it): &(usize, &Waiting)| match it.logon.is_new {
            true => self.registrars.allows(it.source(), now),
            false => self.sources.allows(it.source(), now) && self.names.allows(it.name(), now),
        };
        let allowed =
            self.waiting.iter().enumerate().filter(|_| self.being_checked.is_none()).filter(may_try);
        let Some((index, _)) = allowed.min_by_key(|(_, it)| self.sources.wrong_guesses(it.source())) else {
            return;
        };
        let next = self.being_checked.insert(self.waiting.remove(index));
        // If the keeper is gone, the verdict says so.
        let _ = self.jobs.send(Job::Check(next.logon.clone()));
    }
}

impl Drop for Desk {
    /// Waits for the last saves.
    fn drop(&mut self) {
        self.jobs = channel().0;
        self.keeper.take().into_iter().for_each(|keeper| _ = keeper.join());
    }
}

//! Goes through the states of a run, and notices where this build leaves the recording.

use std::ops::{ControlFlow, RangeInclusive};

use afteraction_core::State;
use afteraction_store::{DetailCursor, ReplayError, TickCursor};

use crate::expected::parts_unlike_recorded;
use crate::{Player, Replay, Result};

/// A replay that has come apart from its recording stays apart, so its hashes need not be checked in every tick.
const CHECK_EVERY: u64 = 64;

/// What is to be known of the run that an answer is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caveats {
    /// A tick by which this build's state no longer had the recorded hashes, with the parts that differed.
    /// The answer is then about this build's run of the recorded inputs.
    pub diverged: Option<(u64, Vec<String>)>,
    /// The tick in which the game died, after which there is no state.
    pub crashed: Option<u64>,
    /// Whether the recording is log-only, so that its state changes only at keyframes and through `on_playback`.
    pub is_played_back: bool,
}

impl Caveats {
    /// Each in words.
    pub fn lines(&self) -> Vec<String> {
        let diverged = self.diverged.iter().map(|(tick, parts)| {
            let parts = parts.join(", ");
            format!("by tick {tick}, {parts} does not have the recorded hash, so this is about this build's run; see `verify`")
        });
        let crashed =
            self.crashed.map(|tick| format!("the game dies in tick {tick}, so there is no later state"));
        let played_back = "a log-only recording has its state only at keyframes, and what `on_playback` makes of the messages since";
        diverged.chain(crashed).chain(self.is_played_back.then(|| played_back.to_owned())).collect()
    }
}

pub(super) struct Walker {
    pub player: Player,
    ticks: TickCursor,
    detail: DetailCursor,
    pub caveats: Caveats,
}

impl Walker {
    pub fn new(replay: &Replay) -> Result<Self> {
        let player = replay.player()?;
        let caveats = Caveats { is_played_back: player.engine.is_playback, ..Caveats::default() };
        let recording = replay.recording();
        Ok(Self { ticks: TickCursor::new(recording), detail: DetailCursor::new(recording), player, caveats })
    }

    /// Shows `see` the state at each of some ticks, as far as the game gets.
    pub fn visit(
        &mut self,
        states: RangeInclusive<u64>,
        mut see: impl FnMut(&State) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.player.seek(*states.start())?;
        while see(self.player.bus())?.is_continue() && self.player.tick() < *states.end() {
            if self.player.tick().is_multiple_of(CHECK_EVERY) {
                self.check()?;
            }
            match self.player.hurry() {
                Err(ReplayError::Crashed(crash)) => {
                    self.caveats.crashed = Some(crash.tick);
                    return Ok(());
                }
                stepped => stepped?,
            }
        }
        self.check()
    }

    pub fn check(&mut self) -> Result<()> {
        let tick = self.player.tick();
        if self.caveats.is_played_back
            || self.caveats.diverged.as_ref().is_some_and(|(known, _)| *known <= tick)
        {
            return Ok(());
        }
        let parts = parts_unlike_recorded(
            self.player.bus(),
            self.player.recording(),
            &mut self.ticks,
            &mut self.detail,
        )?;
        if !parts.is_empty() {
            self.caveats.diverged = Some((tick, parts));
        }
        Ok(())
    }
}

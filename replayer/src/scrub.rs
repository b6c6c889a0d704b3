//! The controls of a replay, so that every game's window can have the same ones.

use std::fmt;
use std::time::Duration;

use afteraction_store::ReplayError;

use crate::Player;
use crate::Result;

const JUMP: Duration = Duration::from_secs(5);
/// While playing, a tag that passed fewer ticks ago than this would catch every step back to a tag.
const TAG_SLACK_TICKS: u64 = 30;

/// What a person asks of a replay.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scrub {
    /// Pauses or resumes. Space.
    TogglePause,
    /// Pauses, and goes back one tick. Comma.
    StepBack,
    /// Pauses, and runs one tick. Period.
    Step,
    /// Goes back five seconds. Left.
    JumpBack,
    /// Goes on five seconds. Right.
    Jump,
    /// Doubles the speed, up to 64. Up.
    Faster,
    /// Halves the speed, down to an eighth. Down.
    Slower,
    /// Goes to the tag before, or the start. `[`.
    PreviousTag,
    /// Goes to the next tag, or the end. `]`.
    NextTag,
    /// Goes to a share of the recording's ticks, from 0 to 1. Home and End.
    To(f64),
    /// Loops the whole recording, or stops looping. L.
    ToggleLoop,
    /// Goes live. T.
    TakeOver,
}

impl Scrub {
    /// The keys, in one line for the screen.
    pub const HELP: &str = "Space pause  ,. step  <- -> 5 s  Up/Down speed  [ ] tag  L loop  T take over";

    /// What a key does, if anything. It goes by the key's name in `Debug`, and knows those of winit, Bevy and macroquad.
    pub fn for_key(key: impl fmt::Debug) -> Option<Self> {
        Some(match format!("{key:?}").trim_start_matches("Key").trim_start_matches("Arrow") {
            "Space" => Self::TogglePause,
            "Comma" => Self::StepBack,
            "Period" => Self::Step,
            "Left" => Self::JumpBack,
            "Right" => Self::Jump,
            "Up" => Self::Faster,
            "Down" => Self::Slower,
            "BracketLeft" | "LeftBracket" => Self::PreviousTag,
            "BracketRight" | "RightBracket" => Self::NextTag,
            "Home" => Self::To(0.0),
            "End" => Self::To(1.0),
            "L" => Self::ToggleLoop,
            "T" => Self::TakeOver,
            _ => return None,
        })
    }
}

impl Player {
    /// Does what a person asks. A seek is finished by later calls of [`advance`](Self::advance).
    ///
    /// # Errors
    /// A player cannot turn itself into a live game, so leave [`Scrub::TakeOver`] to a [`Session`](crate::Session).
    pub fn scrub(&mut self, command: Scrub) -> Result<()> {
        let (recording, tick) = (self.recording().clone(), self.seek_target().unwrap_or(self.tick()));
        let (start, end) = (recording.start(), recording.end());
        let mut tags = recording.tags().iter().map(|tag| tag.tick);
        match command {
            Scrub::TogglePause => self.set_paused(!self.is_paused()),
            Scrub::StepBack | Scrub::Step => {
                self.set_paused(true);
                if command == Scrub::Step { self.step() } else { self.step_back() }?;
            }
            Scrub::JumpBack => {
                let time = recording.time_of(tick)?.saturating_sub(JUMP);
                self.begin_seek(if time.is_zero() {
                    start
                } else {
                    recording.tick_at(time).unwrap_or(start)
                })?;
            }
            Scrub::Jump => {
                self.begin_seek(recording.tick_at(recording.time_of(tick)? + JUMP).unwrap_or(end))?
            }
            Scrub::Faster => self.set_speed((self.speed() * 2.0).min(64.0)),
            Scrub::Slower => self.set_speed((self.speed() / 2.0).max(0.125)),
            Scrub::PreviousTag => {
                let slack = if self.is_paused() { 0 } else { TAG_SLACK_TICKS };
                self.begin_seek(tags.rfind(|&tag| tag.saturating_add(slack) < tick).unwrap_or(start))?;
            }
            Scrub::NextTag => self.begin_seek(tags.find(|&tag| tag > tick).unwrap_or(end))?,
            Scrub::To(share) => {
                self.begin_seek(start + (share.clamp(0.0, 1.0) * (end - start) as f64).round() as u64)?;
            }
            Scrub::ToggleLoop => self.set_loop(self.looping().is_none().then_some(start..end)),
            Scrub::TakeOver => {
                return Err(ReplayError::Unsupported("a player cannot go live in place; ask a `Session`"));
            }
        }
        Ok(())
    }

    /// The share of the recording's ticks that have run, or will have after a seek, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let (start, end) = (self.recording().start(), self.recording().end());
        self.seek_target().unwrap_or(self.tick()).saturating_sub(start) as f64 / (end - start).max(1) as f64
    }
}

/// A line for the screen, such as `PAUSE x1  120/600  2.0s`.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doing = match () {
            () if self.seek_target().is_some() => "SEEK",
            () if self.is_paused() => "PAUSE",
            () if self.is_at_end() => "END",
            () if self.looping().is_some() => "LOOP",
            () => "PLAY",
        };
        let (speed, seconds) = (self.speed(), self.bus().recorded_time().as_secs_f32());
        write!(f, "{doing} x{speed}  {}/{}  {seconds:.1}s", self.tick(), self.recording().end())
    }
}

//! Live play or a replay behind one type, so that a game needs one loop for both.

use std::time::Duration;

use afteraction_core::{Bus, Polled};
use afteraction_recorder::{Recorder, RecorderBuilder, RecorderStatus};
use afteraction_store::host::Deadline;

use crate::Result;
use crate::player::FRAME_BUDGET;
use crate::{Player, Scrub};

/// A game that is live or being replayed, and can go from the second to the first.
///
/// ```
/// # let game = afteraction::Game::new("count", "1", |&by: &u64, game| _ = game.component("count", 0u64).on(move |count, _: &afteraction::Tick, _| *count += 1 + by));
/// # let folder = tempfile::tempdir()?;
/// # let (path, mut bus) = (folder.path().join("run.aarec"), game.start(0)?);
/// # let recorder = afteraction::Recorder::to_file(&path).attach(&mut bus)?;
/// # (0..600).try_for_each(|_| bus.step())?;
/// # recorder.finish(&bus)?;
/// # let recording = afteraction::Recording::open(&path)?;
/// use afteraction::{Replay, Scrub, Session};
///
/// let mut session = Session::from(Replay::new(&game, &recording).player()?);
/// session.scrub(Scrub::To(0.5))?;
/// session.take_over()?;
/// session.advance(std::time::Duration::from_millis(50))?;
/// assert_eq!(session.bus().tick(), 303);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Session {
    /// Exactly one of `live` and `player` is set.
    live: Option<Bus>,
    player: Option<Player>,
    recorder: Option<Recorder>,
    take_over_output: Option<RecorderBuilder>,
    taking_over: Option<TakeOver>,
    pacer: Option<Pacer>,
}

/// Runs the ticks of each frame in the player's place, for the determinism check.
struct Pacer(Box<dyn FnMut(&mut Player)>);

impl std::fmt::Debug for Pacer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Pacer")
    }
}

/// A take-over whose tick has yet to be reached.
#[derive(Debug)]
struct TakeOver {
    /// The recording of the ticks so far, for a game that needs them.
    past: Option<Result<Recorder>>,
}

impl From<Bus> for Session {
    fn from(bus: Bus) -> Self {
        Self {
            live: Some(bus),
            player: None,
            recorder: None,
            take_over_output: None,
            taking_over: None,
            pacer: None,
        }
    }
}

impl From<Player> for Session {
    fn from(player: Player) -> Self {
        Self {
            live: None,
            player: Some(player),
            recorder: None,
            take_over_output: None,
            taking_over: None,
            pacer: None,
        }
    }
}

impl Session {
    pub(crate) fn paced(player: Player, pace: impl FnMut(&mut Player) + 'static) -> Self {
        Self { pacer: Some(Pacer(Box::new(pace))), ..Self::from(player) }
    }

    /// The game.
    pub fn bus(&self) -> &Bus {
        self.live.as_ref().or(self.player.as_ref().map(Player::bus)).expect("a session is live or replaying")
    }

    /// The game.
    pub fn bus_mut(&mut self) -> &mut Bus {
        self.live
            .as_mut()
            .or(self.player.as_mut().map(Player::bus_mut))
            .expect("a session is live or replaying")
    }

    /// The player, while this is a replay.
    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    /// The player, while this is a replay.
    pub fn player_mut(&mut self) -> Option<&mut Player> {
        self.player.as_mut()
    }

    /// The recorder that [`record`](Self::record) attached.
    pub fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref()
    }

    /// Runs whatever is due after `elapsed` real time. Call it once a frame.
    pub fn advance(&mut self, elapsed: Duration) -> Result<()> {
        if let (Some(player), Some(Pacer(pace))) = (&mut self.player, &mut self.pacer) {
            pace(player);
            return Ok(());
        }
        match &mut self.player {
            Some(_) if self.taking_over.is_some() => {
                self.continue_take_over(Some(Deadline::after(FRAME_BUDGET)))
            }
            Some(player) => player.advance(elapsed),
            None => Ok(self.bus_mut().advance(elapsed).map(drop)?),
        }
    }

    /// [Polls](Bus::poll) an input, and then [advances](Self::advance).
    pub fn advance_with(&mut self, sample: impl Polled, elapsed: Duration) -> Result<()> {
        self.bus_mut().poll(sample)?;
        self.advance(elapsed)
    }

    /// Records live play: from now on, or in a replay from the moment that it is taken over.
    pub fn record(&mut self, output: RecorderBuilder) -> Result<()> {
        match &mut self.live {
            Some(bus) => self.recorder = Some(output.attach(bus)?),
            None => self.take_over_output = Some(output),
        }
        Ok(())
    }

    /// Goes live from the present tick. A live session stays as it is.
    ///
    /// A game with an unsaved component can only be replayed from its start. Its new recording
    /// therefore holds the ticks so far too, and they are run again first.
    ///
    /// # Errors
    /// If the new recording cannot begin, the session is live all the same.
    pub fn take_over(&mut self) -> Result<()> {
        self.begin_take_over();
        self.continue_take_over(None)
    }

    /// Starts a [take-over](Self::take_over) that later calls of [`advance`](Self::advance) finish, so that a window
    /// stays responsive. Until then the [player](Self::player) is seeking, and tells how far it has come.
    pub fn begin_take_over(&mut self) {
        let Some(player) = self.player.as_mut().filter(|_| self.taking_over.is_none()) else { return };
        let (parent, tick) = (player.recording().id(), player.seek_target().unwrap_or(player.tick()));
        self.take_over_output = self.take_over_output.take().map(|output| output.parent(parent, tick));
        let from_start = self.take_over_output.take_if(|_| player.needs_its_past());
        self.taking_over = Some(TakeOver { past: from_start.map(|output| player.begin_past(output)) });
    }

    /// Whether a take-over has begun, and the game is not live yet.
    pub fn is_taking_over(&self) -> bool {
        self.taking_over.is_some()
    }

    fn continue_take_over(&mut self, deadline: Option<Deadline>) -> Result<()> {
        let Some((player, take_over)) = self.player.as_mut().zip(self.taking_over.take()) else {
            return Ok(());
        };
        match &take_over.past {
            Some(Ok(recorder)) => player.continue_past(recorder, deadline)?,
            _ => player.continue_seek(deadline)?,
        }
        if player.seek_target().is_some() {
            self.taking_over = Some(take_over);
            return Ok(());
        }
        player.prepare_take_over()?;
        self.live = self.player.take().map(Player::into_live);
        self.recorder = take_over.past.transpose()?;
        self.take_over_output.take().map_or(Ok(()), |output| self.record(output))
    }

    /// Does what a person asks of a replay. A session that is live, or about to be, ignores it.
    pub fn scrub(&mut self, command: Scrub) -> Result<()> {
        match &mut self.player {
            _ if self.taking_over.is_some() => Ok(()),
            Some(player) if command != Scrub::TakeOver => player.scrub(command),
            _ if command == Scrub::TakeOver => self.take_over(),
            _ => Ok(()),
        }
    }

    /// Closes the recording, if there is one, and says how it went.
    pub fn finish(mut self) -> Result<Option<RecorderStatus>> {
        Ok(self.recorder.take().map(|recorder| recorder.finish(self.bus())).transpose()?)
    }
}

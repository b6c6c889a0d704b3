//! Live play or a replay behind one type, so that a game needs one loop for both.

use std::time::Duration;

use afteraction_core::Bus;
use afteraction_recorder::{Recorder, RecorderBuilder, RecorderStatus};

use crate::Player;
use crate::error::Result;

/// A game that is live or being replayed, and can go from the second to the first.
#[derive(Debug)]
pub struct Session {
    /// Exactly one of `live` and `player` is set.
    live: Option<Bus>,
    player: Option<Player>,
    recorder: Option<Recorder>,
    take_over_output: Option<RecorderBuilder>,
}

impl From<Bus> for Session {
    fn from(bus: Bus) -> Self {
        Self { live: Some(bus), player: None, recorder: None, take_over_output: None }
    }
}

impl From<Player> for Session {
    fn from(player: Player) -> Self {
        Self { live: None, player: Some(player), recorder: None, take_over_output: None }
    }
}

impl Session {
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
        match &mut self.player {
            Some(player) => player.advance(elapsed),
            None => Ok(self.bus_mut().advance(elapsed).map(drop)?),
        }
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
    /// # Errors
    /// If the new recording cannot begin, the session is live all the same.
    pub fn take_over(&mut self) -> Result<()> {
        self.player.as_mut().map_or(Ok(()), Player::prepare_take_over)?;
        let Some(player) = self.player.take() else { return Ok(()) };
        let (parent, tick) = (player.recording().id(), player.tick());
        self.live = Some(player.into_live());
        self.take_over_output.take().map_or(Ok(()), |output| self.record(output.parent(parent, tick)))
    }

    /// Closes the recording, if there is one, and says how it went.
    pub fn finish(mut self) -> Result<Option<RecorderStatus>> {
        Ok(self.recorder.take().map(|recorder| recorder.finish(self.bus())).transpose()?)
    }
}

//! Runs some ticks again, and says at each moment which message is being handled, so that a line of logging can be stamped with it.

use std::ops::Range;
use std::rc::Rc;

use afteraction_core::State;
use afteraction_core::access::{HandlerCall, Rerun};
use afteraction_store::ReplayError;

use super::walk::{Caveats, Walker};
use super::why::{Handler, label};
use crate::{Replay, Result};

/// Where a run stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stamp {
    /// The tick that is running.
    pub tick: u64,
    /// The `seq` and the type of the message being handled, unless no handler is running.
    pub message: Option<(u64, String)>,
    /// The name or id of the actor that it is about.
    pub actor: Option<String>,
    /// The handler that has it.
    pub handler: Option<Handler>,
}

impl Stamp {
    fn between_handlers(tick: u64) -> Self {
        Self { tick, message: None, actor: None, handler: None }
    }

    fn of(state: &State, call: &HandlerCall<'_>) -> Self {
        if call.has_run {
            return Self::between_handlers(state.recorded_tick());
        }
        Self {
            tick: state.recorded_tick(),
            message: Some((call.envelope.seq, call.type_name.to_owned())),
            actor: call.envelope.actor.map(|actor| label(state, actor)),
            handler: Some(Handler::of(state, call)),
        }
    }
}

impl Replay {
    /// Runs some ticks once each, and tells `stamp` where the run stands before and after every handler.
    ///
    /// It is told `None` when they have run. Before its first call, the game runs other ticks on the way there.
    pub fn trace(&self, ticks: Range<u64>, stamp: impl Fn(Option<Stamp>) + 'static) -> Result<Caveats> {
        let mut walker = Walker::new(self)?;
        if walker.caveats.is_played_back {
            return Err(ReplayError::Unsupported(
                "a log-only recording runs no handlers; `cat` prints its messages",
            ));
        }
        // What is printed cannot be taken back, so a restored run must first prove right.
        walker.player.seek(ticks.start)?;
        if !walker.player.stays_right_until(ticks.end)? {
            walker.player.forgo_restores()?;
        }
        walker.player.seek(ticks.start)?;

        let stamp = Rc::new(stamp);
        let in_handlers = stamp.clone();
        let engine = &mut walker.player.engine;
        engine.bus.set_probe(Some(Box::new(move |state, call| in_handlers(Some(Stamp::of(state, call))))));
        let ran = ticks.into_iter().try_for_each(|tick| {
            stamp(Some(Stamp::between_handlers(tick)));
            engine.run_tick()
        });
        stamp(None);
        match ran {
            Err(ReplayError::Crashed(crash)) => walker.caveats.crashed = Some(crash.tick),
            ran => ran.and_then(|()| walker.check())?,
        }
        Ok(walker.caveats)
    }
}

//! What the recorder and the replayer need of a bus, beyond what a game does.
//!
//! These are functions, not methods, so that they stay out of the public API.

use std::sync::Arc;
use std::sync::atomic::Ordering;

pub use super::assets::AssetInfo;
pub use super::builder::check_name;
pub use super::catalog::{BUS_PART, Catalog, MessageType, Part};
pub use super::coverage::{Covered, Described};
pub use super::directory::{Directory, Omissions};
use super::inputs::Arrival;
pub use super::inputs::Input;
pub use super::log::{Boxed, Entry, Named, Origin, Queue, TickLog};
use super::outbox::Address;
pub use super::snapshot::{Keyframe, Pending, Restored, SavedPart};
pub use super::tap::{Failure, Tap};
pub use super::tick::panic_message;
pub use super::tracker::{Digest, Tracker};
use super::{Bus, Envelope, Mode, Sender, Snapshot, State};
pub use crate::combination::tested_line;
pub use crate::error::broken_invariant;
use crate::value::{Columns, ValueTools};
use crate::{ActorId, BusError, Game, PartKind, Value, ValueError};

/// Builds a bus from a stored or else the default setup, with some fields replaced.
pub fn start(
    game: &Game,
    setup: Option<&Value>,
    overrides: &[(String, Value)],
    seed: u64,
) -> Result<Bus, BusError> {
    Bus::new(game, game.setup(setup, overrides)?, seed)
}

/// The game that a bus was built from, and the setup.
pub fn recipe(bus: &Bus) -> (&Game, &Value) {
    (&bus.game, &bus.setup)
}

/// The names that the game registered.
pub fn catalog(state: &State) -> &Arc<Catalog> {
    &state.catalog
}

/// Whether the game only publishes what happened.
pub fn is_log_only(state: &State) -> bool {
    state.is_log_only
}

/// Whether a tick died halfway.
pub fn is_poisoned(bus: &Bus) -> bool {
    bus.is_poisoned
}

/// The sequence number of the next message.
pub fn next_seq(state: &State) -> u64 {
    state.next_seq
}

/// The assets that handlers can reach.
pub fn assets(state: &State) -> impl Iterator<Item = &AssetInfo> {
    state.assets.loaded.values().map(|asset| &asset.info)
}

/// A part's hash, as a block of ticks stores it.
pub fn part_hash(state: &State, part: &Part) -> Result<u32, BusError> {
    Ok(state.part_hash(part)? as u32)
}

/// Hash 2 of a part, to which the order of a hash table is nothing.
pub fn order_free_part_hash(state: &State, part: &Part) -> Result<u32, BusError> {
    Ok(state.whole_hash(part)?.total() as u32)
}

/// Like [`State::hash`], and the same for a state without hash tables, but blind to their order.
pub fn order_free_hash(state: &State) -> Result<u64, BusError> {
    state.order_free_hash()
}

/// Appends a part's value to columns, and returns false for a dormant component, which has none.
pub fn push_part(state: &State, part: &Part, columns: &mut Columns) -> Result<bool, BusError> {
    state.push_part(part, columns)
}

/// Saves the whole state.
pub fn keyframe(state: &State) -> Result<Keyframe, BusError> {
    state.snapshot().map(|snapshot| snapshot.0)
}

/// Saves some parts, and the bus's own, to be looked at but not restored.
pub fn partial_snapshot(state: &State, is_wanted: impl Fn(&str) -> bool) -> Result<Snapshot, BusError> {
    state.snapshot_of(|name| name == BUS_PART || is_wanted(name))
}

/// Replaces one part by what saving and loading makes of it.
pub fn reload_in_place(bus: &mut Bus, name: &str) -> Result<(), BusError> {
    let (saved, state) = (keyframe(&bus.state)?, &mut bus.state);
    let parts = state.catalog.parts.iter().find(|part| *part.name == *name).zip(saved.part(name));
    let Some((&Part { kind, slot, .. }, saved)) = parts else { return Ok(()) };
    let (columns, unreadable) = (&mut saved.columns.clone(), BusError::unreadable("the saved part", name));
    if kind == PartKind::Actors {
        state.actors.tables[slot] = state.actors.tables[slot].load(Some(columns)).map_err(unreadable)?;
    } else if kind != PartKind::Bus
        && let Some(load) = state.cells[slot].load
    {
        state.cells[slot].value = Some(load(columns).map_err(unreadable)?);
    }
    Ok(())
}

/// Wraps a stored keyframe for users.
pub fn snapshot(keyframe: Keyframe) -> Snapshot {
    Snapshot(keyframe)
}

/// The wanted parts of a snapshot as the fields of one value, with actors by their stable names.
/// The bus's own part keeps its ids, since it is what maps them to names.
pub fn named_state(snapshot: &Snapshot, is_wanted: impl Fn(&str) -> bool) -> Result<Value, ValueError> {
    let names = snapshot.actor_names()?;
    let named = |part: &SavedPart| {
        let mut value = part.columns.clone().part_value(0)?;
        if part.kind != PartKind::Bus {
            value.replace_actors(&|id| names.get(&id).cloned().map(Value::Str));
        }
        Ok((part.name.clone(), value))
    };
    snapshot
        .0
        .parts
        .iter()
        .filter(|part| is_wanted(&part.name))
        .map(named)
        .collect::<Result<_, _>>()
        .map(Value::Struct)
}

/// Builds an envelope for a stored message.
pub fn envelope(tick: u64, seq: u64, sender: Sender, actor: Option<ActorId>, cause: Option<u64>) -> Envelope {
    Envelope { tick, seq, sender, actor, cause }
}

/// Seats a recorder. Returns false if one is attached already.
pub fn attach(bus: &mut Bus, tap: Box<dyn Tap>) -> bool {
    let is_free = !is_tapped(bus);
    if is_free {
        bus.state.tap = Some(tap);
    }
    is_free
}

/// Whether a recorder is attached.
pub fn is_tapped(bus: &Bus) -> bool {
    bus.state.tap.as_ref().is_some_and(|tap| tap.is_attached())
}

/// Switches between live play and replay. Live inputs that are still waiting are dropped.
pub fn set_mode(bus: &mut Bus, mode: Mode) {
    if (bus.mode == Mode::Live) != (mode == Mode::Live) {
        bus.sender.is_live.store(mode == Mode::Live, Ordering::Relaxed);
        drop_inputs(bus);
        bus.state.running.recorded_externals = None;
        bus.backlog = 0;
    }
    if bus.mode != Mode::Live && mode == Mode::Live {
        // The hand may hold other buttons than the recording did, and the game must see them change.
        for sampler in &mut bus.logic.samplers {
            let values = sampler.live.as_deref_mut().zip(bus.state.cells[sampler.slot].value.as_deref());
            values.into_iter().for_each(|(live, held)| (sampler.follow)(live, held));
        }
    }
    bus.mode = mode;
}

/// Forgets the live inputs that wait for the next tick.
pub fn drop_inputs(bus: &Bus) {
    bus.arrivals.try_iter().for_each(drop);
}

/// Queues a live input whose type is known only by its index.
pub fn enqueue(bus: &Bus, input: Input) -> Result<(), BusError> {
    bus.sender.enqueue(Arrival::Input(input))
}

/// Runs a tick on recorded inputs and externals.
pub fn replay_tick(
    bus: &mut Bus,
    dt_ns: u64,
    inputs: Vec<Input>,
    externals: Vec<Named>,
) -> Result<(), BusError> {
    bus.state.running.recorded_externals = Some(externals);
    bus.run_tick(bus.fixed_dt_ns().unwrap_or(dt_ns), inputs)
}

/// The first external that the last tick asked for in vain, or else the first that it never asked for.
pub fn unmatched_external(bus: &Bus) -> Option<(&str, Option<&Value>)> {
    let running = &bus.state.running;
    let unused =
        running.recorded_externals.iter().flatten().map(|unused| (&*unused.name, Some(&unused.value)));
    running.missed_externals.iter().map(|name| (&**name, None)).chain(unused).next()
}

/// The last tick's log, unless a recorder has taken it.
pub fn log(bus: &Bus) -> &TickLog {
    &bus.log
}

/// A stored message on its way to observers.
pub struct Played {
    /// The index of its type.
    pub kind: u16,
    /// Its envelope.
    pub envelope: Envelope,
    /// Its value.
    pub message: Boxed,
}

/// Shows observers a stored tick, and the keyframe after it if there is one. No handler runs.
pub fn play_tick(
    bus: &mut Bus,
    dt_ns: u64,
    messages: Vec<Played>,
    after: Option<&Keyframe>,
) -> Result<(), BusError> {
    bus.state.outbox = super::outbox::Outbox::new(&bus.state.catalog);
    bus.begin_log(dt_ns);
    let seqs: Vec<u64> = messages.iter().map(|played| played.envelope.seq).collect();
    bus.log.first_seq = seqs.first().copied().unwrap_or(bus.log.first_seq);
    for (index, Played { kind, envelope, message }) in messages.into_iter().enumerate() {
        let cause = envelope.cause.and_then(|cause| seqs[..index].binary_search(&cause).ok());
        let origin = bus.state.catalog.origin(&envelope.sender);
        let address = Address { origin, actor: envelope.actor, cause: cause.map(|cause| cause as u32) };
        bus.state.outbox.push_boxed(kind, address, message);
    }
    bus.close_log();
    for entry in &bus.log.entries {
        let followers = bus.logic.followers.iter().filter(|(kind, _)| *kind == entry.kind);
        followers.for_each(|(_, follow)| follow(&mut bus.state, &bus.log, entry));
    }
    bus.advance_clock();
    if let Some(keyframe) = after {
        bus.state.restore(keyframe, true)?;
    }
    bus.notify_observers();
    Ok(())
}

/// Restores a keyframe without telling observers. For playback, `keeps_unsaved` leaves alone what has no saved form.
pub fn restore(bus: &mut Bus, keyframe: &Keyframe, keeps_unsaved: bool) -> Result<Restored, BusError> {
    bus.interrupt_recording();
    let restored = bus.state.restore(keyframe, keeps_unsaved)?;
    bus.is_poisoned = false;
    Ok(restored)
}

/// Builds the game afresh at tick 0, keeping observers, senders and polled devices.
pub fn rebuild(bus: &mut Bus) -> Result<(), BusError> {
    let mut fresh = Run::fresh(bus)?;
    fresh.swap_with(bus);
    Ok(())
}

/// A game's state and code apart from its bus, which is how a run is set aside without saving it.
pub struct Run {
    state: State,
    logic: super::Logic,
    is_poisoned: bool,
}

impl Run {
    /// A bus's game at tick 0.
    pub fn fresh(bus: &Bus) -> Result<Self, BusError> {
        let (state, logic) = Bus::assemble(&bus.game, &bus.setup, bus.state.seed)?;
        let names = |catalog: &Catalog| {
            catalog.messages.iter().map(|message| message.name.clone()).collect::<Vec<_>>()
        };
        if names(&state.catalog) != names(&bus.state.catalog) {
            let reason =
                "it registers other messages each time; make that depend on the setup alone".to_owned();
            return Err(BusError::Build { reason });
        }
        Ok(Self { state, logic, is_poisoned: false })
    }

    /// How many ticks it has run.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// Takes the place of the bus's run, which becomes this one. Observers, senders and polled devices stay.
    pub fn swap_with(&mut self, bus: &mut Bus) {
        bus.interrupt_recording();
        for (ours, theirs) in self.logic.samplers.iter_mut().zip(&mut bus.logic.samplers) {
            ours.live = theirs.live.take();
        }
        self.state.tap = bus.state.tap.take();
        self.state.warned.swap(&bus.state.warned);
        self.state.coverage.swap(&bus.state.coverage);
        std::mem::swap(&mut self.state, &mut bus.state);
        std::mem::swap(&mut self.logic, &mut bus.logic);
        std::mem::swap(&mut self.is_poisoned, &mut bus.is_poisoned);
    }
}

/// Exchanges a bus's observers for others, such as none for ticks that nobody is meant to see.
pub fn swap_observers(bus: &mut Bus, others: &mut Vec<Box<dyn super::Observer>>) {
    std::mem::swap(&mut bus.observers, others);
}

/// Tells observers that the state has jumped.
pub fn reset_observers(bus: &mut Bus) {
    bus.observers.iter_mut().for_each(|observer| observer.on_reset(&bus.state));
}

/// Begins a list of where each feature combination first occurs.
pub fn list_combinations(bus: &mut Bus) {
    bus.state.coverage.get_mut().first_seen = Some(Vec::new());
}

/// Ends that list.
pub fn listed_combinations(bus: &mut Bus) -> Vec<Covered> {
    bus.state.coverage.get_mut().first_seen.take().unwrap_or_default()
}

/// The name that a message type is registered under.
pub fn message_name<M: 'static>(state: &State) -> Option<&str> {
    state.catalog.kind_of::<M>().map(|kind| &**state.catalog.name_of(kind))
}

/// What the game itself suspects of making a replay differ.
pub fn suspects(bus: &Bus) -> Vec<String> {
    bus.logic.suspects.iter().flat_map(|suspects| suspects(&bus.state)).collect()
}

/// The first part that has no saved form, so that the game can only be run from its start.
pub fn unsaved_part(state: &State) -> Option<&str> {
    state.catalog.parts.iter().find(|part| part.kind == PartKind::Projection).map(|part| &*part.name)
}

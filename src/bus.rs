//! Defining a game and running it: messages, components, actors and the state.

pub use afteraction_core::{
    ActorBuilder, ActorId, AssetLoaded, Builder, Bus, BusError, Buttons, ComponentBuilder, Control, Ctx,
    Data, Despawned, Envelope, Game, InputSender, Keys, Mode, Observed, ObservedMessage, Observer,
    ParseActorIdError, PartKind, Polled, Rejected, Rng, Saved, Sender, Snapshot, Spawned, StableKey,
    StableMap, State, Step, Tick, Timer, TunedGame, Value, ValueError,
};

//! Defining a game and running it: messages, components, actors and the state.

pub use afteraction_core::{
    ActorBuilder, ActorId, AssetLoaded, Builder, Bus, BusError, Buttons, ComponentBuilder, Control, Ctx,
    Data, Despawned, Drawn, Envelope, FieldDifference, Game, InputSender, Keys, Lane, Mode, Observed,
    ObservedMessage, Observer, Outbox, ParseActorIdError, PartKind, Pen, Polled, Rejected, Rng, Saved,
    Sender, Shape, ShapeKind, Shown, Snapshot, Spawned, StableKey, StableMap, State, Step, Tick, Timer,
    TunedGame, Value, ValueError,
};

//! Generated play: bots, models and the minimiser.

pub use afteraction_playtest::{
    AnyModel, Behaviour, Body, BotAction, BotAdapter, BotFinding, BotReport, Bots, Expected, Minimized,
    Model, ModelReport, ModelRun, NamedModel, Plan, PlaytestError, RayHit, RunnerPool, Turn, minimize,
    playtest,
};

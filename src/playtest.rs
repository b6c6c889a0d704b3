//! Generated play: bots, models and the minimiser.

pub use afteraction_playtest::{
    AnyModel, Behaviour, Body, BotAction, BotAdapter, BotFinding, BotReport, BotRun, Bots, Expected,
    Minimized, Minimizer, Model, ModelReport, ModelRun, NamedModel, Plan, PlaytestError, RayHit, RunnerPool,
    Turn, is_playtest_report, merge_playtests, playtest, serve_minimizer,
};

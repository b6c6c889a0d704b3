//! Run `models model`, and then plant a bug: `models model --set fault=force_lingers`.

mod assets;
mod assets_model;
mod forces;
mod forces_model;

use afteraction::{Game, Launcher};
use serde::{Deserialize, Serialize};

/// Bugs that can be planted, to see the generated tests catch them.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Fault {
    #[default]
    None,
    ForceLingers,
    AccelerationIgnoresMass,
    ImpulseScalesWithStep,
    VelocityChangeUsesMass,
    StaleMass,
    MassChangeStopsBody,
    RevertKeepsLock,
    SubmitOverwritesNewer,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Setup {
    fault: Fault,
}

fn main() -> std::process::ExitCode {
    let game = Game::new("models", env!("CARGO_PKG_VERSION"), |_: &Setup, game| {
        forces::register(game);
        assets::register(game);
    });
    Launcher::new(&game)
        .model("forces", forces_model::Forces)
        .model("assets", assets_model::Assets)
        .launch()
        .exit_code()
}

//! What each way of pushing a body should do to its velocity.

use afteraction::{Bus, BusError, Expected, Model};
use serde::{Deserialize, Serialize};

use crate::forces::{AddForce, ForceMode, SetMass};

const DT: f64 = 0.02;

pub struct Forces;

#[derive(Clone, Serialize)]
pub struct Body {
    velocity: [f64; 3],
    mass: f64,
}

#[derive(Serialize, Deserialize)]
pub enum Action {
    Push(ForceMode, [f32; 3]),
    SetMass(f32),
    Coast,
}

impl Model for Forces {
    type State = Body;
    type Action = Action;

    fn start(&self) -> Body {
        Body { velocity: [0.0; 3], mass: 1.0 }
    }

    fn actions(&self) -> Vec<Action> {
        let modes =
            [ForceMode::Force, ForceMode::Acceleration, ForceMode::Impulse, ForceMode::VelocityChange];
        let pushes = modes
            .into_iter()
            .flat_map(|mode| [[4.0, 0.0, 0.0], [-4.0, 2.0, 1.0]].map(|amount| Action::Push(mode, amount)));
        pushes.chain([0.5, 1.0, 8.0].map(Action::SetMass)).chain([Action::Coast]).collect()
    }

    fn allows(&self, body: &Body, action: &Action) -> bool {
        !matches!(*action, Action::SetMass(mass) if f64::from(mass) == body.mass)
    }

    fn apply(&self, body: &mut Body, action: &Action) {
        match *action {
            Action::Push(mode, amount) => {
                let factor = match mode {
                    ForceMode::Force => DT / body.mass,
                    ForceMode::Acceleration => DT,
                    ForceMode::Impulse => 1.0 / body.mass,
                    ForceMode::VelocityChange => 1.0,
                };
                body.velocity
                    .iter_mut()
                    .zip(amount)
                    .for_each(|(speed, amount)| *speed += f64::from(amount) * factor);
            }
            Action::SetMass(mass) => body.mass = mass.into(),
            Action::Coast => {}
        }
    }

    fn expect(&self, body: &Body) -> Vec<Expected> {
        vec![
            Expected::new("body.velocity", body.velocity).within(1e-3),
            Expected::new("body.mass", body.mass).within(1e-6),
        ]
    }

    fn perform(&self, bus: &Bus, action: &Action) -> Result<(), BusError> {
        match *action {
            Action::Push(mode, amount) => bus.input(AddForce(mode, amount)),
            Action::SetMass(mass) => bus.input(SetMass(mass)),
            Action::Coast => Ok(()),
        }
    }

    fn depth(&self) -> usize {
        3
    }
}

//! A rigid body in rapier, with four ways to push it.

use afteraction::{Builder, Ctx, Tick};
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Fault, Setup};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum ForceMode {
    Force,
    Acceleration,
    Impulse,
    VelocityChange,
}

/// It acts for one step.
#[derive(Serialize, Deserialize)]
pub struct AddForce(pub ForceMode, pub [f32; 3]);

#[derive(Serialize, Deserialize)]
pub struct SetMass(pub f32);

/// What the rest of the game sees of the body.
#[derive(Serialize, Deserialize)]
struct Body {
    velocity: [f32; 3],
    mass: f32,
}

#[derive(Serialize, Deserialize)]
struct Physics {
    world: PhysicsWorld,
    body: RigidBodyHandle,
    /// Saves asking rapier for it.
    mass: f32,
}

impl Physics {
    fn add_force(&mut self, &AddForce(mode, amount): &AddForce, ctx: &mut Ctx<'_>) {
        let (dt, body, amount) =
            (self.world.integration_parameters.dt, &mut self.world.bodies[self.body], Vector::from(amount));
        match (mode, ctx.setup::<Setup>().fault) {
            (ForceMode::Force, _) | (ForceMode::Acceleration, Fault::AccelerationIgnoresMass) => {
                body.add_force(amount, true)
            }
            (ForceMode::Acceleration, _) => body.add_force(amount * self.mass, true),
            (ForceMode::Impulse, Fault::ImpulseScalesWithStep) => body.apply_impulse(amount * dt, true),
            (ForceMode::Impulse, _) | (ForceMode::VelocityChange, Fault::VelocityChangeUsesMass) => {
                body.apply_impulse(amount, true)
            }
            (ForceMode::VelocityChange, _) => body.apply_impulse(amount * self.mass, true),
        }
    }

    fn set_mass(&mut self, &SetMass(mass): &SetMass, ctx: &mut Ctx<'_>) {
        if !(mass > 0.0 && mass.is_finite()) {
            return ctx.reject("a mass must be above 0");
        }
        let (body, fault) = (&mut self.world.bodies[self.body], ctx.setup::<Setup>().fault);
        body.set_additional_mass(mass, true);
        body.recompute_mass_properties_from_colliders(&self.world.colliders);
        self.mass = if fault == Fault::StaleMass { self.mass } else { mass };
        if fault == Fault::MassChangeStopsBody {
            body.set_linvel(Vector::ZERO, true);
        }
    }

    fn step(&mut self, _: &Tick, ctx: &mut Ctx<'_>) {
        self.world.step();
        let body = &mut self.world.bodies[self.body];
        if ctx.setup::<Setup>().fault != Fault::ForceLingers {
            body.reset_forces(false);
        }
        *ctx.get_mut() = Body { velocity: body.linvel().into(), mass: body.mass() };
    }
}

pub fn register(game: &mut Builder) {
    let mut world = PhysicsWorld::new();
    (world.gravity, world.integration_parameters.dt) = (Vector::ZERO, 0.02);
    let body = world.insert_body(RigidBodyBuilder::dynamic().additional_mass(1.0).can_sleep(false));
    world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
    game.tick_rate(50).input::<AddForce>("add_force").input::<SetMass>("set_mass");
    game.shared("body", Body { velocity: [0.0; 3], mass: 1.0 });
    game.component("physics", Physics { world, body, mass: 1.0 })
        .on(Physics::add_force)
        .on(Physics::set_mass)
        .on(Physics::step);
}

//! The adapter's promises, on apps without a window. `examples/bricks` tests those with one.

#![allow(unexpected_cfgs, reason = "`derive(Reflect)` names a target that Rust 1.95 does not know")]

mod divergence;
mod flight;
#[cfg(feature = "render")]
mod gizmos;
mod holes;
mod hosted;
mod input;
mod keyframes;
mod loads;
mod logging;
mod support;
mod tasks;
mod typing;

//! A hover tank game. `sim` is the whole game and knows nothing of `view`, which only draws it.

pub mod sim;
#[cfg(feature = "window")]
pub mod view;

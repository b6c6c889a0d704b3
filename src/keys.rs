//! Stand-ins for an engine's global key functions, such as macroquad's, so that a port changes only a `use` line.
//!
//! ```
//! use afteraction::keys::is_key_down;
//! use afteraction::{Game, Keys, Tick};
//!
//! #[derive(Debug)]
//! enum KeyCode { Right }
//!
//! fn update(x: &mut i32) {
//!     *x += i32::from(is_key_down(KeyCode::Right));
//! }
//!
//! let game = Game::new("walk", "1", |_: &(), game| {
//!     game.polled::<Keys>("keys").component("x", 0).on(|x, _: &Tick, ctx| ctx.get::<Keys>().lend(|| update(x)));
//! });
//! let mut bus = game.start(0)?;
//! bus.step()?;
//! bus.poll(Keys::new([KeyCode::Right], []))?;
//! bus.step()?;
//! assert_eq!(*bus.get::<i32>(), 1);
//! assert!(std::panic::catch_unwind(|| update(&mut 0)).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use afteraction_core::{is_key_down, is_key_pressed, is_key_released};

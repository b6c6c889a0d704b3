//! What is held down, by a recording or by a hand, and how to get from the one to the other.

use bevy_input::ButtonState;
use bevy_input::gamepad::GamepadConnection;
use bevy_input::keyboard::KeyCode;
use bevy_input::mouse::MouseButton;
use serde::{Deserialize, Serialize};

use super::typing::HIDDEN;
use super::{ButtonInput, GamepadChange, GamepadInput, Input, KeyInput};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Held {
    keys: Vec<KeyInput>,
    buttons: Vec<MouseButton>,
    /// The connection of each pad that has one, and after it the latest change of each of its controls.
    pads: Vec<GamepadInput>,
}

fn is_connection(input: &GamepadInput) -> bool {
    matches!(input.change, GamepadChange::Connection(_))
}

fn replaces(new: &GamepadInput, old: &GamepadInput) -> bool {
    new.pad == old.pad
        && match (&new.change, &old.change) {
            (GamepadChange::Connection(_), _) => true,
            (GamepadChange::Button(new, _), GamepadChange::Button(old, _)) => new == old,
            (GamepadChange::Axis(new, _), GamepadChange::Axis(old, _)) => new == old,
            _ => false,
        }
}

impl Held {
    /// What is typed into a field is left out, since this may be saved.
    pub fn follow(&mut self, input: &Input) {
        match input {
            Input::Key(key) if key.key != HIDDEN => {
                self.forget(key.key);
                self.keys.extend(key.state.is_pressed().then(|| KeyInput {
                    text: None,
                    repeat: false,
                    ..key.clone()
                }));
            }
            Input::Button(input) => {
                self.buttons.retain(|held| *held != input.button);
                self.buttons.extend(input.state.is_pressed().then_some(input.button));
            }
            Input::Gamepad(input) => {
                self.pads.retain(|old| !replaces(input, old));
                if !matches!(input.change, GamepadChange::Connection(GamepadConnection::Disconnected)) {
                    self.pads.push(input.clone());
                }
            }
            _ => {}
        }
    }

    pub fn forget(&mut self, key: KeyCode) {
        self.keys.retain(|held| held.key != key);
    }

    /// The presses or releases of what this holds and `other` does not.
    fn beyond(&self, other: &Self, state: ButtonState) -> impl Iterator<Item = Input> {
        let keys = self.keys.iter().filter(|key| other.keys.iter().all(|other| other.key != key.key));
        let buttons = self.buttons.iter().filter(|button| !other.buttons.contains(button));
        keys.map(move |key| Input::Key(KeyInput { state, ..key.clone() }))
            .chain(buttons.map(move |&button| Input::Button(ButtonInput { button, state })))
    }

    /// The inputs that let go of what `next` does not hold, and press what it does. Gamepads are unplugged for its own.
    pub fn handing_over_to(&self, next: &Self) -> Vec<Input> {
        let change = GamepadChange::Connection(GamepadConnection::Disconnected);
        let connected = self.pads.iter().filter(|input| is_connection(input));
        let unplugged = connected.map(|input| GamepadInput { pad: input.pad, change: change.clone() });
        self.beyond(next, ButtonState::Released)
            .chain(next.beyond(self, ButtonState::Pressed))
            .chain(unplugged.chain(next.pads.iter().cloned()).map(Input::Gamepad))
            .collect()
    }
}

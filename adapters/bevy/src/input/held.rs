//! What is held down, by a recording or by a hand, and how to get from the one to the other.

use std::collections::BTreeSet;

use bevy_input::ButtonState;
use bevy_input::gamepad::GamepadConnection;
use bevy_input::keyboard::KeyCode;
use bevy_input::mouse::MouseButton;

use super::{ButtonInput, GamepadChange, GamepadInput, Input, KeyInput};

#[derive(Default)]
pub(crate) struct Held {
    keys: Vec<KeyInput>,
    buttons: Vec<MouseButton>,
    pads: BTreeSet<u32>,
}

impl Held {
    pub fn follow(&mut self, input: &Input) {
        match input {
            Input::Key(key) => {
                self.forget(key.key);
                self.keys.extend(key.state.is_pressed().then(|| key.clone()));
            }
            Input::Button(input) => {
                self.buttons.retain(|held| *held != input.button);
                self.buttons.extend(input.state.is_pressed().then_some(input.button));
            }
            Input::Gamepad(GamepadInput { pad, change: GamepadChange::Connection(connection) }) => {
                match connection {
                    GamepadConnection::Connected { .. } => self.pads.insert(*pad),
                    GamepadConnection::Disconnected => self.pads.remove(pad),
                };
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
        keys.map(move |key| Input::Key(KeyInput { state, text: None, repeat: false, ..key.clone() }))
            .chain(buttons.map(move |&button| Input::Button(ButtonInput { button, state })))
    }

    /// The inputs that let go of what the hand does not hold, and press what it does. Recorded gamepads are unplugged.
    pub fn handing_over_to(&self, hand: &Self) -> Vec<Input> {
        let change = GamepadChange::Connection(GamepadConnection::Disconnected);
        let unplugged =
            self.pads.iter().map(|&pad| Input::Gamepad(GamepadInput { pad, change: change.clone() }));
        self.beyond(hand, ButtonState::Released)
            .chain(hand.beyond(self, ButtonState::Pressed))
            .chain(unplugged)
            .collect()
    }
}

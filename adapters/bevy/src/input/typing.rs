//! Keeps what is typed apart from what is played, and passwords out of the recording altogether.

use afteraction::Ctx;
use afteraction::adapter::Timings;
use bevy_ecs::prelude::*;
use bevy_input::keyboard::{Key, KeyCode, NativeKeyCode};
use bevy_input::{ButtonInput, ButtonState};
use bevy_input_focus::InputFocus;
use bevy_window::{Ime, Window, WindowEvent};

use super::{Input, KeyInput, OtherEvent};

/// Marks a field for a password. What is typed into it is recorded as `*`, and neither it nor its children are logged.
///
/// On Bevy's `EditableText`, it counts while that has the focus. On any other entity, it counts for as long as it is there.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Password;

/// Marks a text field of the game's own making. For as long as it is there, all keys are private.
///
/// Bevy's `EditableText` needs no mark.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct TextField;

/// What a recording has in place of the code of a key that went into a field.
pub(super) const HIDDEN: KeyCode = KeyCode::Unidentified(NativeKeyCode::Unidentified);
const TYPED_KEYS: &str = "typed_keys";

/// The codes of a frame's hidden keys, but for those of a password.
///
/// A code gives a letter away, and cannot be left out of a `key` input. So they are stored apart, as private data.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct TypedKeys(Vec<Option<KeyCode>>);

impl TypedKeys {
    /// Stores these with the tick, or else takes the recorded ones, and gives the inputs their codes back.
    pub fn reveal(self, inputs: &[Input], ctx: &mut Ctx<'_>) -> Option<Vec<Input>> {
        let codes = ctx.recorded_timing(TYPED_KEYS).unwrap_or(self);
        codes.0.iter().any(Option::is_some).then_some(())?;
        ctx.record_timing(TYPED_KEYS, &codes);
        let mut codes = codes.0.into_iter();
        let reveal = |input: &Input| match input {
            Input::Key(key) if key.key == HIDDEN => {
                Input::Key(KeyInput { key: codes.next().flatten().unwrap_or(HIDDEN), ..key.clone() })
            }
            other => other.clone(),
        };
        Some(inputs.iter().map(reveal).collect())
    }
}

/// A frame's inputs as they may be recorded.
#[derive(Default)]
pub(crate) struct Screened {
    pub inputs: Vec<Input>,
    pub typed_keys: TypedKeys,
}

impl Screened {
    fn push_key(&mut self, key: KeyInput, typed: Option<KeyCode>) {
        self.typed_keys.0.extend((key.key == HIDDEN).then_some(typed));
        self.inputs.push(Input::Key(key));
    }
}

/// Where keys go. The later is the more secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Game,
    Text,
    Password,
}

const COMMAND_KEYS: [KeyCode; 4] =
    [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];

/// Whether a key steers a field or the game, and tells nothing of what is typed.
fn is_steering(key: KeyCode) -> bool {
    use KeyCode::*;
    matches!(key, Enter | NumpadEnter | Tab | Escape | Backspace | Delete | Insert)
        || matches!(key, ArrowLeft | ArrowRight | ArrowUp | ArrowDown | Home | End | PageUp | PageDown)
        || matches!(key, F1 | F2 | F3 | F4 | F5 | F6 | F7 | F8 | F9 | F10 | F11 | F12 | PrintScreen | Pause)
        || COMMAND_KEYS.contains(&key)
}

/// Whether a command key makes a shortcut of it, such as the one that selects all.
fn is_shortcut(key: &KeyInput, held: &ButtonInput<KeyCode>) -> bool {
    let is_editing = |letter: &str| ["a", "c", "v", "x", "y", "z"].contains(&letter.to_lowercase().as_str());
    // Control with Alt stands for AltGr, which types.
    held.any_pressed(COMMAND_KEYS)
        && !held.any_pressed([KeyCode::AltLeft, KeyCode::AltRight])
        && matches!(&key.logical, Some(Key::Character(letter)) if is_editing(letter))
}

/// Where keys go now, and the most secret place where they could go if the focus moved.
fn targets(world: &mut World) -> (Target, Target) {
    let editable = crate::components::named(world, "bevy_text::", "::EditableText");
    let focus = world.get_resource::<InputFocus>().and_then(InputFocus::get);
    let has_ime = world.query::<&Window>().iter(world).any(|window| window.ime_enabled);
    let marks = [world.component_id::<Password>(), world.component_id::<TextField>(), editable];
    let mut now = if has_ime { Target::Text } else { Target::Game };
    let mut possible = now;
    for archetype in world.archetypes().iter() {
        let [is_password, is_text, is_editable] =
            marks.map(|mark| mark.is_some_and(|mark| archetype.contains(mark)));
        if archetype.is_empty() || !(is_password || is_text || is_editable) {
            continue;
        }
        let target = if is_password { Target::Password } else { Target::Text };
        possible = possible.max(target);
        if !is_editable || archetype.entities().iter().any(|entity| Some(entity.id()) == focus) {
            now = now.max(target);
        }
    }
    (now, possible)
}

fn may_move_focus(input: &Input) -> bool {
    match input {
        Input::Key(key) => {
            key.state.is_pressed() && matches!(key.key, KeyCode::Tab | KeyCode::Enter | KeyCode::NumpadEnter)
        }
        Input::Button(_) | Input::Other(OtherEvent(WindowEvent::TouchInput(_))) => true,
        _ => false,
    }
}

fn stars(text: &str) -> String {
    "*".repeat(text.chars().count())
}

fn masked(key: KeyInput) -> KeyInput {
    let text = key.text.as_deref().map(stars);
    KeyInput { key: HIDDEN, logical: Some(Key::Character("*".into())), text, ..key }
}

/// Whether the recording has a `*` in place of this key.
pub(crate) fn is_masked(input: &Input) -> bool {
    matches!(input, Input::Key(key) if key.key == HIDDEN && key.text.as_deref() == Some("*"))
}

#[derive(Default)]
pub(crate) struct Typing {
    /// The keys that are down, with where each first went.
    down: Vec<(KeyInput, Target)>,
    /// The focus follows a click or a key by up to a frame, and a password manager types at once.
    has_focus_just_moved: bool,
}

impl Typing {
    pub fn screen(&mut self, world: &mut World, inputs: Vec<Input>) -> Screened {
        let mut may_have_moved =
            std::mem::replace(&mut self.has_focus_just_moved, inputs.iter().any(may_move_focus));
        let is_typing =
            |input: &Input| matches!(input, Input::Key(_) | Input::Other(OtherEvent(WindowEvent::Ime(_))));
        if !inputs.iter().any(is_typing) {
            return Screened { inputs, typed_keys: TypedKeys::default() };
        }
        let (now, possible) = targets(world);
        let mut screened = Screened::default();
        let mut held = world.get_resource::<ButtonInput<KeyCode>>().cloned().unwrap_or_default();
        for mut input in inputs {
            let target = if may_have_moved { possible } else { now };
            may_have_moved |= may_move_focus(&input);
            if let Input::Key(key) = input {
                if key.state.is_pressed() {
                    held.press(key.key)
                } else {
                    held.release(key.key)
                }
                let target = if is_shortcut(&key, &held) { Target::Game } else { target };
                self.screen_key(key, target, &mut screened);
                continue;
            }
            if let (Input::Other(OtherEvent(WindowEvent::Ime(ime))), Target::Password) = (&mut input, target)
            {
                match ime {
                    Ime::Commit { value, .. } => *value = stars(value),
                    Ime::Preedit { value, cursor, .. } => (*value, *cursor) = (stars(value), None),
                    _ => {}
                }
            }
            screened.inputs.push(input);
        }
        screened
    }

    fn screen_key(&mut self, key: KeyInput, target: Target, screened: &mut Screened) {
        let down = self.down.iter().position(|(down, _)| down.key == key.key);
        let target = match (key.state, down) {
            _ if is_steering(key.key) => Target::Game,
            // It may be let go after the focus has moved on.
            (ButtonState::Released, Some(index)) => self.down.swap_remove(index).1,
            (ButtonState::Pressed, None) => {
                self.down.push((key.clone(), target));
                target
            }
            (ButtonState::Pressed, Some(index)) => target.max(self.down[index].1),
            (ButtonState::Released, None) => target,
        };
        if key.key == KeyCode::Tab {
            screened.inputs.extend(self.reveal_shift());
        }
        // Which letters of a password are capitals is a part of it.
        let is_modifier = !matches!(key.logical, Some(Key::Character(_) | Key::Space)) && key.text.is_none();
        match target {
            Target::Game => screened.push_key(key, None),
            Target::Text => screened.push_key(KeyInput { key: HIDDEN, ..key.clone() }, Some(key.key)),
            Target::Password if is_modifier => {}
            Target::Password => screened.push_key(masked(key), None),
        }
    }

    /// With Tab, Shift says where the focus goes.
    fn reveal_shift(&mut self) -> Option<Input> {
        let is_shift = |key: &KeyInput| matches!(key.key, KeyCode::ShiftLeft | KeyCode::ShiftRight);
        let (shift, target) =
            self.down.iter_mut().find(|(key, target)| is_shift(key) && *target == Target::Password)?;
        *target = Target::Game;
        Some(Input::Key(shift.clone()))
    }
}

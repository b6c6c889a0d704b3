//! Reads what the windowing backend has put into a world.

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_window::{Window, WindowEvent, WindowResized};

use super::kinds::WindowState;
use super::{ButtonInput, Cursor, Focus, Input, KeyInput, Motion, OtherEvent, Wheel, primary_window};
use crate::log::remap;

impl WindowState {
    pub fn of(window: &Window) -> Self {
        Self {
            width: window.physical_width(),
            height: window.physical_height(),
            scale_factor: window.resolution.base_scale_factor(),
            focused: window.focused,
            cursor: window.physical_cursor_position(),
        }
    }

    pub fn apply(self, mut window: Mut<'_, Window>) {
        if Self::of(&window) != self {
            window.resolution.set_scale_factor(self.scale_factor);
            window.resolution.set_physical_resolution(self.width, self.height);
            window.focused = self.focused;
            window.set_physical_cursor_position(self.cursor.map(|cursor| cursor.as_dvec2()));
        }
    }

    /// The inputs that tell a game of this window, in place of another.
    pub fn introduction(self) -> [Input; 2] {
        let [width, height] = [self.width, self.height].map(|pixels| pixels as f32 / self.scale_factor);
        let resized = WindowResized { window: Entity::PLACEHOLDER, width, height };
        [Input::Other(OtherEvent(resized.into())), Input::Window(self)]
    }

    /// Most changes follow from an event, and need no input of their own.
    pub(super) fn follow(&mut self, input: &Input) {
        match input {
            Input::Cursor(cursor) => self.cursor = Some(Vec2::new(cursor.x, cursor.y) * self.scale_factor),
            Input::Focus(focus) => self.focused = focus.focused,
            Input::Window(state) => *self = *state,
            _ => {}
        }
    }
}

#[derive(Default)]
pub(crate) struct WindowReader {
    cursor: MessageCursor<WindowEvent>,
    /// What a replay of the inputs so far would make of the window.
    told: Option<WindowState>,
}

impl WindowReader {
    /// Everything since the last call. It stays in the world.
    pub fn read(&mut self, world: &mut World) -> Vec<Input> {
        let primary = primary_window(world);
        let events = world.get_resource::<Messages<WindowEvent>>().map(|events| self.cursor.read(events));
        let mut inputs: Vec<_> =
            events.into_iter().flatten().filter_map(|event| input_of(event, primary)).collect();
        self.told.iter_mut().for_each(|told| inputs.iter().for_each(|input| told.follow(input)));
        let state = primary.and_then(|window| world.get(window)).map(WindowState::of);
        if std::mem::replace(&mut self.told, state) != state {
            inputs.extend(state.map(Input::Window));
        }
        inputs
    }
}

/// Keys and buttons count whichever window they came from, as they do in Bevy's `ButtonInput`.
fn input_of(event: &WindowEvent, primary: Option<Entity>) -> Option<Input> {
    Some(match event {
        WindowEvent::KeyboardInput(event) => Input::Key(KeyInput {
            key: event.key_code,
            state: event.state,
            logical: Some(event.logical_key.clone()),
            text: event.text.as_ref().map(ToString::to_string),
            repeat: event.repeat,
        }),
        WindowEvent::MouseButtonInput(event) => {
            Input::Button(ButtonInput { button: event.button, state: event.state })
        }
        WindowEvent::MouseMotion(event) => Input::Motion(Motion { dx: event.delta.x, dy: event.delta.y }),
        WindowEvent::MouseWheel(event) => {
            Input::Wheel(Wheel { unit: event.unit, dx: event.x, dy: event.y, phase: Some(event.phase) })
        }
        WindowEvent::CursorMoved(event) if Some(event.window) == primary => {
            Input::Cursor(Cursor { x: event.position.x, y: event.position.y, delta: event.delta })
        }
        WindowEvent::WindowFocused(event) if Some(event.window) == primary => {
            Input::Focus(Focus { focused: event.focused })
        }
        // The game sends this one, and a replay will send it again.
        WindowEvent::RequestRedraw(_) => return None,
        _ => {
            let is_primarys = std::cell::Cell::new(true);
            let anonymous = remap(event, &|window| {
                is_primarys.set(is_primarys.get() && Some(window) == primary);
                Entity::PLACEHOLDER
            });
            Input::Other(OtherEvent(
                anonymous.and_then(|event| event.decode()).ok().filter(|_| is_primarys.get())?,
            ))
        }
    })
}

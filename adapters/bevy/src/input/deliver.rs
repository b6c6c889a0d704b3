//! Puts a tick's inputs into a world, as the windowing backend would.

use bevy_ecs::prelude::*;
use bevy_input::keyboard::{Key, KeyboardInput, NativeKey};
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy_input::touch::TouchPhase;
use bevy_math::Vec2;
use bevy_window::{CursorMoved, WindowEvent, WindowFocused};

use super::kinds::WindowState;
use super::{Input, OtherEvent, gamepads, primary_window, write};
use crate::log::remap;

/// The devices as the inputs so far have left them.
#[derive(Default)]
pub(crate) struct Devices {
    window: Option<WindowState>,
    #[cfg(feature = "render")]
    pub held: super::Held,
}

impl Devices {
    /// `has_window_events` is set if the world got them from a real window.
    pub fn deliver(
        &mut self,
        world: &mut World,
        inputs: impl Iterator<Item = Input>,
        has_window_events: bool,
    ) {
        let window = primary_window(world).unwrap_or(Entity::PLACEHOLDER);
        for input in inputs {
            #[cfg(feature = "render")]
            self.held.follow(&input);
            if let Input::Gamepad(input) = input {
                gamepads::deliver(world, input);
            } else if !has_window_events {
                if matches!(input, Input::Cursor(_) | Input::Focus(_) | Input::Window(_)) {
                    self.window = self.window.or_else(|| world.get(window).map(WindowState::of));
                }
                self.window.iter_mut().for_each(|state| state.follow(&input));
                event_of(input, window).into_iter().for_each(|event| write_event(world, event));
            }
        }
        // In every frame, since a real window may refuse what the game asks of it.
        if let Some((state, window)) = self.window.zip(world.get_mut(window)) {
            state.apply(window);
        }
    }
}

fn event_of(input: Input, window: Entity) -> Option<WindowEvent> {
    Some(match input {
        Input::Key(key) => WindowEvent::from(KeyboardInput {
            key_code: key.key,
            logical_key: key.logical.unwrap_or(Key::Unidentified(NativeKey::Unidentified)),
            state: key.state,
            text: key.text.as_deref().map(Into::into),
            repeat: key.repeat,
            window,
        }),
        Input::Button(input) => MouseButtonInput { button: input.button, state: input.state, window }.into(),
        Input::Motion(motion) => MouseMotion { delta: Vec2::new(motion.dx, motion.dy) }.into(),
        Input::Wheel(wheel) => {
            let phase = wheel.phase.unwrap_or(TouchPhase::Moved);
            MouseWheel { unit: wheel.unit, x: wheel.dx, y: wheel.dy, window, phase }.into()
        }
        Input::Cursor(cursor) => {
            CursorMoved { window, position: Vec2::new(cursor.x, cursor.y), delta: cursor.delta }.into()
        }
        Input::Focus(focus) => WindowFocused { window, focused: focus.focused }.into(),
        Input::Other(OtherEvent(event)) => {
            remap(&event, &|_| window).and_then(|event| event.decode()).ok()?
        }
        Input::Gamepad(_) | Input::Window(_) => return None,
    })
}

/// Each event is in two streams: that of its own type, and the one that keeps their order.
fn write_event(world: &mut World, event: WindowEvent) {
    macro_rules! by_type {
        ($($variant:ident)*) => {
            match event.clone() {
                $(WindowEvent::$variant(event) => write(world, event),)*
            }
        };
    }
    by_type! {
        AppLifecycle CursorEntered CursorLeft CursorMoved FileDragAndDrop Ime RequestRedraw
        WindowBackendScaleFactorChanged WindowCloseRequested WindowCreated WindowDestroyed WindowFocused
        WindowMoved WindowOccluded WindowResized WindowScaleFactorChanged WindowThemeChanged
        MouseButtonInput MouseMotion MouseWheel PinchGesture RotationGesture DoubleTapGesture PanGesture
        TouchInput KeyboardInput KeyboardFocusLost
    }
    write(world, event);
}

//! Puts a tick's inputs into a world, as the windowing backend would.

use bevy_ecs::prelude::*;
use bevy_input::keyboard::{Key, KeyboardInput, NativeKey};
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy_input::touch::TouchPhase;
use bevy_math::Vec2;
use bevy_window::{CursorMoved, WindowEvent, WindowFocused};

use super::kinds::WindowState;
use super::{Held, Input, OtherEvent, gamepads, primary_window, write};
use crate::log::remap;

/// The devices as the recorded inputs so far have left them.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Devices {
    window: Option<WindowState>,
    pub held: Held,
}

/// Where the window's events of a frame come from.
#[derive(Default)]
pub(crate) enum Events {
    /// The tick's inputs.
    #[default]
    Recorded,
    /// The windowing backend has put them into the world already.
    InTheWorld,
    /// These, which the tick's inputs tell with some keys hidden.
    Given(Vec<Input>),
}

impl Devices {
    pub fn deliver(&mut self, world: &mut World, inputs: Vec<Input>, events: Events) {
        let window = primary_window(world).unwrap_or(Entity::PLACEHOLDER);
        for input in &inputs {
            self.held.follow(input);
            if matches!(input, Input::Cursor(_) | Input::Focus(_) | Input::Window(_)) {
                self.window = self.window.or_else(|| world.get(window).map(WindowState::of));
            }
            self.window.iter_mut().for_each(|state| state.follow(input));
            if let Input::Gamepad(input) = input {
                gamepads::deliver(world, input.clone());
            }
        }
        let inputs = match events {
            Events::Recorded => inputs,
            Events::InTheWorld => return,
            Events::Given(inputs) => inputs,
        };
        inputs
            .into_iter()
            .filter_map(|input| event_of(input, window))
            .for_each(|event| write_event(world, event));
        // In every frame, since a real window may refuse what the game asks of it.
        if let Some((state, window)) = self.window.zip(world.get_mut(window)) {
            state.apply(window);
        }
    }

    /// Has the next frame see the devices change to these.
    pub fn change_to(&mut self, world: &mut World, next: &Self) {
        let mut inputs = self.held.handing_over_to(&next.held);
        if let Some(window) = next.window {
            inputs.extend(window.introduction());
        }
        self.deliver(world, inputs, Events::Recorded);
        self.clone_from(next);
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

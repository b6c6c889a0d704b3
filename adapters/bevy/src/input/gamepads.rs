//! Gamepads, whose backend would otherwise read them in the middle of a frame.
//!
//! Its systems are taken out of their schedules and run before the tick, so that a press is recorded
//! without a frame's delay, and a replay never sees a real gamepad.

use std::collections::BTreeMap;

use bevy_app::{PreStartup, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SystemWithAccess};
use bevy_input::gamepad::{
    GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};

use super::{GamepadChange, GamepadInput, Input, write};
use crate::systems::replace_system;

#[derive(Resource, Default)]
struct Gamepads {
    /// Announces those that are connected from the start, and runs once.
    find: Option<SystemWithAccess>,
    poll: Option<SystemWithAccess>,
    entities: BTreeMap<u32, Entity>,
}

fn take_system(world: &mut World, schedule: impl ScheduleLabel, name: &str) -> Option<SystemWithAccess> {
    let mut system = replace_system(world, schedule, name, || {})?;
    system.initialize(world);
    Some(system)
}

pub(crate) fn detach_gamepads(world: &mut World) {
    let find = take_system(world, PreStartup, "::gilrs_event_startup_system");
    let poll = take_system(world, PreUpdate, "::gilrs_event_system");
    world.insert_resource(Gamepads { find, poll, entities: BTreeMap::new() });
}

fn run(system: Option<&mut SystemWithAccess>, world: &mut World) {
    if let Some(Err(error)) = system.map(|system| system.run((), world)) {
        tracing::warn!("gamepads cannot be read: {error}");
    }
}

/// The messages of a type that `work` writes, which the world does not get.
fn divert<M: Message>(world: &mut World, work: impl FnOnce(&mut World)) -> Vec<M> {
    let kept = std::mem::take(&mut *world.get_resource_or_init::<Messages<M>>());
    work(world);
    std::mem::replace(&mut *world.resource_mut::<Messages<M>>(), kept).drain().collect()
}

/// What the real gamepads did since the last call.
pub(crate) fn read_gamepads(world: &mut World) -> Vec<Input> {
    world.resource_scope(|world, mut pads: Mut<'_, Gamepads>| {
        if pads.poll.is_none() {
            return Vec::new();
        }
        let found = divert::<GamepadConnectionEvent>(world, |world| run(pads.find.take().as_mut(), world));
        // The backend writes each event twice: in order, and by type.
        let events = divert::<RawGamepadEvent>(world, |world| {
            divert::<GamepadConnectionEvent>(world, |world| {
                divert::<RawGamepadButtonChangedEvent>(world, |world| {
                    divert::<RawGamepadAxisChangedEvent>(world, |world| run(pads.poll.as_mut(), world));
                });
            });
        });
        let input = |event| {
            let (entity, change) = match event {
                RawGamepadEvent::Connection(event) => {
                    (event.gamepad, GamepadChange::Connection(event.connection))
                }
                RawGamepadEvent::Button(event) => {
                    (event.gamepad, GamepadChange::Button(event.button, event.value))
                }
                RawGamepadEvent::Axis(event) => (event.gamepad, GamepadChange::Axis(event.axis, event.value)),
            };
            let pad =
                (0..).find(|pad| pads.entities.get(pad).is_none_or(|known| *known == entity)).unwrap_or(0);
            pads.entities.insert(pad, entity);
            Input::Gamepad(GamepadInput { pad, change })
        };
        found.into_iter().map(RawGamepadEvent::Connection).chain(events).map(input).collect()
    })
}

/// Keeps gamepads working in a game that is no longer on a bus.
pub(crate) fn pass_gamepads_through(world: &mut World) {
    world.resource_scope(|world, mut pads: Mut<'_, Gamepads>| run(pads.poll.as_mut(), world));
}

pub(super) fn deliver(world: &mut World, GamepadInput { pad, change }: GamepadInput) {
    let known = world.resource::<Gamepads>().entities.get(&pad).copied();
    let gamepad = known.unwrap_or_else(|| world.spawn_empty().id());
    world.resource_mut::<Gamepads>().entities.insert(pad, gamepad);
    fn twice<M: Message + Clone + Into<RawGamepadEvent>>(world: &mut World, event: M) {
        write(world, event.clone().into());
        write(world, event);
    }
    match change {
        GamepadChange::Connection(connection) => twice(world, GamepadConnectionEvent { gamepad, connection }),
        GamepadChange::Button(button, value) => {
            twice(world, RawGamepadButtonChangedEvent { gamepad, button, value })
        }
        GamepadChange::Axis(axis, value) => twice(world, RawGamepadAxisChangedEvent { gamepad, axis, value }),
    }
}

//! Turns keys into orders for the player's tank.

use std::collections::BTreeSet;

use afteraction::{Builder, Ctx, Tick};
use serde::{Deserialize, Serialize};

use super::messages::{Drive, Fire, ToggleEngine};
use super::{Action, Key, KeyCode, PLAYER, Tank};

#[derive(Default, Serialize, Deserialize)]
struct Controls {
    held: BTreeSet<KeyCode>,
    /// A press fires even if the key is up again within the tick.
    has_fired: bool,
}

impl Controls {
    fn key(&mut self, &Key { key, action }: &Key, ctx: &mut Ctx<'_>) {
        if action == Action::Release {
            self.held.remove(&key);
            return;
        }
        let is_new_press = self.held.insert(key);
        match (ctx.find(PLAYER).filter(|_| is_new_press), key) {
            (Some(player), KeyCode::E) => ctx.send_about(player, ToggleEngine),
            (Some(player), KeyCode::Space) => {
                self.has_fired = true;
                ctx.send_about(player, Fire);
            }
            _ => {}
        }
    }

    fn hold(&mut self, _: &Tick, ctx: &mut Ctx<'_>) {
        let has_fired = std::mem::take(&mut self.has_fired);
        let Some((player, tank)) = ctx.find(PLAYER).and_then(|id| Some((id, ctx.actor::<Tank>(id)?))) else {
            return;
        };
        let lever =
            |more, less| f32::from(i8::from(self.held.contains(&more)) - i8::from(self.held.contains(&less)));
        let drive = Drive { throttle: lever(KeyCode::W, KeyCode::S), steer: lever(KeyCode::A, KeyCode::D) };
        let (is_loaded, has_changed) = (tank.reload_ticks == 0, tank.drive != drive);
        if has_changed {
            ctx.send_about(player, drive);
        }
        if is_loaded && !has_fired && self.held.contains(&KeyCode::Space) {
            ctx.send_about(player, Fire);
        }
    }
}

pub fn register(game: &mut Builder) {
    game.component("controls", Controls::default()).on(Controls::key).on(Controls::hold);
}

//! The keyboard: requests when live, and the transport in a replay.

use std::collections::BTreeSet;

use afteraction::{Bus, Player, Session};
use anyhow::Result;
use glam::Vec2;
use winit::event::KeyEvent;
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::TICK_RATE;
use crate::client::Me;
use crate::protocol::{Deal, Item, Request, Speech, Steer, packed};
use crate::voice::Headset;

pub const LIVE_HELP: &[&str] = &[
    "WASD walk  E collect  1 2 3 buy  Space fire  T offer  Y accept  L leave  Esc quit",
    "hold V talk  F change voice  Enter chat  I ignore",
];
pub const REPLAY_HELP: &[&str] = &["Space pause  <- -> 5 s  Esc quit"];
const WAYS: [(KeyCode, Vec2); 4] = [
    (KeyCode::KeyW, Vec2::NEG_Y),
    (KeyCode::KeyA, Vec2::NEG_X),
    (KeyCode::KeyS, Vec2::Y),
    (KeyCode::KeyD, Vec2::X),
];

#[derive(Default)]
pub struct Keyboard {
    held: BTreeSet<KeyCode>,
    /// A line of chat that is being typed.
    pub draft: Option<String>,
    ignoring: Option<String>,
}

fn transport(player: &mut Player, code: KeyCode) -> Result<()> {
    let (ticks, jump) = (player.recording().start()..=player.recording().end(), 5 * u64::from(TICK_RATE));
    match code {
        KeyCode::Space => player.set_paused(!player.is_paused()),
        KeyCode::ArrowLeft => player.begin_seek(player.tick().saturating_sub(jump).max(*ticks.start()))?,
        KeyCode::ArrowRight => player.begin_seek((player.tick() + jump).min(*ticks.end()))?,
        _ => {}
    }
    Ok(())
}

impl Keyboard {
    /// Those that concern another avatar take the nearest.
    fn request(&mut self, code: KeyCode, bus: &Bus) -> Option<Request> {
        let me = bus.get::<Me>();
        let neighbour = me.neighbour(bus).map(|(name, _)| name);
        Some(match code {
            KeyCode::KeyE => Request::Collect,
            KeyCode::Digit1 => Request::Buy(Item::Rifle),
            KeyCode::Digit2 => Request::Buy(Item::Armour),
            KeyCode::Digit3 => Request::Buy(Item::Radio),
            KeyCode::Space => Request::Fire(neighbour?),
            KeyCode::KeyT => {
                let item = *me.purse.items.keys().last()?;
                Request::Offer(Deal { with: neighbour?, item, price: item.price() / 2 })
            }
            KeyCode::KeyY => Request::Accept(me.offered.clone()?),
            KeyCode::KeyI if self.ignoring.is_some() => Request::Forgive(self.ignoring.take()?),
            KeyCode::KeyI => Request::Ignore(self.ignoring.insert(neighbour?).clone()),
            KeyCode::KeyL => Request::Leave,
            _ => return None,
        })
    }

    /// Returns whether to go on.
    pub fn handle(
        &mut self,
        session: &mut Session,
        headset: Option<&mut Headset>,
        event: &KeyEvent,
    ) -> Result<bool> {
        let (PhysicalKey::Code(code), is_down) = (event.physical_key, event.state.is_pressed()) else {
            return Ok(true);
        };
        let is_walking_key = WAYS.iter().any(|&(key, _)| key == code) && session.player().is_none();
        let is_typing = self.draft.is_some();
        match (headset, code) {
            (Some(headset), KeyCode::KeyV) => headset.is_key_held = is_down && !is_typing,
            (Some(headset), KeyCode::KeyF) if is_down && !is_typing && !event.repeat => headset.choose_next(),
            _ => {}
        }
        match (&mut self.draft, code) {
            _ if is_walking_key && !(is_down && is_typing) => {
                if if is_down { self.held.insert(code) } else { self.held.remove(&code) } {
                    let way =
                        WAYS.iter().filter(|(key, _)| self.held.contains(key)).map(|(_, way)| way).sum();
                    session.bus().input(Steer(packed(way)))?;
                }
            }
            _ if !is_down => {}
            (None, KeyCode::Escape) => return Ok(false),
            _ if let Some(player) = session.player_mut() => transport(player, code)?,
            (None, KeyCode::Enter) => self.draft = Some(String::new()),
            (None, _) => {
                self.request(code, session.bus()).map_or(Ok(()), |request| session.bus().input(request))?
            }
            (draft, KeyCode::Enter | KeyCode::Escape) => {
                let text = draft.take().filter(|text| code == KeyCode::Enter && !text.is_empty());
                text.map_or(Ok(()), |text| session.bus().input(Speech::Chat(text)))?;
            }
            (Some(draft), KeyCode::Backspace) => _ = draft.pop(),
            (Some(draft), _) => draft.push_str(event.text.as_deref().unwrap_or_default()),
        }
        Ok(true)
    }
}

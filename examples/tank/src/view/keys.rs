//! The keyboard: the tank's controls when live, and the transport in a replay.

use std::collections::BTreeSet;

use afteraction::{Control, ReplayError, Scrub, Session};
use winit::keyboard::KeyCode as Physical;

use crate::sim::{Action, Key, KeyCode};

pub const LIVE_HELP: &str = "WASD drive   Space fire   E engine   M mark   Esc quit";

const GAME_KEYS: [(Physical, KeyCode); 6] = [
    (Physical::KeyW, KeyCode::W),
    (Physical::KeyA, KeyCode::A),
    (Physical::KeyS, KeyCode::S),
    (Physical::KeyD, KeyCode::D),
    (Physical::KeyE, KeyCode::E),
    (Physical::Space, KeyCode::Space),
];

#[derive(Default)]
pub struct Keyboard {
    held: BTreeSet<Physical>,
    marks: u32,
}

impl Keyboard {
    pub fn handle(
        &mut self,
        session: &mut Session,
        code: Physical,
        is_down: bool,
    ) -> Result<(), ReplayError> {
        let has_changed = if is_down { self.held.insert(code) } else { self.held.remove(&code) };
        let command = Scrub::for_key(code);
        match session.player() {
            Some(_) if is_down && command == Some(Scrub::TakeOver) => {
                let taken = session.take_over();
                // The recording may have been holding other keys than the hand is.
                GAME_KEYS.iter().try_for_each(|&(code, _)| self.report(session, code)).and(taken)
            }
            Some(_) if is_down => command.map_or(Ok(()), |command| session.scrub(command)),
            None if has_changed && is_down && code == Physical::KeyM => {
                self.marks += 1;
                Ok(session.bus().input(Control::tag(format!("mark-{}", self.marks)))?)
            }
            None if has_changed => self.report(session, code),
            _ => Ok(()),
        }
    }

    fn report(&self, session: &Session, code: Physical) -> Result<(), ReplayError> {
        let Some(&(_, key)) = GAME_KEYS.iter().find(|(physical, _)| *physical == code) else { return Ok(()) };
        let action = if self.held.contains(&code) { Action::Press } else { Action::Release };
        Ok(session.bus().input(Key { key, action })?)
    }
}

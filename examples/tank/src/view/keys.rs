//! The keyboard: the tank's controls when live, and the transport in a replay.

use std::collections::BTreeSet;
use std::time::Duration;

use afteraction::{Control, Player, ReplayError, Session};
use winit::keyboard::KeyCode as Physical;

use crate::sim::{Action, Key, KeyCode};

pub const LIVE_HELP: &str = "WASD drive   Space fire   E engine   M mark   Esc quit";
pub const REPLAY_HELP: &str = "Space pause  ,. step  <- -> 5 s  Up/Down speed  [ ] tag  L loop  T take over";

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
        match session.player_mut() {
            Some(_) if is_down && code == Physical::KeyT => {
                let taken = session.take_over();
                // The recording may have been holding other keys than the hand is.
                GAME_KEYS.iter().try_for_each(|&(code, _)| self.report(session, code)).and(taken)
            }
            Some(player) if is_down => transport(player, code),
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

fn transport(player: &mut Player, code: Physical) -> Result<(), ReplayError> {
    const JUMP: Duration = Duration::from_secs(5);
    let (recording, tick, time) = (player.recording().clone(), player.tick(), player.bus().time());
    let (start, end) = (recording.start(), recording.end());
    let mut tags = recording.tags().iter().map(|tag| tag.tick);
    match code {
        Physical::Space => player.set_paused(!player.is_paused()),
        Physical::Comma | Physical::Period => {
            player.set_paused(true);
            if code == Physical::Comma {
                player.step_back()?
            } else {
                player.step()?
            };
        }
        Physical::ArrowLeft => {
            player.begin_seek(recording.tick_at(time.saturating_sub(JUMP)).unwrap_or(start))?
        }
        Physical::ArrowRight => player.begin_seek(recording.tick_at(time + JUMP).unwrap_or(end))?,
        Physical::ArrowUp => player.set_speed((player.speed() * 2.0).min(64.0)),
        Physical::ArrowDown => player.set_speed((player.speed() / 2.0).max(0.125)),
        // While playing, a tag that has only just passed would catch every press.
        Physical::BracketLeft => {
            let slack = if player.is_paused() { 0 } else { 30 };
            player.begin_seek(tags.rfind(|&tag| tag + slack < tick).unwrap_or(start))?;
        }
        Physical::BracketRight => player.begin_seek(tags.find(|&tag| tag > tick).unwrap_or(end))?,
        Physical::Home => player.begin_seek(start)?,
        Physical::End => player.begin_seek(end)?,
        Physical::KeyL => player.set_loop(player.looping().is_none().then_some(start..end)),
        _ => {}
    }
    Ok(())
}

//! The keys and the bar of a replay.

use afteraction::{Player, ReplayError, Scrub, Session};
use macroquad::prelude::*;

pub fn steer(session: &mut Session) -> Result<(), ReplayError> {
    let share = f64::from(mouse_position().0 / screen_width());
    let dragged = is_mouse_button_down(MouseButton::Left).then_some(Scrub::To(share));
    let mut commands = get_keys_pressed().into_iter().filter_map(Scrub::for_key).chain(dragged);
    commands.try_for_each(|command| session.scrub(command))
}

pub fn draw(player: &Player) {
    let (width, bottom) = (screen_width(), screen_height());
    draw_rectangle(0.0, bottom - 52.0, width, 52.0, Color::new(0.0, 0.0, 0.0, 0.7));
    draw_rectangle(0.0, bottom - 52.0, width * player.progress() as f32, 4.0, SKYBLUE);
    draw_text(player.to_string(), 12.0, bottom - 26.0, 24.0, WHITE);
    draw_text(Scrub::HELP, 12.0, bottom - 8.0, 16.0, LIGHTGRAY);
}

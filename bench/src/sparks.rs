//! A game that draws 10,000 moving shapes in every tick, of all seven kinds.

use afteraction::{Game, Pen, State};

pub const SHAPES: u32 = 10_000;

fn draw(state: &State, pen: &mut Pen<'_>) {
    let time = state.time().as_secs_f32();
    for index in 0..SHAPES {
        let (x, z) = ((index % 100) as f32 * 4.0, (index / 100) as f32 * 4.0);
        let at = [x, 8.0 * (time + x / 40.0).sin() * (z / 40.0).cos(), z];
        let beside = [x + 2.0, at[1] + 2.0, z + 2.0];
        match index % 7 {
            0 => pen.point(at),
            1 => pen.line(at, beside),
            2 => pen.arrow(at, beside),
            3 => pen.aabb(at, beside),
            4 => pen.sphere(at, 1.0),
            5 => pen.path([at, [x + 2.0, at[1], z], beside, [x, at[1], z + 2.0]]),
            _ => pen.label(at, index),
        };
    }
}

pub fn game() -> Game {
    Game::new("sparks", "1", |_: &(), game| _ = game.draw("sparks", draw))
}

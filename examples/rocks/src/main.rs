//! Turn with Left and Right, thrust with Up, and fire with Space.

mod draw;
mod world;

use macroquad::prelude::*;
use world::World;

fn window() -> Conf {
    let (window_width, window_height) = (world::SIZE.x as i32, world::SIZE.y as i32);
    Conf { window_title: "rocks".into(), window_width, window_height, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() {
    rand::srand(miniquad::date::now() as u64);
    let mut world = World::default();
    while !is_key_pressed(KeyCode::Escape) {
        world.update(get_frame_time());
        draw::world(&world);
        next_frame().await;
    }
}

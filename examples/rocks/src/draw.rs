//! Draws the world, and changes nothing.

use macroquad::prelude::*;

use crate::world::{SHIP_RADIUS, Ship, World};

pub fn world(world: &World) {
    clear_background(Color::from_rgba(12, 14, 22, 255));
    for rock in &world.rocks {
        let Vec2 { x, y } = rock.body.position;
        draw_poly_lines(x, y, 7, rock.radius, x + y, 2.0, LIGHTGRAY);
    }
    for shot in &world.shots {
        draw_circle(shot.body.position.x, shot.body.position.y, 2.5, YELLOW);
    }
    ship(&world.ship);
    let status = format!("wave {}   score {}   crashes {}", world.wave, world.score, world.crashes);
    draw_text(&status, 12.0, 24.0, 24.0, WHITE);
}

fn ship(ship: &Ship) {
    let at = |x, y| ship.body.position + Vec2::from_angle(ship.heading).rotate(vec2(x, y)) * SHIP_RADIUS;
    draw_triangle(at(1.5, 0.0), at(-1.0, 0.9), at(-1.0, -0.9), SKYBLUE);
    if ship.is_thrusting {
        draw_triangle(at(-2.2, 0.0), at(-1.1, 0.5), at(-1.1, -0.5), ORANGE);
    }
    if ship.shield_seconds > 0.0 {
        draw_circle_lines(ship.body.position.x, ship.body.position.y, 2.0 * SHIP_RADIUS, 1.0, BLUE);
    }
}

#[cfg(target_family = "wasm")]
pub fn notice(text: &str) {
    let lines = wrap_text(text, None, 16, 1.0, screen_width() - 24.0);
    draw_multiline_text(&lines, 12.0, 46.0, 16.0, None, YELLOW);
}

//! What is drawn over the world: score, health, radar, and the scrub bar of a replay.

use afteraction::{Player, Scrub, Session, State};
use glam::{Vec2, Vec3Swizzles, vec2};

use super::keys::LIVE_HELP;
use super::mesh::Mesh;
use super::world::{Color, team_color};
use crate::sim::{FULL_HEALTH, PLAYER, Score, Tank, direction};

const MARGIN: f32 = 20.0;
const PANEL_HEIGHT: f32 = 84.0;
const WHITE: Color = [1.0; 4];
const AMBER: Color = [1.0, 0.6, 0.05, 1.0];
const RED: Color = [1.0, 0.08, 0.05, 1.0];
const SHADE: Color = [0.0, 0.0, 0.0, 0.75];

pub fn is_on_scrub_bar(size: Vec2, cursor: Vec2) -> bool {
    cursor.y >= size.y - PANEL_HEIGHT
}

/// How far along the bar the cursor is, from 0 to 1.
pub fn scrub_share(size: Vec2, cursor: Vec2) -> f64 {
    ((cursor.x - MARGIN) / (size.x - 2.0 * MARGIN).max(1.0)).clamp(0.0, 1.0).into()
}

/// The part that depends on the game's state alone.
pub fn draw_game(mesh: &mut Mesh, size: Vec2, bus: &State) {
    mesh.begin("hud");
    // It is laid out for 600 rows, and shrinks in a smaller picture.
    let (first, scale) = (mesh.vertices.len(), (size.y / 600.0).min(1.0));
    let size = size / scale;
    let Score { kills, deaths } = bus.get();
    mesh.text(Vec2::splat(MARGIN), 2.0, &format!("KILLS {kills}  DEATHS {deaths}"), WHITE);
    let player = bus.find(PLAYER).and_then(|id| bus.actor::<Tank>(id));
    let health = player.map_or(0.0, |tank| tank.health as f32 / FULL_HEALTH as f32);
    mesh.rectangle(vec2(MARGIN, 46.0), vec2(204.0, 16.0), SHADE);
    mesh.rectangle(
        vec2(MARGIN + 2.0, 48.0),
        vec2(200.0 * health, 12.0),
        if health > 0.3 { [0.1, 0.8, 0.2, 1.0] } else { RED },
    );
    let banner = match (player, bus.timer(PLAYER, None)) {
        (None, Some(wait)) => format!("BACK IN {:.0}", wait.as_secs_f32().ceil()),
        (Some(tank), _) if !tank.engine_on => "ENGINE OFF".to_owned(),
        _ => String::new(),
    };
    mesh.text(vec2(size.x / 2.0 - 16.0 * banner.len() as f32, size.y / 3.0), 4.0, &banner, AMBER);
    player
        .into_iter()
        .for_each(|player| radar(mesh, vec2(size.x - MARGIN - 60.0, MARGIN + 60.0), bus, player));
    mesh.vertices[first..]
        .iter_mut()
        .for_each(|vertex| vertex.position = vertex.position.map(|pixel| pixel * scale));
}

pub fn draw(mesh: &mut Mesh, size: Vec2, session: &Session, notice: &str) {
    let (bus, status) = (session.bus(), session.recorder().map(|recorder| recorder.status()));
    draw_game(mesh, size, bus);
    let error = status.as_ref().and_then(|status| status.error.as_ref()).map(ToString::to_string);
    mesh.text(vec2(MARGIN, 100.0), 1.0, error.as_deref().unwrap_or(notice), AMBER);
    if status.is_some_and(|status| status.is_recording) {
        mesh.text(vec2(MARGIN, 72.0), 2.0, &format!("REC {}", bus.tick()), RED);
    }
    match session.player() {
        Some(player) => transport(mesh, size, player),
        None => mesh.text(vec2(MARGIN, size.y - MARGIN), 1.0, LIVE_HELP, WHITE),
    }
}

fn radar(mesh: &mut Mesh, centre: Vec2, state: &State, player: &Tank) {
    mesh.rectangle(centre - 60.0, Vec2::splat(120.0), SHADE);
    let ahead = direction(player.heading);
    for (_, tank) in state.actors::<Tank>() {
        let offset = (tank.pos - player.pos).xz();
        let blip =
            vec2(ahead.perp_dot(offset), -ahead.dot(offset)).clamp(Vec2::splat(-56.0), Vec2::splat(56.0));
        mesh.rectangle(centre + blip - 3.0, Vec2::splat(6.0), team_color(tank.team));
    }
}

fn transport(mesh: &mut Mesh, size: Vec2, player: &Player) {
    let (recording, tick) = (player.recording(), player.tick());
    let (top, width) = (size.y - PANEL_HEIGHT, size.x - 2.0 * MARGIN);
    let x_of = |tick: u64| {
        MARGIN
            + width * tick.saturating_sub(recording.start()) as f32
                / (recording.end() - recording.start()).max(1) as f32
    };
    mesh.rectangle(vec2(0.0, top), vec2(size.x, PANEL_HEIGHT), SHADE);
    mesh.rectangle(vec2(MARGIN, top + 42.0), vec2(width, 8.0), [0.2, 0.2, 0.2, 1.0]);
    mesh.rectangle(vec2(MARGIN, top + 42.0), vec2(x_of(tick) - MARGIN, 8.0), [0.1, 0.45, 0.95, 1.0]);
    recording
        .tags()
        .iter()
        .for_each(|tag| mesh.rectangle(vec2(x_of(tag.tick) - 1.0, top + 36.0), vec2(2.0, 20.0), AMBER));
    mesh.rectangle(
        vec2(x_of(player.seek_target().unwrap_or(tick)) - 3.0, top + 38.0),
        vec2(6.0, 16.0),
        WHITE,
    );

    let line = format!("{player}  ");
    mesh.text(vec2(MARGIN, top + 10.0), 2.0, &line, WHITE);
    if let Some(tag) = recording.tags().iter().rfind(|tag| (tag.tick..tag.tick + 120).contains(&tick)) {
        mesh.text(vec2(MARGIN + 16.0 * line.len() as f32, top + 10.0), 2.0, &tag.name, AMBER);
    }
    mesh.text(vec2(MARGIN, top + 66.0), 1.0, Scrub::HELP, WHITE);
}

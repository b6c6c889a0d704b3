//! The world from above, with a few lines of text.

use afteraction::{Session, State};
use glam::Vec2;
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, PremultipliedColorU8, Rect, Stroke, Transform};

use super::keys::{Keyboard, LIVE_HELP, REPLAY_HELP};
use crate::client::{Flashes, Me};
use crate::protocol::{FULL_HEALTH, Loot, RIFLE_RANGE};
use crate::{Setup, figures};

type Rgb = [u8; 3];
const WHITE: Rgb = [235; 3];
const GOLD: Rgb = [240, 200, 70];
const LINE_HEIGHT: f32 = 13.0;

struct Canvas {
    pixels: Pixmap,
    /// The place at the middle, and pixels to a metre.
    view: (Vec2, f32),
}

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn of_hue(hue: u8) -> Rgb {
    [0_u8, 85, 170].map(|shift| 90 + (hue.wrapping_add(shift) as i8).unsigned_abs())
}

impl Canvas {
    fn size(&self) -> Vec2 {
        Vec2::new(self.pixels.width() as f32, self.pixels.height() as f32)
    }

    fn at(&self, place: Vec2) -> Vec2 {
        (place - self.view.0) * self.view.1 + self.size() / 2.0
    }

    fn disc(&mut self, place: Vec2, radius: f32, color: Rgb) {
        if let Some(path) = PathBuilder::from_circle(self.at(place).x, self.at(place).y, radius) {
            self.pixels.fill_path(&path, &paint(color), FillRule::Winding, Transform::identity(), None);
        }
    }

    fn bar(&mut self, corner: Vec2, size: Vec2, color: Rgb) {
        if let Some(rectangle) =
            Rect::from_xywh(corner.x.round(), corner.y.round(), size.x.round(), size.y.round())
        {
            self.pixels.fill_rect(rectangle, &paint(color), Transform::identity(), None);
        }
    }

    fn line(&mut self, ends: [Vec2; 2], color: Rgb) {
        let ([from, to], mut path) = (ends.map(|end| self.at(end)), PathBuilder::new());
        path.move_to(from.x, from.y);
        path.line_to(to.x, to.y);
        if let Some(path) = path.finish() {
            self.pixels.stroke_path(&path, &paint(color), &Stroke::default(), Transform::identity(), None);
        }
    }

    fn text(&mut self, corner: Vec2, text: &str, [red, green, blue]: Rgb) {
        let (size, ink) = (self.size(), PremultipliedColorU8::from_rgba(red, green, blue, 255));
        for (letter, left) in text.chars().zip((0..).step_by(8)) {
            let glyph = u64::from_le_bytes(
                font8x8::legacy::BASIC_LEGACY[if letter.is_ascii() { letter } else { '?' } as usize],
            );
            let dots = (0..64)
                .filter(|bit| glyph >> bit & 1 == 1)
                .map(|bit| corner.round() + Vec2::new((left + bit % 8) as f32, (bit / 8) as f32));
            for (dot, ink) in dots
                .filter(|dot| dot.min_element() >= 0.0 && dot.cmplt(size).all())
                .zip(std::iter::from_fn(|| ink))
            {
                self.pixels.pixels_mut()[dot.y as usize * size.x as usize + dot.x as usize] = ink;
            }
        }
    }

    fn world(&mut self, state: &State, side: f32) {
        self.bar(self.at(Vec2::ZERO), Vec2::splat(side * self.view.1), [30, 44, 36]);
        for along in (0..=side as u32).step_by(10).map(|along| along as f32) {
            self.line([Vec2::new(along, 0.0), Vec2::new(along, side)], [44, 60, 50]);
            self.line([Vec2::new(0.0, along), Vec2::new(side, along)], [44, 60, 50]);
        }
        state
            .actors::<Loot>()
            .for_each(|(_, loot)| self.disc(loot.pos, if loot.item.is_some() { 5.0 } else { 3.0 }, GOLD));
        for &(from, way, _) in state.try_get::<Flashes>().iter().flat_map(|flashes| &flashes.0) {
            self.line([from, from + way * RIFLE_RANGE], [255, 120, 90]);
        }
        for (id, figure) in figures(state) {
            let (at, name) = (self.at(figure.shown()), state.name_of(id).unwrap_or_default());
            self.disc(figure.shown(), 7.0, of_hue(figure.hue));
            self.bar(
                at + Vec2::new(-10.0, 10.0),
                Vec2::new(20.0 * f32::from(figure.health) / f32::from(FULL_HEALTH), 2.0),
                [110, 220, 120],
            );
            self.text(at - Vec2::new(4.0 * name.len() as f32, 19.0), name, WHITE);
        }
    }
}

fn status(session: &Session, me: Option<&Me>) -> Vec<String> {
    let replay = session
        .player()
        .map(|player| format!("replay: tick {} of {}", player.tick(), player.recording().end()));
    let review = me.and_then(|me| me.review.as_ref()).map(|review| {
        let state = if review.is_paused { "paused".to_owned() } else { format!("speed {}", review.speed) };
        format!(
            "REVIEW {}: tick {} of {}, {state}",
            review.recording.as_deref().unwrap_or_default(),
            review.tick,
            review.ticks.end
        )
    });
    let own = me.map(|me| format!("{}: money {}, items {:?}", me.name, me.purse.money, me.purse.items));
    let profile = me
        .and_then(|me| me.profile)
        .map(|it| format!("voice {:?}, aim {}, pace {}", it.voice, it.skills.aim, it.skills.pace));
    [replay, review, own, profile].into_iter().flatten().collect()
}

/// A live client's view follows its avatar. A server's, or a review, has the whole world.
pub fn picture(session: &Session, keyboard: &Keyboard, [width, height]: [u32; 2]) -> Option<Pixmap> {
    let (state, me): (&State, Option<&Me>) = (session.bus(), session.bus().try_get());
    let (side, range) = me.and_then(|me| me.world).unwrap_or((state.setup::<Setup>().side, 0.0));
    let own = me.filter(|me| me.review.is_none()).and_then(|me| me.pos(state));
    let (middle, span) = own.map_or((Vec2::splat(side / 2.0), side), |pos| (pos, 2.0 * range));
    let mut canvas =
        Canvas { pixels: Pixmap::new(width, height)?, view: (middle, 0.9 * width.min(height) as f32 / span) };
    canvas.pixels.fill(Color::from_rgba8(14, 16, 20, 255));
    canvas.world(state, side);
    if let Some((pos, me)) = own.zip(me) {
        for &(_, gain, way) in me.voices.values() {
            canvas.disc(pos + way * 16.0 / canvas.view.1, 1.5 + 4.0 * gain, [120, 190, 255]);
        }
    }
    for (line, row) in status(session, me).iter().zip(0_u8..) {
        canvas.text(Vec2::new(6.0, 6.0 + f32::from(row) * LINE_HEIGHT), line, GOLD);
    }
    let help = if session.player().is_some() { REPLAY_HELP } else { LIVE_HELP };
    let draft = keyboard.draft.as_ref().map(|draft| format!("say: {draft}_"));
    let prompts = draft.as_deref().map_or(help.to_vec(), |draft| vec![draft]);
    let log = me.iter().flat_map(|me| me.log.iter().rev()).map(|line| (&**line, WHITE));
    for ((line, color), row) in prompts.into_iter().map(|line| (line, GOLD)).chain(log).zip(1_u8..) {
        canvas.text(Vec2::new(6.0, height as f32 - f32::from(row) * LINE_HEIGHT), line, color);
    }
    Some(canvas.pixels)
}

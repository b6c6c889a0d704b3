//! What a soldier's body is doing. That is state; the pose is worked out from it when it is wanted.

mod clip;
mod evaluate;
mod gltf_file;
mod model;
mod posture;
mod roles;

pub use evaluate::{evaluate, placement};
pub use model::Model;
pub use posture::Posture;
use rapier3d::glamx::Vec2;
use serde::{Deserialize, Serialize};

/// In radians a second.
const TURN_RATE: f32 = 9.0;
const GESTURE_S: f32 = 1.5;
/// A further transition pushes out the oldest.
const MAX_BLENDED: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Motion {
    #[default]
    Idle,
    Walk,
    Jump,
}

/// What some of the body does in place of the full body's motion.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    Nod,
    Wave,
    Aim,
}

#[derive(Serialize, Deserialize)]
struct Playing<T> {
    what: T,
    seconds: f32,
    /// How far it has replaced those before it, from 0 to 1.
    share: f32,
}

/// What is playing, the oldest first. More than one is a transition.
#[derive(Serialize, Deserialize)]
struct Layer<T>(Vec<Playing<T>>);

impl<T: Default> Default for Layer<T> {
    fn default() -> Self {
        Self(vec![Playing { what: T::default(), seconds: 0.0, share: 1.0 }])
    }
}

impl<T: PartialEq> Layer<T> {
    fn advance(&mut self, wanted: T, dt: f32, blend_step: f32) {
        if self.0.last().is_none_or(|latest| latest.what != wanted) {
            self.0.push(Playing { what: wanted, seconds: 0.0, share: 0.0 });
        }
        for playing in &mut self.0 {
            (playing.seconds, playing.share) = (playing.seconds + dt, (playing.share + blend_step).min(1.0));
        }
        let hidden = self.0.iter().rposition(|playing| playing.share == 1.0).unwrap_or(0);
        self.0.drain(..hidden.max(self.0.len().saturating_sub(MAX_BLENDED)));
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Animator {
    /// The turn about the upright from facing along z, in radians.
    heading: f32,
    /// The way that it walks, as a turn from its heading.
    stride: f32,
    body: Layer<Motion>,
    upper: Layer<Option<Gesture>>,
    head: Layer<Option<Gesture>>,
    wave_left_s: f32,
    nod_left_s: f32,
    pub aim: Option<[f32; 3]>,
    pub look: Option<[f32; 3]>,
    /// The latest place looked at, and how far the head has turned to it.
    gaze: ([f32; 3], f32),
}

/// Moves an angle towards that of a direction along x and z, the short way round.
fn turned(angle: f32, towards: Vec2, at_most: f32) -> f32 {
    let Some(towards) = Vec2::new(towards.y, towards.x).try_normalize() else { return angle };
    Vec2::from_angle(angle).rotate_towards(towards, at_most).to_angle()
}

impl Animator {
    pub fn begin(&mut self, gesture: Gesture) -> Result<(), &'static str> {
        match gesture {
            Gesture::Nod => self.nod_left_s = GESTURE_S,
            Gesture::Wave => self.wave_left_s = GESTURE_S,
            Gesture::Aim => return Err("aiming needs a place; send the order `aim`"),
        }
        Ok(())
    }

    pub fn is_jumping(&self) -> bool {
        self.body.0.last().is_some_and(|latest| latest.what == Motion::Jump)
    }

    /// `walk` is along x and z, and nothing in the air.
    pub fn advance(&mut self, [x, _, z]: [f32; 3], walk: Option<Vec2>, dt: f32, blend_seconds: f32) {
        let (step, way) =
            (if blend_seconds > dt { dt / blend_seconds } else { 1.0 }, walk.unwrap_or_default());
        let front = self.aim.map_or(way, |aim| Vec2::new(aim[0] - x, aim[2] - z));
        self.heading = turned(self.heading, front, TURN_RATE * dt);
        let own_way = if self.aim.is_some() { Vec2::from_angle(self.heading).rotate(way) } else { Vec2::Y };
        self.stride = turned(self.stride, own_way, TURN_RATE * dt);

        let motion =
            walk.map_or(Motion::Jump, |walk| if walk == Vec2::ZERO { Motion::Idle } else { Motion::Walk });
        let arms = if self.wave_left_s > 0.0 { Some(Gesture::Wave) } else { self.aim.map(|_| Gesture::Aim) };
        self.body.advance(motion, dt, step);
        self.upper.advance(arms, dt, step);
        self.head.advance((self.nod_left_s > 0.0).then_some(Gesture::Nod), dt, step);
        [self.wave_left_s, self.nod_left_s] =
            [self.wave_left_s, self.nod_left_s].map(|left| (left - dt).max(0.0));
        let turn = if self.look.is_some() { step } else { -step };
        self.gaze = (self.look.unwrap_or(self.gaze.0), (self.gaze.1 + turn).clamp(0.0, 1.0));
    }
}

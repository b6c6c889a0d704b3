//! All that bots know of a game.

use afteraction_core::{Bus, BusError, State};

/// Lets bots play a game. Coordinates are in metres with Y up, so convert here if the game's are not.
///
/// Several bots share one bus, and must neither block nor harm each other. If they would, give the
/// plan `batch = 1`.
pub trait BotAdapter: Send + Sync + 'static {
    /// The size and abilities of a bot.
    fn body(&self, state: &State) -> Body;

    /// The lowest and the highest corner of a box around the level.
    fn bounds(&self, state: &State) -> [[f32; 3]; 2];

    /// The first surface of the level along a ray, from whichever side. It must pass through bots,
    /// and treat shapes as hollow. `direction` has length 1.
    fn cast_ray(&self, state: &State, origin: [f32; 3], direction: [f32; 3], reach: f32) -> Option<RayHit>;

    /// Sends the inputs that make a bot with this name appear with its feet at a point.
    fn spawn(&self, bus: &Bus, bot: &str, feet: [f32; 3]) -> Result<(), BusError>;

    /// Where a bot's feet are, unless it has yet to appear or is gone.
    fn locate(&self, state: &State, bot: &str) -> Option<[f32; 3]>;

    /// Sends the inputs that make a bot do something.
    fn act(&self, bus: &Bus, bot: &str, action: BotAction) -> Result<(), BusError>;

    /// What else random play should try, such as `"crouch"`. It comes back as [`BotAction::Other`].
    fn other_actions(&self) -> &[&'static str] {
        &[]
    }
}

/// What a bot does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BotAction {
    /// Keeps walking along this x and z, whose length is the share of full speed. Zero stops.
    Walk([f32; 2]),
    /// Jumps, if it can.
    Jump,
    /// One of the game's own actions.
    Other(&'static str),
}

/// Where a ray met the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// From the ray's origin.
    pub distance: f32,
    /// The surface's normal, of length 1. If it points to the surface's front even for a ray from behind,
    /// the inside of the level is told from its outside more surely.
    pub normal: [f32; 3],
}

impl RayHit {
    /// A hit so far along the ray, on a surface with this normal.
    pub fn new(distance: f32, normal: [f32; 3]) -> Self {
        Self { distance, normal }
    }
}

/// The size and abilities of a bot, from which the walkable surface follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) step_height: f32,
    pub(super) jump_height: f32,
    pub(super) slope_degrees: f32,
}

impl Body {
    /// An upright capsule that takes steps of 0.3 m and slopes of 45°, and does not jump.
    pub fn new(radius: f32, height: f32) -> Self {
        Self { radius, height, step_height: 0.3, jump_height: 0.0, slope_degrees: 45.0 }
    }

    /// The highest step that it walks up.
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// The highest ledge that it jumps onto.
    pub fn jump_height(self, jump_height: f32) -> Self {
        Self { jump_height, ..self }
    }

    /// The steepest slope that it walks up.
    pub fn slope_degrees(self, slope_degrees: f32) -> Self {
        Self { slope_degrees, ..self }
    }

    pub(super) fn can_stand_on(&self, normal: glam::Vec3) -> bool {
        normal.y.abs() >= self.slope_degrees.to_radians().cos() - 1e-3
    }

    pub(super) fn climb(&self) -> f32 {
        self.step_height.max(self.jump_height)
    }

    /// The heights above the floor at which rays look for walls.
    pub(super) fn knee_and_head(&self) -> [f32; 2] {
        [self.step_height + 0.05, self.height * 0.9]
    }

    pub(super) fn is_sound(&self) -> bool {
        let sizes = [self.radius, self.height, self.step_height, self.jump_height, self.slope_degrees];
        sizes.iter().all(|size| (0.0..1e6).contains(size))
            && self.radius > 0.0
            && self.step_height < self.height
    }
}

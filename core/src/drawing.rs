//! Shapes that a game draws for whoever debugs it, and the pen that draws them.

use std::panic::Location;

use serde::{Deserialize, Serialize};

use crate::events::Named;
use crate::limits::{MAX_LABEL_BYTES, MAX_LASTING_TICKS, MAX_POINTS_PER_TICK, MAX_SHAPES_PER_TICK};
use crate::paths::source_place;
use crate::{ActorId, State, Value, ValueError};

/// The name of the notes in which a recording stores shapes.
pub const SHAPES_NOTE: &str = "aa.shapes";
/// Keeps each note well within the limits of one value.
const SHAPES_PER_NOTE: usize = 4096;

/// What a [`Shape`] is, and so what its points mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ShapeKind {
    /// One point.
    Point,
    /// A line for each two points.
    Line,
    /// From the first point to the second.
    Arrow,
    /// Along the axes, between two opposite corners.
    Box,
    /// Around one point. A flat one is a circle.
    Sphere,
    /// Through all its points.
    Path,
    /// A text at one point.
    Label,
}

/// One thing that a [`Pen`] has drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// The name under which the viewer shows and hides it.
    pub layer: String,
    /// What it is.
    pub kind: ShapeKind,
    /// Where it is. The third coordinates of a flat shape are 0.
    pub points: Vec<[f32; 3]>,
    /// Whether it was drawn in two dimensions.
    pub is_flat: bool,
    /// That of a sphere.
    pub radius: f32,
    /// That of a label.
    pub text: String,
    /// Red, green and blue. Without one, it takes its layer's.
    pub color: Option<[u8; 3]>,
    /// The name or id of the actor that it is tied to, or nothing.
    pub actor: String,
    /// For how many ticks it shows.
    pub ticks: u16,
    /// The file and line of the call to `draw`.
    pub place: String,
}

/// What was drawn in one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawn {
    /// In the order in which they were drawn.
    pub shapes: Vec<Shape>,
    /// How many more there were, beyond the limit for one tick.
    pub left_out: u64,
}

impl Drawn {
    /// Whether nothing was drawn.
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty() && self.left_out == 0
    }

    /// The shapes in a note, if it is one that stores them.
    pub fn from_note(name: &str, value: &Value) -> Option<Result<Self, ValueError>> {
        (name == SHAPES_NOTE).then(|| value.decode())
    }
}

/// The notes that store what a tick has drawn.
pub fn shape_notes(drawn: &Drawn) -> Result<Vec<Named>, ValueError> {
    let note = |shapes: &[Shape], left_out| {
        let value = Value::of(&Drawn { shapes: shapes.to_vec(), left_out })?;
        Ok(Named { name: SHAPES_NOTE.to_owned(), value })
    };
    let full = drawn.shapes.chunks(SHAPES_PER_NOTE).map(|shapes| note(shapes, 0));
    full.chain((drawn.left_out > 0).then(|| note(&[], drawn.left_out))).collect()
}

/// The tick that is being drawn.
#[derive(Default)]
pub(crate) struct Sheet {
    pub drawn: Drawn,
    points: usize,
}

impl Sheet {
    fn add(&mut self, shape: Shape) {
        let points = self.points + shape.points.len();
        if self.drawn.shapes.len() < MAX_SHAPES_PER_TICK && points <= MAX_POINTS_PER_TICK {
            self.points = points;
            self.drawn.shapes.push(shape);
        } else {
            self.drawn.left_out += 1;
        }
    }
}

fn shortened(text: &str) -> String {
    if text.len() <= MAX_LABEL_BYTES {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(MAX_LABEL_BYTES - "…".len())])
}

/// Draws into one layer. See [`State::draw`].
///
/// A position is anything that turns into two or three `f32`: an array, a tuple, or a vector of glam's or
/// nalgebra's. [`about`](Self::about), [`color`](Self::color) and [`lasting`](Self::lasting) hold for the shapes after them.
pub struct Pen<'a> {
    state: &'a State,
    layer: &'a str,
    place: &'static Location<'static>,
    actor: Option<ActorId>,
    color: Option<[u8; 3]>,
    ticks: u16,
}

impl<'a> Pen<'a> {
    pub(crate) fn new(state: &'a State, layer: &'a str, place: &'static Location<'static>) -> Self {
        Self { state, layer, place, actor: None, color: None, ticks: 1 }
    }

    /// Ties what follows to an actor, or with `None` to none. In an actor's handler it is tied to that actor already.
    pub fn about(&mut self, actor: impl Into<Option<ActorId>>) -> &mut Self {
        self.actor = actor.into();
        self
    }

    /// Draws what follows in this red, green and blue, and not in its layer's colour.
    pub fn color(&mut self, color: [u8; 3]) -> &mut Self {
        self.color = Some(color);
        self
    }

    /// Shows what follows for so many ticks, 120 at most, and not only in this one.
    pub fn lasting(&mut self, ticks: u16) -> &mut Self {
        self.ticks = ticks.clamp(1, MAX_LASTING_TICKS);
        self
    }

    /// A dot.
    pub fn point<const N: usize>(&mut self, at: impl Into<[f32; N]>) -> &mut Self {
        self.add(ShapeKind::Point, [at.into()], |_| {})
    }

    /// A straight line.
    pub fn line<const N: usize>(&mut self, from: impl Into<[f32; N]>, to: impl Into<[f32; N]>) -> &mut Self {
        self.add(ShapeKind::Line, [from.into(), to.into()], |_| {})
    }

    /// Many straight lines as one shape, such as a grid or a mesh's edges.
    pub fn lines<const N: usize, P: Into<[f32; N]>>(
        &mut self,
        lines: impl IntoIterator<Item = [P; 2]>,
    ) -> &mut Self {
        self.add(ShapeKind::Line, lines.into_iter().flatten().map(P::into), |_| {})
    }

    /// A line with a head at `to`.
    pub fn arrow<const N: usize>(&mut self, from: impl Into<[f32; N]>, to: impl Into<[f32; N]>) -> &mut Self {
        self.add(ShapeKind::Arrow, [from.into(), to.into()], |_| {})
    }

    /// A box along the axes, or in two dimensions a rectangle.
    pub fn aabb<const N: usize>(&mut self, min: impl Into<[f32; N]>, max: impl Into<[f32; N]>) -> &mut Self {
        self.add(ShapeKind::Box, [min.into(), max.into()], |_| {})
    }

    /// A sphere, or in two dimensions a circle.
    pub fn sphere<const N: usize>(&mut self, center: impl Into<[f32; N]>, radius: f32) -> &mut Self {
        self.add(ShapeKind::Sphere, [center.into()], |shape| shape.radius = radius)
    }

    /// A line through some points.
    pub fn path<const N: usize, P: Into<[f32; N]>>(
        &mut self,
        points: impl IntoIterator<Item = P>,
    ) -> &mut Self {
        self.add(ShapeKind::Path, points.into_iter().map(P::into), |_| {})
    }

    /// A text, of which the first 200 bytes are kept.
    pub fn label<const N: usize>(
        &mut self,
        at: impl Into<[f32; N]>,
        text: impl std::fmt::Display,
    ) -> &mut Self {
        self.add(ShapeKind::Label, [at.into()], |shape| shape.text = shortened(&text.to_string()))
    }

    fn add<const N: usize>(
        &mut self,
        kind: ShapeKind,
        points: impl IntoIterator<Item = [f32; N]>,
        finish: impl FnOnce(&mut Shape),
    ) -> &mut Self {
        const { assert!(N == 2 || N == 3, "a position has two or three coordinates") };
        let sketchbook = self.state.sketchbook();
        if self.ticks < sketchbook.least_ticks {
            return self;
        }
        let in_space = |point: [f32; N]| [point[0], point[1], point.get(2).copied().unwrap_or(0.0)];
        let label_of =
            |actor: ActorId| self.state.name_of(actor).map_or_else(|| actor.to_string(), str::to_owned);
        let mut shape = Shape {
            layer: shortened(self.layer),
            kind,
            points: points.into_iter().take(MAX_POINTS_PER_TICK + 1).map(in_space).collect(),
            is_flat: N == 2,
            radius: 0.0,
            text: String::new(),
            color: self.color,
            actor: self.actor.map(label_of).unwrap_or_default(),
            ticks: self.ticks,
            place: format!("{}:{}", source_place(self.place.file()), self.place.line()),
        };
        finish(&mut shape);
        if !shape.points.is_empty() {
            sketchbook.sheet.borrow_mut().add(shape);
        }
        self
    }
}

impl std::fmt::Debug for Pen<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pen").field("layer", &self.layer).finish_non_exhaustive()
    }
}

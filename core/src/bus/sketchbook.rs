//! Runs a game's drawing code while someone wants its shapes, and gathers them.
//!
//! Invariant: drawing code sees the state read-only, and nothing that it makes is hashed or saved with the state.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::Location;

use super::{Builder, Bus, Ctx, State};
use crate::drawing::{Drawn, Pen, Sheet};
use crate::limits::MAX_LASTING_TICKS;

/// Draws a state, in every tick.
pub(super) type Drawer = Box<dyn Fn(&State)>;

#[derive(Default)]
pub(crate) struct Sketchbook {
    /// Whether drawing code runs.
    is_open: bool,
    is_recorded: bool,
    /// A shape that lasts for fewer ticks would be gone by the tick that a replay is on its way to.
    pub least_ticks: u16,
    pub sheet: RefCell<Sheet>,
    /// The tick whose shapes a replay wants.
    wanted: Option<u64>,
    /// Has an entry for each tick that was run and can reach the wanted one.
    collected: BTreeMap<u64, Drawn>,
}

impl State {
    /// Draws shapes into a layer of the viewer's 3D view. Handlers, observers and the game's loop may all call it.
    /// It changes no hash.
    ///
    /// `draw` is called only in a replay whose shapes someone looks at, and under a recorder that keeps shapes. So it
    /// must not change anything that the game depends on.
    ///
    /// ```
    /// # use afteraction::{Game, Tick};
    /// # #[derive(serde::Serialize, serde::Deserialize)] struct Guard { at: [f32; 2], last_saw: [f32; 2] }
    /// # let game = Game::new("stealth", "1.0", |_: &(), game| {
    /// game.actor::<Guard>("guard").on_tick(|guard, _: &Tick, ctx| {
    ///     ctx.draw("sight", |pen| {
    ///         pen.arrow(guard.at, guard.last_saw).sphere(guard.at, 12.0);
    ///     });
    /// });
    /// # });
    /// # game.start(0)?.step()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn draw(&self, layer: &str, draw: impl FnOnce(&mut Pen<'_>)) {
        if self.is_drawing() {
            draw(&mut Pen::new(self, layer, Location::caller()));
        }
    }

    /// Whether [`draw`](Self::draw) would call its closure now. Game logic must not depend on it.
    #[inline]
    pub fn is_drawing(&self) -> bool {
        self.sketchbook.is_open
    }

    pub(crate) fn sketchbook(&self) -> &Sketchbook {
        &self.sketchbook
    }

    /// Finds out whether anyone wants the next tick's shapes.
    pub(super) fn open_sketchbook(&mut self) {
        let tick = self.recorded_tick();
        let book = &mut self.sketchbook;
        book.is_recorded = self.taps.iter().any(|tap| tap.keeps_shapes());
        let ahead = book.wanted.and_then(|wanted| u16::try_from(wanted.checked_sub(tick)?).ok());
        let ahead = ahead.filter(|&ahead| ahead < MAX_LASTING_TICKS);
        book.is_open = book.is_recorded || ahead.is_some();
        book.least_ticks = ahead.filter(|_| !book.is_recorded).map_or(0, |ahead| ahead + 1);
    }
}

impl Ctx<'_> {
    /// Like [`State::draw`], with the shapes tied to the actor whose handler is running.
    #[inline]
    #[track_caller]
    pub fn draw(&self, layer: &str, draw: impl FnOnce(&mut Pen<'_>)) {
        self.state.draw(layer, |pen| draw(pen.about(self.me())));
    }
}

impl Builder {
    /// Draws the state at the start of every tick, as [`State::draw`] does. It is an observer that belongs to the game,
    /// so the viewer runs it on any recording, a log-only one too.
    #[track_caller]
    pub fn draw(&mut self, layer: &str, draw: impl Fn(&State, &mut Pen<'_>) + 'static) -> &mut Self {
        let layer = layer.to_owned();
        let place = Location::caller();
        self.drawers.push(Box::new(move |state| draw(state, &mut Pen::new(state, &layer, place))));
        self
    }
}

impl Bus {
    pub(super) fn draw_state(&mut self) {
        self.state.open_sketchbook();
        if self.state.is_drawing() {
            self.logic.drawers.iter().for_each(|draw| draw(&self.state));
        }
    }

    /// Hands a tick's shapes to those who want them.
    pub(super) fn close_sheet(&mut self, tick: u64) {
        let book = &mut self.state.sketchbook;
        if !book.is_open {
            return;
        }
        let drawn = book.sheet.take().drawn;
        if book.is_recorded {
            self.log.drawn = drawn.clone();
        }
        if book.wanted.is_some_and(|wanted| tick <= wanted) {
            book.collected.insert(tick, drawn);
        }
    }
}

/// Gathers the shapes of a replay.
pub trait CollectShapes {
    /// From now on, keeps the shapes that show at a tick. Those that are known from earlier calls stay.
    fn want_shapes_at(&mut self, tick: u64);
    /// What each tick that was run has drawn, as far as it shows at the wanted tick.
    fn collected_shapes(&self) -> &BTreeMap<u64, Drawn>;
    /// Draws the present state, where no tick follows it.
    fn draw_last_state(&mut self);
}

impl CollectShapes for Bus {
    fn want_shapes_at(&mut self, wanted: u64) {
        let book = &mut self.state.sketchbook;
        if book.wanted.replace(wanted).is_some_and(|before| wanted < before) {
            book.collected.clear();
        }
        book.collected.retain(|tick, _| wanted - tick < MAX_LASTING_TICKS.into());
        for (tick, drawn) in &mut book.collected {
            drawn.shapes.retain(|shape| wanted - tick < shape.ticks.into());
        }
    }

    fn collected_shapes(&self) -> &BTreeMap<u64, Drawn> {
        &self.state.sketchbook.collected
    }

    fn draw_last_state(&mut self) {
        self.draw_state();
        self.close_sheet(self.state.recorded_tick());
    }
}

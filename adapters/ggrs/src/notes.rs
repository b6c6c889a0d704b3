//! What happened on the way to a confirmed frame. It differs from peer to peer, so it is kept in notes, which nothing compares.

use afteraction::bus::{FieldDifference, ValueError};
use afteraction::{Observed, Observer, Value};
use ggrs::{Frame, InputStatus};
use serde::Serialize;

use crate::timeline::{Pending, is_same_input};

/// How many fields of a wrong picture are kept.
pub(crate) const MAX_FIELDS: usize = 16;

#[derive(Serialize)]
struct Prediction<I> {
    /// How many of the guesses were wrong.
    wrong: usize,
    guesses: Vec<Guess<I>>,
}

#[derive(Serialize)]
struct Guess<I> {
    player: usize,
    predicted: I,
    /// None for a player who had left.
    confirmed: Option<I>,
}

#[derive(Serialize)]
struct Rollback {
    frames: Frame,
}

#[derive(Serialize)]
struct Seen {
    fields: Vec<SeenField>,
    has_more: bool,
}

#[derive(Serialize)]
struct SeenField {
    path: String,
    seen: Option<Value>,
    confirmed: Option<Value>,
}

/// Stores the notes of the next tick.
pub(crate) struct Notes<I> {
    prediction: Option<Prediction<I>>,
    rollback: Option<Rollback>,
    seen: Option<Seen>,
    pub error: Option<ValueError>,
}

impl<I: Copy + PartialEq> Notes<I> {
    pub fn new() -> Self {
        Self { prediction: None, rollback: None, seen: None, error: None }
    }

    /// `wrong_fields` lead from the state that was drawn at this frame to the confirmed one.
    pub fn prepare<S>(&mut self, number: Frame, frame: &Pending<S, I>, wrong_fields: Vec<FieldDifference>) {
        let inputs = frame.first_inputs.iter().zip(&frame.inputs).enumerate();
        let predicted = inputs.filter(|(_, (first, _))| first.1 == InputStatus::Predicted);
        let wrong = predicted.clone().filter(|(_, (first, last))| !is_same_input(first, last)).count();
        let guesses: Vec<_> = predicted
            .map(|(player, (first, last))| {
                let confirmed = (last.1 != InputStatus::Disconnected).then_some(last.0);
                Guess { player, predicted: first.0, confirmed }
            })
            .collect();
        self.prediction = (!guesses.is_empty()).then_some(Prediction { wrong, guesses });
        self.rollback = frame.rolled_back_to.map(|to| Rollback { frames: number - to });
        self.seen = Seen::of(wrong_fields);
    }
}

impl Seen {
    fn of(differences: Vec<FieldDifference>) -> Option<Self> {
        let has_more = differences.len() > MAX_FIELDS;
        let kept = differences.into_iter().take(MAX_FIELDS);
        let fields: Vec<_> =
            kept.map(|it| SeenField { path: it.field, seen: it.a, confirmed: it.b }).collect();
        (!fields.is_empty()).then_some(Self { fields, has_more })
    }
}

impl<I: Serialize + 'static> Observer for Notes<I> {
    fn on_tick(&mut self, tick: &mut Observed<'_>) {
        let stored = [
            self.prediction.take().map(|note| tick.note("prediction", &note)),
            self.rollback.take().map(|note| tick.note("rollback", &note)),
            self.seen.take().map(|note| tick.note("seen", &note)),
        ];
        self.error = stored.into_iter().flatten().find_map(Result::err);
    }
}

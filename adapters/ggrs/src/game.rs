//! A rollback game as a bus runs it: a tick is a frame, on confirmed inputs.

use std::cell::RefCell;

use afteraction::adapter::{Differ, EngineHooks};
use afteraction::bus::{ComponentBuilder, Data, FieldDifference, ValueError};
use afteraction::{Builder, Bus, Tick};
use ggrs::InputStatus;
use serde::{Deserialize, Serialize};

use crate::Error;

const STATE: &str = "state";

/// A player's input from this frame on. Recorded as `input`, whenever it changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerInput<I> {
    /// The player's handle.
    pub player: u8,
    /// What GGRS handed the game.
    pub input: I,
    /// Whether GGRS gave it as that of a player who has left.
    #[serde(default)]
    pub is_disconnected: bool,
}

/// The input of each player.
#[derive(Serialize, Deserialize)]
pub(crate) struct Inputs<I>(pub Vec<PlayerInput<I>>);

impl<I: Copy + Default> Inputs<I> {
    fn resize(&mut self, players: usize) {
        self.0.truncate(players);
        let idle =
            |player: usize| PlayerInput { player: player as u8, input: I::default(), is_disconnected: false };
        self.0.extend((self.0.len()..players).map(idle));
    }

    fn set(&mut self, input: PlayerInput<I>) {
        let player = usize::from(input.player);
        self.resize(self.0.len().max(player + 1));
        self.0[player] = input;
    }

    fn as_requested(&self) -> Vec<(I, InputStatus)> {
        let status = |is_disconnected| {
            if is_disconnected { InputStatus::Disconnected } else { InputStatus::Confirmed }
        };
        self.0.iter().map(|player| (player.input, status(player.is_disconnected))).collect()
    }
}

/// The number of players, where it is not the registered one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Players(pub u8);

/// The state at frame 0, where it is not the registered one.
#[derive(Serialize, Deserialize)]
struct Start<S>(S);

/// Finds up to so many fields in which two states differ.
type Compare<S> = Box<dyn Fn(&mut Differ, &S, &S, usize) -> Result<Vec<FieldDifference>, ValueError>>;
type Begin<S> = Box<dyn Fn(&Bus, &S) -> Result<(), Error>>;

/// What the recorder of a session needs of the game.
pub(crate) struct Link<S> {
    /// The state that the live game reached in the next frame. Without it, the tick simulates that frame.
    pub reached: RefCell<Option<S>>,
    pub compare: Compare<S>,
    /// Has the first tick start from a state.
    pub begin: Begin<S>,
}

/// Registers a rollback game. `advance` does what the game does for `GgrsRequest::AdvanceFrame`.
///
/// `players` and `state` are what it starts with. A session that starts otherwise has that in its recording.
#[track_caller]
pub fn register<S: Data + Clone, I: Data + Copy + Default>(
    game: &mut Builder,
    players: u8,
    state: S,
    advance: impl Fn(&mut S, Vec<(I, InputStatus)>) + 'static,
) -> &mut Builder {
    let begin = |bus: &Bus, state: &S| {
        if Differ::default().differences(state, bus.get(), 1)?.is_empty() {
            return Ok(());
        }
        Ok(bus.input(Start(state.clone()))?)
    };
    game.input::<Start<S>>("start").repeats("start", STATE);
    let component = game.component(STATE, state).on(|state, start: &Start<S>, _| state.clone_from(&start.0));
    run_frames(component, advance);
    register_inputs::<S, I>(game, players, Box::new(Differ::differences), Box::new(begin))
}

/// Like [`register`], for a state without serde, which is then [saved by `Clone`](Builder::cloned_component).
///
/// Only what `project` returns is compared, beside any entities that are shown. A session must start from `state`.
#[track_caller]
pub fn register_cloned<S: Clone + Send + 'static, I: Data + Copy + Default, P: Serialize + 'static>(
    game: &mut Builder,
    players: u8,
    state: S,
    advance: impl Fn(&mut S, Vec<(I, InputStatus)>) + 'static,
    project: fn(&S) -> P,
) -> &mut Builder {
    let compare =
        move |differ: &mut Differ, a: &S, b: &S, limit| differ.differences(&project(a), &project(b), limit);
    let begin = move |bus: &Bus, state: &S| {
        let is_same = compare(&mut Differ::default(), state, bus.get(), 1)?.is_empty();
        if is_same { Ok(()) } else { Err(Error::OtherStart) }
    };
    run_frames(game.cloned_component(STATE, state, project), advance);
    register_inputs::<S, I>(game, players, Box::new(compare), Box::new(begin))
}

#[track_caller]
fn run_frames<S: 'static, I: Data + Copy + Default>(
    component: ComponentBuilder<'_, S>,
    advance: impl Fn(&mut S, Vec<(I, InputStatus)>) + 'static,
) {
    component.on(move |state, _: &Tick, ctx| match ctx.get::<Link<S>>().reached.take() {
        Some(reached) => *state = reached,
        None => advance(state, ctx.get::<Inputs<I>>().as_requested()),
    });
}

fn register_inputs<S: 'static, I: Data + Copy + Default>(
    game: &mut Builder,
    players: u8,
    compare: Compare<S>,
    begin: Begin<S>,
) -> &mut Builder {
    let mut inputs = Inputs::<I>(Vec::new());
    inputs.resize(players.into());
    game.input::<Players>("players").input::<PlayerInput<I>>("input");
    game.component("inputs", inputs)
        .on(|inputs, players: &Players, _| inputs.resize(players.0.into()))
        .on(|inputs, input: &PlayerInput<I>, _| inputs.set(*input));
    game.repeats("inputs", "input").repeats("note.prediction", "input").repeats("note.seen", STATE);
    game.outside_state(Link { reached: RefCell::new(None), compare, begin })
}

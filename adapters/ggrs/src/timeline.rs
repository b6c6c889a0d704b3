//! The frames that a session has run and that are not recorded yet, as its requests tell them.
//!
//! Invariant: a cell is read only after the game has handled the request to fill it, and before GGRS uses it again.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};

use ggrs::{Config, Frame, GameStateCell, GgrsRequest, InputStatus};

use crate::Error;

/// How many recorded frames keep their inputs. Sparse saving runs those of one prediction window again.
const REMEMBERED: usize = 256;

pub(crate) type FrameInputs<I> = Vec<(I, InputStatus)>;

/// Gives the state that the game has saved for a frame, from GGRS's cell.
pub(crate) type ReadSave<S> = Box<dyn Fn(&dyn Any, Frame) -> Option<S>>;

/// What is known of one frame. Its states are those before it runs.
pub(crate) struct Pending<S, I> {
    /// Those that it last ran on.
    pub inputs: FrameInputs<I>,
    /// Those that it first ran on.
    pub first_inputs: FrameInputs<I>,
    /// The state that the game drew, if it drew this frame.
    pub drawn: Option<S>,
    /// Whether a rollback has since replaced that state.
    pub is_corrected: bool,
    /// Where the game went back to while it was at this frame.
    pub rolled_back_to: Option<Frame>,
    saved: Option<Saved>,
}

struct Saved {
    cell: Box<dyn Any>,
    /// The number of the list of requests that asked for it.
    round: u64,
}

impl<S, I> Default for Pending<S, I> {
    fn default() -> Self {
        Self {
            inputs: Vec::new(),
            first_inputs: Vec::new(),
            drawn: None,
            is_corrected: false,
            rolled_back_to: None,
            saved: None,
        }
    }
}

pub(crate) struct Timeline<S, I> {
    frames: BTreeMap<Frame, Pending<S, I>>,
    /// The inputs of the latest frames that have been taken.
    taken: VecDeque<FrameInputs<I>>,
    /// The first frame that has not been taken.
    pub first: Frame,
    /// The frame that the requests so far lead to.
    pub present: Frame,
    /// How many lists of requests the game has handled.
    handled_rounds: u64,
    rounds: u64,
    pub read_save: ReadSave<S>,
    last_saved: Frame,
    /// How many later saves a cell outlasts.
    pub saved_frames: Frame,
}

impl<S: Clone + 'static, I: Copy + PartialEq> Timeline<S, I> {
    pub fn new() -> Self {
        Self {
            frames: BTreeMap::new(),
            taken: VecDeque::new(),
            first: 0,
            present: 0,
            handled_rounds: 0,
            rounds: 0,
            read_save: Box::new(|cell, _| cell.downcast_ref::<GameStateCell<S>>()?.load()),
            last_saved: 0,
            saved_frames: 0,
        }
    }

    /// The game has handled all requests so far, and has come to this state.
    pub fn reach(&mut self, state: &S) {
        self.handled_rounds = self.rounds;
        let frame = self.frames.entry(self.present).or_default();
        // A game that waits for its peer stays at one frame, and the first picture that proves wrong is kept.
        if !frame.is_corrected {
            frame.drawn = Some(state.clone());
        }
    }

    /// Takes in requests that the game is about to handle.
    pub fn follow<T: Config<Input = I>>(&mut self, requests: &[GgrsRequest<T>]) -> Result<(), Error> {
        self.rounds += 1;
        for request in requests {
            match request {
                GgrsRequest::LoadGameState { frame, .. } => self.roll_back(*frame),
                GgrsRequest::SaveGameState { cell, frame } => self.save(*frame, Box::new(cell.clone())),
                GgrsRequest::AdvanceFrame { inputs } => self.advance(inputs)?,
            }
        }
        Ok(())
    }

    fn roll_back(&mut self, to: Frame) {
        let left = &mut self.frames.entry(self.present).or_default().rolled_back_to;
        *left = Some(left.map_or(to, |earlier| earlier.min(to)));
        for frame in self.frames.range_mut(to + 1..).map(|(_, frame)| frame) {
            frame.is_corrected = true;
            frame.saved = None;
        }
        self.present = to;
    }

    fn save(&mut self, frame: Frame, cell: Box<dyn Any>) {
        self.last_saved = self.last_saved.max(frame);
        if frame > self.first {
            self.frames.entry(frame).or_default().saved = Some(Saved { cell, round: self.rounds });
        }
    }

    fn advance(&mut self, inputs: &FrameInputs<I>) -> Result<(), Error> {
        let number = self.present;
        self.present += 1;
        if number < self.first {
            let taken = self.taken.iter().nth_back((self.first - number - 1) as usize);
            let is_repeat =
                taken.is_some_and(|taken| taken.iter().zip(inputs).all(|(a, b)| is_same_input(a, b)));
            return if is_repeat { Ok(()) } else { Err(Error::Rewritten { frame: number }) };
        }
        let frame = self.frames.entry(number).or_default();
        if frame.first_inputs.is_empty() {
            frame.first_inputs.clone_from(inputs);
        }
        frame.inputs.clone_from(inputs);
        Ok(())
    }

    /// Removes the first frame, with the state that the game reached by it if that is known.
    pub fn take_first(&mut self) -> Result<(Pending<S, I>, Option<S>), Error> {
        let frame = self.frames.remove(&self.first).unwrap_or_default();
        if self.taken.len() == REMEMBERED {
            self.taken.pop_front();
        }
        self.taken.push_back(frame.inputs.clone());
        self.first += 1;
        Ok((frame, self.state_at(self.first)?))
    }

    fn state_at(&mut self, number: Frame) -> Result<Option<S>, Error> {
        let Some(frame) = self.frames.get_mut(&number) else { return Ok(None) };
        if !frame.is_corrected && frame.drawn.is_some() {
            return Ok(frame.drawn.take());
        }
        let is_overwritten = self.last_saved - number > self.saved_frames;
        let saved = frame.saved.take().filter(|saved| saved.round <= self.handled_rounds && !is_overwritten);
        // Simulating in place of every save would leave a desync out of the recording.
        saved
            .map(|saved| {
                (self.read_save)(&*saved.cell, number).ok_or(Error::UnreadableSave { frame: number })
            })
            .transpose()
    }
}

/// A prediction that proves right is never run again as confirmed, so the two count as one.
pub(crate) fn is_same_input<I: PartialEq>(a: &(I, InputStatus), b: &(I, InputStatus)) -> bool {
    a.0 == b.0 && (a.1 == InputStatus::Disconnected) == (b.1 == InputStatus::Disconnected)
}

//! What a user writes: how a feature should behave.

use afteraction_capture::differences;
use afteraction_core::{Bus, BusError, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A small description of how a feature should behave, from which tests are generated.
pub trait Model: Send + Sync + 'static {
    /// Two states are the same one if they serialize alike.
    type State: Clone + Serialize;
    /// One thing that can be done, with its parameters.
    type Action: Serialize + DeserializeOwned + Sync;

    /// The state that the game starts in.
    fn start(&self) -> Self::State;

    /// Every action, with each value of its parameters that is worth trying.
    fn actions(&self) -> Vec<Self::Action>;

    /// Whether an action may be taken in a state.
    fn allows(&self, _state: &Self::State, _action: &Self::Action) -> bool {
        true
    }

    /// What an action should do.
    fn apply(&self, state: &mut Self::State, action: &Self::Action);

    /// What the game should show in a state.
    fn expect(&self, state: &Self::State) -> Vec<Expected>;

    /// Sends the inputs that take an action in the game.
    fn perform(&self, bus: &Bus, action: &Self::Action) -> Result<(), BusError>;

    /// How many ticks the game gets for an action before it is looked at.
    fn ticks(&self, _action: &Self::Action) -> u32 {
        1
    }

    /// Up to how many actions from the start it is explored, unless `--depth` says otherwise.
    fn depth(&self) -> usize {
        8
    }
}

/// The value that a dotted path into the game's state should have, as the `state` command shows it.
#[derive(Clone, Debug)]
pub struct Expected {
    pub(super) path: String,
    /// Or why the value has no JSON form.
    pub(super) value: Result<serde_json::Value, String>,
    pub(super) tolerance: f64,
}

/// Through text, so that an `f32` is the number that it prints as.
fn as_json(value: &impl Serialize) -> Result<serde_json::Value, String> {
    let text =
        Value::of(value).map_err(|error| error.to_string()).map(|value| serde_json::to_string(&value))?;
    text.and_then(|text| serde_json::from_str(&text)).map_err(|error| error.to_string())
}

impl Expected {
    /// Exactly this value.
    pub fn new(path: impl Into<String>, value: impl Serialize) -> Self {
        Self { path: path.into(), value: as_json(&value), tolerance: 0.0 }
    }

    /// Lets each number in the value be off by this much.
    #[must_use]
    pub fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// How a state falls short of it, if it does.
    pub(super) fn complaint(&self, state: &Value) -> Option<String> {
        let Some(found) = state.get(&self.path) else {
            return Some(format!("{} is not in the state", self.path));
        };
        let compare = || -> Result<Option<String>, String> {
            let (wanted, found) = (self.value.as_ref()?, as_json(found)?);
            let [a, b] = [wanted, &found].map(|json| Value::of(json).map_err(|error| error.to_string()));
            Ok((!differences(&a?, &b?, self.tolerance).is_empty())
                .then(|| format!("{} is {found}, and should be {wanted}", self.path)))
        };
        compare().unwrap_or_else(|problem| Some(format!("{} cannot be compared: {problem}", self.path)))
    }
}

//! The terms on which two runs are compared: the rules, how their types pair up, and how they line up.

use afteraction_core::value::{Columns, ValueTools};
use afteraction_core::{ActorId, Value};

use crate::Rules;
use crate::lining::{ActorPairs, key_lists};
use crate::types::{TypePair, Types, Typing};
use crate::values::{ValueRules, loosen};

#[derive(Clone)]
pub(crate) struct Terms {
    pub rules: Rules,
    pub types: Types,
    /// How many ticks later B is.
    pub shift: i64,
    pub actors: ActorPairs,
}

impl Terms {
    /// Until the sides are lined up, they are taken as they are.
    pub fn new(rules: &Rules, types: Types) -> Self {
        Self { rules: rules.clone(), types, shift: 0, actors: ActorPairs::default() }
    }

    /// A tick of A as a side counts it.
    pub fn own_tick(&self, side: usize, tick: u64) -> u64 {
        if side == 0 { tick } else { tick.saturating_add_signed(self.shift) }
    }

    /// A side's own tick as A counts it.
    pub fn common_tick(&self, side: usize, own_tick: u64) -> u64 {
        if side == 0 { own_tick } else { own_tick.saturating_sub_signed(self.shift) }
    }

    /// Whether exactly one side is an imported log, which knows actors and values only as JSON does.
    pub fn is_mixed(&self) -> bool {
        self.types.typing == Typing::Mixed
    }

    /// Whether B is a game that is running.
    pub fn is_live(&self) -> bool {
        self.types.typing == Typing::Growing
    }

    /// Has a side's values read under the common names, and with the shared fields only.
    pub fn read_in_common(pair: &TypePair, side: usize, columns: &mut Columns) {
        let readings = pair.readings(side, columns);
        columns.read_as(readings);
    }

    /// Puts a value in the form in which it is compared. `name_of` knows the side's stable names.
    pub fn line_up(
        &self,
        side: usize,
        type_name: &str,
        value: &mut Value,
        name_of: impl Fn(ActorId) -> Option<String>,
    ) {
        value.replace_actors(&|id| {
            let label = name_of(id).or_else(|| self.actors.is_in_use().then(|| id.to_string()))?;
            Some(Value::Str(self.actors.common_label(side, &label).into_owned()))
        });
        if self.is_mixed() {
            loosen(value);
        }
        if side == 1 {
            self.actors.follow_references(type_name, value);
        }
        key_lists(&self.rules, type_name, value);
    }

    /// The rules for the values of a message type. Between two files, -0.0 in a message is 0.0.
    pub fn message_rules<'t>(&'t self, pair: &'t TypePair, type_name: &'t str) -> ValueRules<'t> {
        ValueRules {
            rules: &self.rules,
            type_name,
            incomparable: &pair.incomparable,
            is_bitwise: self.is_live(),
        }
    }
}

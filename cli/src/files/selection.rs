//! The flags that choose messages.

use afteraction_compare::Conditions;
use afteraction_exchange::Selection;
use afteraction_store::Position;

#[derive(clap::Args)]
pub(crate) struct SelectionFlags {
    /// Start at this tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T")]
    from: Option<Position>,
    /// Stop before this tick, time or tag
    #[arg(long, value_name = "T")]
    to: Option<Position>,
    /// Only messages of this type; may be repeated
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// Only messages about the actor with this name or id
    #[arg(long, value_name = "A")]
    actor: Option<String>,
    /// Only messages whose fields meet conditions such as 'damage > 20, kind = fire'
    #[arg(long = "where", value_name = "CONDITIONS")]
    conditions: Option<Conditions>,
    /// Only inputs
    #[arg(long)]
    inputs: bool,
    /// Include the bus's own `aa.` messages
    #[arg(long)]
    all: bool,
}

impl From<SelectionFlags> for Selection {
    fn from(SelectionFlags { from, to, types, actor, conditions, inputs, all }: SelectionFlags) -> Self {
        Self { from, to, types, actor, conditions: conditions.unwrap_or_default(), inputs, all }
    }
}

//! What a game registered, by name: the part of a bus that other threads may know.

use std::any::TypeId;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::log::{Boxed, Origin, Queue, Sender};
use crate::limits::MAX_NAME_BYTES;
use crate::text::{below, suggest};
use crate::value::{Columns, Hashing, Reload, Strictness, ValueError};
use crate::{BusError, Data, Saved};

/// The name of the part that holds the bus's own state.
pub const BUS_PART: &str = "aa.bus";

/// Stands for the names of entities, where they are listed as a copy of the part that has those entities.
pub const ENTITY_NAMES: &str = "aa.names";

/// What a part of the state is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartKind {
    /// The bus's own state: timers, random streams, actor ids and names.
    Bus,
    /// A component.
    Component,
    /// What a component without a saved form shows of itself.
    Projection,
    /// A shared value.
    Shared,
    /// All actors of one type.
    Actors,
    /// A polled input.
    Polled,
}

/// One separately hashed and saved part of the state.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its registered name.
    pub name: Arc<str>,
    /// What it is.
    pub kind: PartKind,
    /// How it is hashed.
    pub hashing: Hashing,
    /// Missing for the bus's own part, and for a projection.
    pub reload: Option<Reload>,
    /// Its index among the cells or the actor tables.
    pub(super) slot: usize,
    /// For a part whose value lies inside another, the index of that one's cell.
    pub(super) owner: Option<usize>,
}

impl Part {
    /// Whether its value lies inside another part.
    pub fn is_inside_another(&self) -> bool {
        self.owner.is_some()
    }

    /// Whether it is one of the bus's own tables of actors.
    pub(super) fn is_table(&self) -> bool {
        self.kind == PartKind::Actors && self.owner.is_none()
    }
}

pub(super) fn reload<T: Saved>(columns: &mut Columns, row: usize) -> Result<Columns, ValueError> {
    Columns::of(&columns.decode::<T>(row, Strictness::Stored)?)
}

/// A registered message type.
pub struct MessageType {
    /// Its registered name.
    pub name: Arc<str>,
    /// Whether it may come from outside.
    pub is_input: bool,
    /// Reads a stored value into the Rust type, and writes it again.
    pub reload: Reload,
    pub(super) read: fn(&mut Columns, usize, Strictness) -> Result<Boxed, ValueError>,
    pub(super) new_queue: fn() -> Box<dyn Queue>,
}

impl MessageType {
    pub(super) fn of<M: Data>(name: &str, is_input: bool) -> Self {
        Self {
            name: name.into(),
            is_input,
            reload: reload::<M>,
            read: |columns, row, strictness| Ok(Box::new(columns.decode::<M>(row, strictness)?)),
            new_queue: || Box::new(Vec::<M>::new()),
        }
    }

    /// Reads a stored value into the Rust type.
    pub fn decode(
        &self,
        columns: &mut Columns,
        row: usize,
        strictness: Strictness,
    ) -> Result<Boxed, BusError> {
        (self.read)(columns, row, strictness).map_err(BusError::unreadable("the message", &self.name))
    }
}

/// The names of a game's message types and parts.
#[derive(Default)]
pub struct Catalog {
    /// Message types, by index.
    pub messages: Vec<MessageType>,
    /// The parts of the state, sorted by name.
    pub parts: Vec<Part>,
    /// The paths of the data that a copy made for others leaves out.
    pub private: Vec<String>,
    /// Each path that repeats data of a part, with the name of that part.
    pub copies: Vec<(String, String)>,
    pub(super) kinds: FxHashMap<TypeId, u16>,
    pub(super) cell_names: Vec<Arc<str>>,
}

impl Catalog {
    #[inline(always)]
    pub(super) fn kind_of<M: 'static>(&self) -> Option<u16> {
        self.kinds.get(&TypeId::of::<M>()).copied()
    }

    /// The index of the message type with this name.
    pub fn kind_named(&self, name: &str) -> Option<u16> {
        self.messages.iter().position(|message| *message.name == *name).map(|kind| kind as u16)
    }

    /// The index of the input type with this name.
    pub fn input_named(&self, name: &str) -> Result<u16, BusError> {
        self.kind_named(name).filter(|&kind| self.messages[usize::from(kind)].is_input).ok_or_else(|| {
            let inputs = self.messages.iter().filter(|message| message.is_input);
            let remedy = suggest(name, inputs.map(|message| &*message.name));
            BusError::UnknownName { what: "input", name: name.to_owned(), remedy }
        })
    }

    /// The name of a message type.
    pub fn name_of(&self, kind: u16) -> &Arc<str> {
        &self.messages[usize::from(kind)].name
    }

    /// Spells out who sent a message.
    pub fn sender(&self, origin: Origin) -> Sender {
        match origin {
            _ if let Some(peer) = origin.peer() => Sender::Input { peer },
            _ if let Some(id) = origin.as_actor() => Sender::Actor(id),
            _ if let Some(slot) = origin.as_component() => Sender::Component(self.cell_names[slot].clone()),
            Origin::BUS => Sender::Bus,
            _ => Sender::Game,
        }
    }

    /// The inverse of [`sender`](Self::sender). A component that is gone counts as the game.
    pub fn origin(&self, sender: &Sender) -> Origin {
        match sender {
            Sender::Input { peer } => Origin::input(*peer),
            Sender::Actor(id) => Origin::actor(*id),
            Sender::Component(name) => {
                self.cell_names.iter().position(|known| known == name).map_or(Origin::GAME, Origin::component)
            }
            Sender::Bus => Origin::BUS,
            Sender::Game => Origin::GAME,
        }
    }

    /// A misspelt mark would let out what it was meant to keep in.
    pub(super) fn check_private(&self) -> Result<(), BusError> {
        let messages = self.messages.iter().map(|message| &*message.name);
        let roots = messages
            .chain(self.parts.iter().map(|part| &*part.name))
            .chain(["setup", "external", "note", "label"]);
        let is_known =
            |path: &&String| roots.clone().any(|root| below(path, root).or(below(root, path)).is_some());
        let Some(unknown) = self.private.iter().find(|path| !is_known(path)) else { return Ok(()) };
        let root = unknown.split('.').next().unwrap_or(unknown);
        Err(BusError::UnknownName {
            what: "message or part to mark private",
            name: root.to_owned(),
            remedy: suggest(root, roots),
        })
    }

    pub(super) fn new_queues(&self) -> Vec<Box<dyn Queue>> {
        self.messages.iter().map(|message| (message.new_queue)()).collect()
    }
}

/// Checks a name that a game chose.
pub fn check_name(name: &str) -> Result<(), BusError> {
    let problem = match name {
        "" => "is empty",
        _ if name.starts_with("aa.") => "starts with `aa.`, which is reserved",
        _ if name.len() > MAX_NAME_BYTES => "is longer than 1024 bytes",
        _ => return Ok(()),
    };
    Err(BusError::BadName { name: name.chars().take(64).collect(), problem })
}

//! Registers a game's types and handlers, and checks them.

mod handlers;
mod hooks;
mod views;

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;

pub use handlers::{ActorBuilder, ComponentBuilder};
pub use hooks::EngineHooks;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::actors::Actors;
use super::assets::{Asset, AssetInfo, Assets, Loader};
use super::catalog::{BUS_PART, Catalog, MessageType, Part, PartKind, check_name};
use super::cell::Cell;
use super::entities::Entities;
use super::inputs::Sampler;
use super::logic::{DelayTasks, Follower, Invariant, Lines, Logic};
use super::restore::Rebuilder;
use super::route::{Handlers, Route};
use super::sketchbook::Drawer;
use super::state::Running;
use super::waiting::Waiting;
use super::{AssetLoaded, Ctx, Despawned, Rejected, Spawned, State, Tick, Timer};
use crate::limits::{MAX_MESSAGES_PER_TICK, MAX_TYPES};
use crate::value::{self, Hashing, Reload};
use crate::{BusError, Data, Polled, Saved, Step};

type OnStart = Box<dyn FnOnce(&mut Ctx<'_>)>;

/// Collects what a game is made of. Mistakes are reported when the game starts.
///
/// Names are stored in recordings, so keep them when you rename a Rust type.
pub struct Builder {
    seed: u64,
    step: Step,
    setup: Rc<dyn Any>,
    is_log_only: bool,
    storm_limit: usize,
    catalog: Catalog,
    routes: FxHashMap<TypeId, Box<dyn Route>>,
    cells: Vec<Cell>,
    cell_of: FxHashMap<TypeId, usize>,
    pub(super) priorities: Vec<i32>,
    samplers: Vec<Sampler>,
    actors: Actors,
    entities: Entities,
    rebuilders: Vec<Rebuilder>,
    assets: Assets,
    on_start: Vec<OnStart>,
    invariants: Vec<Invariant>,
    pub(super) drawers: Vec<Drawer>,
    followers: Vec<(u16, Follower)>,
    /// The cells that have followers.
    followed: BTreeSet<usize>,
    suspects: Vec<Lines>,
    remarks: Vec<Lines>,
    delay_tasks: Option<DelayTasks>,
    error: Option<BusError>,
}

impl Builder {
    pub(super) fn new(seed: u64) -> Self {
        let mut builder = Self {
            seed,
            step: Step::Fixed { seconds: 1, ticks: 60 },
            setup: Rc::new(()),
            is_log_only: false,
            storm_limit: MAX_MESSAGES_PER_TICK,
            catalog: Catalog::default(),
            routes: FxHashMap::default(),
            cells: Vec::new(),
            cell_of: FxHashMap::default(),
            priorities: Vec::new(),
            samplers: Vec::new(),
            actors: Actors::default(),
            entities: Entities::default(),
            rebuilders: Vec::new(),
            assets: Assets::default(),
            on_start: Vec::new(),
            invariants: Vec::new(),
            drawers: Vec::new(),
            followers: Vec::new(),
            followed: BTreeSet::new(),
            suspects: Vec::new(),
            remarks: Vec::new(),
            delay_tasks: None,
            error: None,
        };
        builder.add_part(BUS_PART, PartKind::Bus, 0, None);
        builder.add_message::<Tick>("aa.tick", false);
        builder.add_message::<Timer>("aa.timer", false);
        builder.add_message::<Spawned>("aa.spawned", false);
        builder.add_message::<Despawned>("aa.despawned", false);
        builder.add_message::<Rejected>("aa.rejected", false);
        builder.add_message::<AssetLoaded>("aa.asset", false);
        builder
    }

    pub(crate) fn keep_setup(&mut self, setup: Rc<dyn Any>) {
        self.setup = setup;
    }

    fn check(&mut self, result: Result<(), BusError>) {
        self.error = self.error.take().or(result.err());
    }

    fn check_first_use<T>(&mut self, is_first: bool) {
        let rust_type = std::any::type_name::<T>();
        self.check(if is_first { Ok(()) } else { Err(BusError::RegisteredTwice { rust_type }) });
    }

    /// The seed of this run, for generating a level with [`Rng::new`](crate::Rng::new).
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Runs this many ticks a second. The default is 60.
    pub fn tick_rate(&mut self, ticks_per_second: u32) -> &mut Self {
        self.step(Step::Fixed { seconds: 1, ticks: ticks_per_second })
    }

    /// Sets any tick length, such as 1001/60000 s or a variable one.
    pub fn step(&mut self, step: Step) -> &mut Self {
        self.step = step;
        self
    }

    /// Declares that the game only publishes what happened, through [`Bus::publish`](super::Bus::publish)
    /// and [`Bus::edit`](super::Bus::edit). Its recordings can be played back, but not re-simulated.
    pub fn log_only(&mut self) -> &mut Self {
        self.is_log_only = true;
        self
    }

    /// Marks data that a copy made for others leaves out, such as chat or a password.
    ///
    /// `path` names a message type, a part of the state, `setup`, `external.NAME`, `note.NAME` or `label.KEY`, and then any fields:
    /// `chat`, `login.password`, `world.players.*.email`. The game's own recordings still hold it.
    pub fn private(&mut self, path: &str) -> &mut Self {
        self.check(check_name(path));
        self.catalog.private.push(path.to_owned());
        self
    }

    /// Lowers the number of messages at which a tick counts as a storm, from 1,000,000.
    pub fn storm_limit(&mut self, messages_per_tick: usize) -> &mut Self {
        self.storm_limit = messages_per_tick.min(MAX_MESSAGES_PER_TICK);
        self
    }

    /// Registers a message that handlers send.
    pub fn message<M: Data>(&mut self, name: &str) -> &mut Self {
        self.check(check_name(name));
        self.add_message::<M>(name, false)
    }

    /// Registers a message that comes from outside. Handlers may send it too.
    pub fn input<M: Data>(&mut self, name: &str) -> &mut Self {
        self.check(check_name(name));
        self.add_message::<M>(name, true)
    }

    /// Registers an input that is sampled with [`Bus::poll`](super::Bus::poll) and read with [`State::get`].
    pub fn polled<P: Polled>(&mut self, name: &str) -> &mut Self {
        let kind = self.catalog.messages.len() as u16;
        let slot = self.add_cell::<P>(name, PartKind::Polled, Cell::saved(Some(P::default()), false));
        self.samplers.push(Sampler::of::<P>(kind, slot));
        self.input::<P>(name)
    }

    fn add_message<M: Data>(&mut self, name: &str, is_input: bool) -> &mut Self {
        let is_first =
            self.catalog.kinds.insert(TypeId::of::<M>(), self.catalog.messages.len() as u16).is_none();
        self.check_first_use::<M>(is_first);
        self.catalog.messages.push(MessageType::of::<M>(name, is_input));
        self.handlers::<M>();
        self
    }

    pub(super) fn handlers<M: Data>(&mut self) -> &mut Handlers<M> {
        let route =
            self.routes.entry(TypeId::of::<M>()).or_insert_with(|| Box::new(Handlers::<M>::default()));
        (&mut **route as &mut dyn Any).downcast_mut().expect("routes are keyed by their type")
    }

    fn add_part(&mut self, name: &str, kind: PartKind, slot: usize, reload: Option<Reload>) {
        if kind != PartKind::Bus {
            self.check(check_name(name));
        }
        let hashing = Hashing::Standard;
        self.catalog.parts.push(Part { name: name.into(), kind, hashing, reload, slot, owner: None });
    }

    fn add_cell<T: 'static>(&mut self, name: &str, kind: PartKind, cell: Cell) -> usize {
        self.add_part(name, kind, self.cells.len(), cell.reload);
        self.add_cell_without_part::<T>(name, cell)
    }

    fn add_cell_without_part<T: 'static>(&mut self, name: &str, cell: Cell) -> usize {
        let slot = self.cells.len();
        let is_first = self.cell_of.insert(TypeId::of::<T>(), slot).is_none();
        self.check_first_use::<T>(is_first);
        self.push_cell(name, cell);
        slot
    }

    fn push_cell(&mut self, name: &str, cell: Cell) {
        self.catalog.cell_names.push(name.into());
        self.cells.push(cell);
        self.priorities.push(0);
    }

    /// Registers a saved value that any handler reads and writes.
    pub fn shared<T: Saved>(&mut self, name: &str, value: T) -> &mut Self {
        self.add_cell::<T>(name, PartKind::Shared, Cell::saved(Some(value), false));
        self
    }

    /// Adds read-only data that is never saved. Its hash is, so a replay against other data says so.
    pub fn asset<A: Serialize + Send + Sync + 'static>(&mut self, name: &str, asset: A) -> &mut Self {
        let fingerprint = value::hash(&asset).map_err(BusError::unwritable("the asset", name));
        self.check(fingerprint.clone().map(drop));
        self.asset_with_fingerprint(name, asset, fingerprint.unwrap_or_default())
    }

    /// Adds an asset without serde, with any hash of its content, such as [`fingerprint`](crate::value::hash) of its file.
    pub fn asset_with_fingerprint<A: Send + Sync + 'static>(
        &mut self,
        name: &str,
        asset: A,
        fingerprint: u64,
    ) -> &mut Self {
        self.check(check_name(name));
        let info = AssetInfo { name: name.to_owned(), loader: String::new(), fingerprint };
        if self.assets.loaded.insert(name.to_owned(), Asset { info, value: Arc::new(asset) }).is_some() {
            self.check(Err(BusError::BadName { name: name.to_owned(), problem: "is given to two assets" }));
        }
        self
    }

    /// Lets handlers load assets of a type by name. `load` returns the asset and a hash of its content.
    pub fn asset_loader<A: Send + Sync + 'static, E: Display>(
        &mut self,
        name: &str,
        load: impl Fn(&str) -> Result<(A, u64), E> + 'static,
    ) -> &mut Self {
        self.check(check_name(name));
        let asset_type = TypeId::of::<A>();
        self.check_first_use::<A>(self.assets.loaders.iter().all(|loader| loader.asset_type != asset_type));
        let load = move |name: &str| match load(name) {
            Ok((asset, fingerprint)) => Ok((Arc::new(asset) as Arc<dyn Any + Send + Sync>, fingerprint)),
            Err(error) => Err(error.to_string()),
        };
        self.assets.loaders.push(Loader { name: name.to_owned(), asset_type, load: Box::new(load) });
        self
    }

    fn check_whole(&self) -> Result<(), BusError> {
        if matches!(self.step, Step::Fixed { seconds: 0, .. } | Step::Fixed { ticks: 0, .. }) {
            return Err(BusError::WrongStep(
                "a fixed step cannot have a zero in it; give a tick rate such as 60",
            ));
        }
        if self.catalog.messages.len().max(self.catalog.parts.len()) > MAX_TYPES {
            let reason =
                format!("it has more than {MAX_TYPES} message types or parts; merge some into enums");
            return Err(BusError::Build { reason });
        }
        check_distinct(self.catalog.messages.iter().map(|message| &*message.name))?;
        check_distinct(self.catalog.parts.iter().map(|part| &*part.name))?;
        check_distinct(self.assets.loaders.iter().map(|loader| &*loader.name))?;
        self.catalog.check_private()?;
        let unregistered = self.routes.iter().filter(|(id, _)| !self.catalog.kinds.contains_key(id));
        match unregistered.map(|(_, route)| route.rust_type()).min() {
            Some(rust_type) => Err(BusError::Unregistered { rust_type, method: "message" }),
            None => Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> Result<(State, Logic), BusError> {
        self.error.take().map_or_else(|| self.check_whole(), Err)?;
        let mut routes: Vec<_> = self.routes.into_iter().collect();
        routes.sort_by_key(|(id, _)| self.catalog.kinds[id]);
        routes.iter_mut().for_each(|(_, route)| route.sort(&self.priorities));
        for part in &mut self.catalog.parts {
            if part.hashing == Hashing::Own && self.followed.contains(&part.slot) {
                part.hashing = Hashing::Mirrored;
            }
        }
        self.catalog.parts.sort_by(|a, b| a.name.cmp(&b.name));
        let mut state = State {
            waiting: Waiting::new(&self.catalog),
            by_field: self.catalog.parts.iter().map(|_| Default::default()).collect(),
            catalog: Arc::new(self.catalog),
            step: self.step,
            seed: self.seed,
            setup: self.setup,
            is_log_only: self.is_log_only,
            storm_limit: self.storm_limit,
            tick: 0,
            elapsed_ns: 0,
            timeline: None,
            next_seq: 0,
            cells: self.cells,
            cell_of: self.cell_of,
            actors: self.actors,
            entities: self.entities,
            rebuilders: self.rebuilders,
            timers: Default::default(),
            random: Default::default(),
            assets: self.assets,
            running: Running::default(),
            probe: None,
            taps: Vec::new(),
            coverage: Default::default(),
            sketchbook: Default::default(),
            warned: Default::default(),
        };
        self.on_start.into_iter().for_each(|start| start(&mut Ctx::outside_handlers(&mut state)));
        state.apply_component_changes();
        state.running.fault.take().map_or(Ok(()), Err)?;
        state.announce_entities()?;
        state.running.spawn_addresses.clear();
        Ok((
            state,
            Logic {
                routes: routes.into_iter().map(|(_, route)| route).collect(),
                samplers: self.samplers,
                invariants: self.invariants,
                drawers: self.drawers,
                followers: self.followers,
                suspects: self.suspects,
                remarks: self.remarks,
                delay_tasks: self.delay_tasks,
            },
        ))
    }
}

fn check_distinct<'a>(names: impl Iterator<Item = &'a str>) -> Result<(), BusError> {
    let mut seen = BTreeSet::new();
    match names.into_iter().find(|name| !seen.insert(*name)) {
        Some(name) => Err(BusError::BadName { name: name.to_owned(), problem: "is registered twice" }),
        None => Ok(()),
    }
}

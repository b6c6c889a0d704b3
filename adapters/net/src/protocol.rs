//! Which messages cross the network, and in which direction.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use afteraction_core::access::Inspect;
use afteraction_core::value::Columns;
use afteraction_core::{ActorId, Builder, Data, ObservedMessage, State, Value, ValueError};
use afteraction_format::Packet;
use rustc_hash::FxHashMap;

use crate::messages::{HIDDEN, Hidden, Shown, To};
use crate::remote::{self, remote_name};
use crate::samples::{self, BYTES_IN_A_HELLO, BYTES_IN_A_WELCOME};

/// A message whose type is known only to its route.
pub(crate) trait Packable {
    fn pack(&self, values: &mut Columns) -> Result<(), ValueError>;
}

impl<M: Data> Packable for M {
    fn pack(&self, values: &mut Columns) -> Result<(), ValueError> {
        values.push(self)
    }
}

/// A message on its way out.
pub(crate) struct Outgoing<'a> {
    pub peers: Option<&'a [u32]>,
    pub about: &'a str,
    pub message: &'a dyn Packable,
}

/// Each actor of a mirrored type, with its name and its `Shown`.
pub(crate) type Mirror =
    Arc<dyn Fn(&State) -> Vec<(ActorId, String, Result<Value, ValueError>)> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Route {
    pub name: String,
    pub is_to_server: bool,
    pub is_in_review: bool,
    pub is_reliable: bool,
    pub write_samples: fn(&str, &mut Packet) -> Result<(), ValueError>,
    pub read_sample: fn(&mut Columns, usize) -> Result<(), ValueError>,
    /// The name that its type has on a bus, if it has one.
    pub name_on: fn(&State) -> Option<&str>,
    /// Set for a remote actor's type.
    pub mirror: Option<Mirror>,
    pub open: for<'a> fn(&ObservedMessage<'a>) -> Option<Outgoing<'a>>,
    /// Writes a message that was read for this route, as this build has it.
    pub repack: fn(&dyn Any, &mut Columns) -> Result<(), ValueError>,
    on_server: fn(&mut Builder, &str),
    on_client: fn(&mut Builder, &str),
}

impl Route {
    fn to_server<M: Data>(name: &str) -> Self {
        Self {
            is_to_server: true,
            open: |message| Some(Outgoing { peers: None, about: "", message: message.get::<M>()? }),
            on_server: |game, name| _ = game.input::<M>(name),
            ..Self::to_clients::<M>(name)
        }
    }

    fn to_clients<M: Data>(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_to_server: false,
            is_in_review: false,
            is_reliable: true,
            write_samples: samples::write::<M>,
            read_sample: samples::read::<M>,
            name_on: State::message_name::<M>,
            mirror: None,
            open: |message| {
                let To { peers, about, message } = message.get::<To<M>>()?;
                Some(Outgoing {
                    peers: peers.as_deref(),
                    about: about.as_deref().unwrap_or_default(),
                    message,
                })
            },
            repack: |message, values| {
                values.push(message.downcast_ref::<M>().expect("it was read as this type"))
            },
            on_server: |game, name| _ = game.message::<To<M>>(name),
            on_client: |game, name| _ = game.input::<M>(name),
        }
    }
}

/// What a game's server and clients say to each other. Both sides build the same one.
#[derive(Clone)]
#[must_use]
pub struct Protocol {
    pub(crate) name: String,
    pub(crate) version: u32,
    pub(crate) oldest: u32,
    pub(crate) routes: Vec<Route>,
    by_name: FxHashMap<String, usize>,
    /// For a hello and for a welcome. They are made when first needed, and shared by clones.
    samples: Arc<[OnceLock<Vec<Vec<u8>>>; 2]>,
}

impl Protocol {
    /// It talks to peers of the same name, and by default to those one version behind.
    pub fn new(name: &str, version: u32) -> Self {
        let (name, oldest) = (name.to_owned(), version.saturating_sub(1));
        Self {
            name,
            version,
            oldest,
            routes: Vec::new(),
            by_name: FxHashMap::default(),
            samples: Arc::default(),
        }
        .with(Route::to_clients::<Hidden>(HIDDEN))
    }

    /// Sets the oldest version that it talks to.
    pub fn oldest_version(self, oldest: u32) -> Self {
        Self { oldest: oldest.min(self.version), ..self }
    }

    fn with(mut self, route: Route) -> Self {
        self.by_name.insert(route.name.clone(), self.routes.len());
        self.routes.push(route);
        self.samples = Arc::default();
        self
    }

    pub(crate) fn route(&self, name: &str) -> Option<(usize, &Route)> {
        self.by_name.get(name).map(|&index| (index, &self.routes[index]))
    }

    /// A server's are of every type, since the host of a lockstep game passes its guests' inputs on.
    pub(crate) fn samples(&self, is_server: bool) -> &[Vec<u8>] {
        let room = if is_server { BYTES_IN_A_WELCOME } else { BYTES_IN_A_HELLO };
        let routes = self.routes.iter().filter(|route| is_server || route.is_to_server);
        self.samples[usize::from(is_server)].get_or_init(|| samples::of_routes(routes, room))
    }

    pub(crate) fn has_unreliable_routes(&self) -> bool {
        self.routes.iter().any(|route| !route.is_reliable)
    }

    /// Lets clients send a type. Each one on a client's bus is forwarded, be it an input or a handler's.
    pub fn to_server<M: Data>(self, name: &str) -> Self {
        self.with(Route::to_server::<M>(name))
    }

    /// Lets the server's handlers send a type, through [`NetCtx`](crate::NetCtx).
    pub fn to_clients<M: Data>(self, name: &str) -> Self {
        self.with(Route::to_clients::<M>(name))
    }

    /// Like [`to_server`](Self::to_server), for what is better lost than late, such as voice.
    ///
    /// These go as encrypted datagrams where those get through. They may be lost or overtake others, but none comes twice.
    pub fn to_server_unreliably<M: Data>(self, name: &str) -> Self {
        self.with(Route { is_reliable: false, ..Route::to_server::<M>(name) })
    }

    /// Like [`to_server_unreliably`](Self::to_server_unreliably), in the other direction.
    pub fn to_clients_unreliably<M: Data>(self, name: &str) -> Self {
        self.with(Route { is_reliable: false, ..Route::to_clients::<M>(name) })
    }

    /// Like [`to_clients`](Self::to_clients). A review also shows these to everyone, whoever they were for.
    pub fn to_clients_and_review<M: Data>(self, name: &str) -> Self {
        self.with(Route { is_in_review: true, ..Route::to_clients::<M>(name) })
    }

    /// Lets the server [show](crate::NetCtx::show) its actors to clients as actors of type `A`, which the
    /// client's game registers. `all` gives every such actor of the server, for a review.
    pub fn remote_actor<A: Data + Clone>(self, name: &str, all: fn(&State) -> Vec<(ActorId, A)>) -> Self {
        let mirror = move |state: &State| {
            let shown = |(id, actor)| {
                let name = remote_name(state, id);
                (id, name.clone(), Value::of(&Shown { name, actor }))
            };
            all(state).into_iter().map(shown).collect()
        };
        self.with(Route {
            mirror: Some(Arc::new(mirror)),
            on_client: remote::register_mirror::<A>,
            ..Route::to_clients::<Shown<A>>(&format!("net.shown.{name}"))
        })
    }

    /// Registers its types with a server's game.
    pub fn register_server(&self, game: &mut Builder) {
        remote::register_server(game);
        self.routes.iter().for_each(|route| (route.on_server)(game, &route.name));
    }

    /// Registers its types with a client's game.
    pub fn register_client(&self, game: &mut Builder) {
        remote::register_client(game);
        self.routes.iter().for_each(|route| (route.on_client)(game, &route.name));
    }
}

impl std::fmt::Debug for Protocol {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Protocol")
            .field("name", &self.name)
            .field("version", &self.version)
            .finish_non_exhaustive()
    }
}

//! Knows of loads that have been started, before they reach the gate.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bevy_asset::{AssetServer, publish_asset_server_diagnostics};
use bevy_diagnostic::{Diagnostic, DiagnosticsStore};
use bevy_ecs::prelude::*;
use bevy_tasks::IoTaskPool;

/// A pool has several threads, so a later task can overtake a load by a little.
const LONGEST_LAG: Duration = Duration::from_millis(250);

pub(super) struct Started {
    /// The server tells its count only to a system, and the game may have turned its own diagnostics off.
    counter: World,
    seen: u64,
    #[cfg(feature = "render")]
    seen_for_drawing: u64,
    /// When the pool got to a task that was spawned after the latest loads.
    reached: Option<Arc<OnceLock<Instant>>>,
}

impl Started {
    pub fn new(server: &AssetServer) -> Self {
        let mut store = DiagnosticsStore::default();
        store.add(Diagnostic::new(AssetServer::STARTED_LOAD_COUNT).with_max_history_length(1));
        let mut counter = World::new();
        counter.insert_resource(store);
        counter.insert_resource(server.clone());
        Self {
            counter,
            seen: 0,
            #[cfg(feature = "render")]
            seen_for_drawing: 0,
            reached: None,
        }
    }

    fn count(&mut self) -> u64 {
        self.counter
            .run_system_cached(publish_asset_server_diagnostics)
            .expect("the counter has both resources");
        let count =
            self.counter.resource::<DiagnosticsStore>().get_measurement(&AssetServer::STARTED_LOAD_COUNT);
        count.map_or(0, |count| count.value as u64)
    }

    /// Whether loads have been started since the last frame asked.
    pub fn has_grown(&mut self) -> bool {
        let count = self.count();
        std::mem::replace(&mut self.seen, count) != count
    }

    #[cfg(feature = "render")]
    pub fn has_grown_for_drawing(&mut self) -> bool {
        let count = self.count();
        std::mem::replace(&mut self.seen_for_drawing, count) != count
    }

    /// Whether a load may still be between its start and the gate. It never waits.
    pub fn may_be_on_their_way(&mut self, has_grown: bool) -> bool {
        if has_grown {
            let reached = self.reached.insert(Arc::default()).clone();
            IoTaskPool::get().spawn(async move { _ = reached.set(Instant::now()) }).detach();
        }
        self.reached.take_if(|reached| reached.get().is_some_and(|at| at.elapsed() > LONGEST_LAG));
        self.reached.is_some()
    }
}

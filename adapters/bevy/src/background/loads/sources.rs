//! Puts every source of the asset server behind the gate.
//!
//! A server's sources are fixed, and `AssetPlugin` adds the last of them itself. So the server is replaced
//! in the moment that it appears, before anything is registered with it.

use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_asset::io::{AssetSourceBuilders, ErasedAssetReader};
use bevy_asset::processor::AssetProcessor;
use bevy_asset::{AssetMetaCheck, AssetPlugin, AssetServer, AssetServerMode, UnapprovedPathMode};
use bevy_ecs::prelude::*;

use super::Loads;
use super::gate::Gate;
use super::reader::GatedReader;

/// What a server does not tell of itself. It can be read from an app only once that is built.
#[derive(Clone, Default)]
pub(crate) struct ServerSettings {
    meta_check: AssetMetaCheck,
    unapproved_paths: UnapprovedPathMode,
    /// A processor shares its sources and loaders with the server, which must then stay.
    has_processor: bool,
}

impl ServerSettings {
    /// Those of an app, unless they are these.
    pub fn corrected_by(&self, app: &App) -> Option<Self> {
        let plugin = *app.get_added_plugins::<AssetPlugin>().first()?;
        let actual = Self {
            meta_check: plugin.meta_check.clone(),
            unapproved_paths: plugin.unapproved_path_mode,
            has_processor: app.world().contains_resource::<AssetProcessor>(),
        };
        let checks_alike = match (&self.meta_check, &actual.meta_check) {
            (AssetMetaCheck::Paths(ours), AssetMetaCheck::Paths(theirs)) => ours == theirs,
            (ours, theirs) => std::mem::discriminant(ours) == std::mem::discriminant(theirs),
        };
        let is_same = checks_alike
            && self.unapproved_paths as u8 == actual.unapproved_paths as u8
            && self.has_processor == actual.has_processor;
        (!is_same).then_some(actual)
    }
}

/// It must come before `AssetPlugin`.
pub(crate) struct GatePlugin(pub ServerSettings);

impl Plugin for GatePlugin {
    fn build(&self, app: &mut App) {
        let settings = self.0.clone();
        if !settings.has_processor && !app.world().contains_resource::<AssetServer>() {
            app.add_observer(move |added: On<Add<AssetServer>>, mut commands: Commands| {
                // Bevy takes the server out and adds it again in every frame.
                commands.entity(added.observer()).despawn();
                let settings = settings.clone();
                commands.queue(move |world: &mut World| replace_server(world, settings));
            });
        }
    }
}

fn replace_server(world: &mut World, settings: ServerSettings) {
    let old = world.resource::<AssetServer>();
    let (mode, watches) = (old.mode(), old.watching_for_changes());
    let gate = Arc::<Gate>::default();
    let Some(mut builders) = world.get_resource_mut::<AssetSourceBuilders>() else { return };
    for source in builders.build_sources(false, false).ids() {
        let Some(builder) = builders.get_mut(source.clone()) else { continue };
        for make in std::iter::once(&mut builder.reader).chain(&mut builder.processed_reader) {
            let (source, gate) = (source.clone(), gate.clone());
            let mut make_inner = std::mem::replace(make, Box::new(|| unreachable!("it is replaced below")));
            *make = Box::new(move || -> Box<dyn ErasedAssetReader> {
                Box::new(GatedReader { inner: make_inner(), source: source.clone(), gate: gate.clone() })
            });
        }
    }
    let is_processed = mode == AssetServerMode::Processed;
    let sources = Arc::new(builders.build_sources(watches && !is_processed, watches && is_processed));
    let meta_check = if is_processed { AssetMetaCheck::Always } else { settings.meta_check };
    let server =
        AssetServer::new_with_meta_check(sources, mode, meta_check, watches, settings.unapproved_paths);
    world.insert_resource(Loads::new(gate, server.clone()));
    world.insert_resource(server);
}

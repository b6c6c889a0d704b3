//! Large read-only data that is fingerprinted instead of saved.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::BusError;

/// What a keyframe keeps of an asset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetInfo {
    /// Its name.
    pub name: String,
    /// The loader that it came from; empty for one given at set-up.
    pub loader: String,
    /// The hash of its content.
    pub fingerprint: u64,
}

#[derive(Clone)]
pub(super) struct Asset {
    pub info: AssetInfo,
    pub value: Arc<dyn Any + Send + Sync>,
}

type Load = dyn Fn(&str) -> Result<(Arc<dyn Any + Send + Sync>, u64), String>;

pub(super) struct Loader {
    pub name: String,
    pub asset_type: TypeId,
    pub load: Box<Load>,
}

#[derive(Default)]
pub(super) struct Assets {
    /// What handlers can reach at this tick.
    pub loaded: BTreeMap<String, Asset>,
    /// What has been loaded at any tick, so that scrubbing loads nothing twice.
    cache: BTreeMap<String, Asset>,
    pub loaders: Vec<Loader>,
}

impl Assets {
    pub fn fetch(&mut self, loader: usize, name: &str) -> Result<Asset, BusError> {
        let loader = &self.loaders[loader];
        if let Some(asset) = self.cache.get(name).filter(|asset| asset.info.loader == loader.name) {
            return Ok(asset.clone());
        }
        let (value, fingerprint) =
            (loader.load)(name).map_err(|reason| BusError::Asset { name: name.to_owned(), reason })?;
        let info = AssetInfo { name: name.to_owned(), loader: loader.name.clone(), fingerprint };
        self.cache.insert(name.to_owned(), Asset { info: info.clone(), value: value.clone() });
        Ok(Asset { info, value })
    }

    /// The set-up's assets, and those that had been loaded when a keyframe was saved.
    pub fn as_of(&mut self, saved: &[AssetInfo]) -> Result<BTreeMap<String, Asset>, BusError> {
        let mut loaded = self.loaded.clone();
        loaded.retain(|_, asset| asset.info.loader.is_empty());
        for info in saved {
            if let Some(loader) = self.loaders.iter().position(|loader| loader.name == info.loader) {
                loaded.insert(info.name.clone(), self.fetch(loader, &info.name)?);
            }
        }
        Ok(loaded)
    }
}

//! Makes places in the game's source out of the shim's backtraces.

use afteraction_core::paths::is_foreign_source;
use afteraction_shim::{Call, Site, Source};

use super::Diagnosis;

/// Libraries that take a seed from the clock or the system, and what a game that depends on that seed has done.
const SEEDED: [(&str, Diagnosis); 6] = [
    ("foldhash", Diagnosis::HashOrder),
    ("ahash", Diagnosis::HashOrder),
    ("fastrand", Diagnosis::Randomness),
    ("nanorand", Diagnosis::Randomness),
    ("turborand", Diagnosis::Randomness),
    ("rand", Diagnosis::Randomness),
];

/// The sites that have one line of the game in common.
#[derive(Clone)]
pub(super) struct Caller {
    pub ids: Vec<u64>,
    pub diagnosis: Diagnosis,
    pub function: String,
    /// Whether it reads the clock to put a limit on a wait.
    pub is_timeout: bool,
    pub place: Option<(String, u32)>,
}

impl Caller {
    pub fn text(&self) -> String {
        self.place
            .as_ref()
            .map_or_else(|| format!("in `{}`", self.function), |(file, line)| format!("at {file}:{line}"))
    }
}

fn is_in(call: &Call, crates: &[&str]) -> bool {
    crates.iter().any(|name| call.function.trim_start_matches('<').starts_with(name))
}

/// With line tables alone a function's name has no path, and without them a call has no file.
fn is_of_crate(call: &Call, name: &str) -> bool {
    is_in(call, &[&format!("{name}::")])
        || call.place.as_ref().is_some_and(|(file, _)| file.contains(&format!("/{name}-")))
}

fn caller(site: &Site) -> Caller {
    let is_games = |call: &Call| {
        !is_in(call, &["afteraction_"])
            && call.place.as_ref().is_some_and(|(file, _)| file.ends_with(".rs") && !is_foreign_source(file))
    };
    let own = site.calls.iter().position(is_games);
    let inner = &site.calls[..own.unwrap_or(site.calls.len())];
    let seeded = inner.iter().find_map(|call| SEEDED.into_iter().find(|(name, _)| is_of_crate(call, name)));
    let plain = if site.source == Source::Clock { Diagnosis::WallClock } else { Diagnosis::Randomness };
    // Without debug info, a function's name is all that there is.
    let is_telling = |call: &&Call| {
        call.function.contains("::") && !is_in(call, &["std::", "core::", "alloc::", "getrandom::", "rand"])
    };
    let call = own.map(|own| &site.calls[own]).or_else(|| site.calls.iter().find(is_telling));
    Caller {
        ids: vec![site.id],
        is_timeout: inner.iter().any(|call| call.function.contains("_timeout")),
        diagnosis: seeded.map_or(plain, |(_, diagnosis)| diagnosis),
        function: call.map_or("an unknown function", |call| &call.function).to_owned(),
        place: own.and_then(|own| site.calls[own].place.clone()).map(|(file, line)| (from_here(file), line)),
    }
}

fn from_here(file: String) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    std::path::Path::new(&file).strip_prefix(here).map_or(file.clone(), |rest| rest.display().to_string())
}

/// In the order of their first calls.
pub(super) fn callers(sites: &[Site], source: Source) -> Vec<Caller> {
    let mut callers: Vec<Caller> = Vec::new();
    for new in sites.iter().filter(|site| site.source == source).map(caller) {
        match callers.iter_mut().find(|known| (known.diagnosis, known.text()) == (new.diagnosis, new.text()))
        {
            Some(known) => known.ids.extend(new.ids),
            None => callers.push(new),
        }
    }
    callers
}

//! Who may do what with an asset, and what each user then sees. It leaves out revisions, and so is finite.

use std::collections::BTreeMap;

use afteraction::{Bus, BusError, Expected, Model};
use serde::Serialize;

use crate::assets::{Request, Verb};

const USERS: [&str; 2] = ["artist", "designer"];
const ASSETS: [&str; 2] = ["map", "hero"];

pub struct Assets;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Badge {
    Open,
    Edited,
    Outdated,
    Conflict,
}

#[derive(Clone, Default, Serialize)]
pub struct Asset {
    locked_by: Option<String>,
    badges: BTreeMap<String, Badge>,
}

impl Model for Assets {
    type State = BTreeMap<String, Asset>;
    type Action = Request;

    fn start(&self) -> Self::State {
        ASSETS.map(|name| (name.to_owned(), Asset::default())).into()
    }

    fn actions(&self) -> Vec<Request> {
        let verbs = [Verb::CheckOut, Verb::Lock, Verb::Edit, Verb::Submit, Verb::Revert];
        let of = |user: &str, asset: &str| {
            verbs.map(|verb| Request { user: user.to_owned(), verb, asset: asset.to_owned() })
        };
        USERS.iter().flat_map(|user| ASSETS.map(|asset| of(user, asset))).flatten().collect()
    }

    /// The editor greys out the rest. What is allowed may still be refused, and must then change nothing.
    fn allows(&self, depot: &Self::State, Request { user, verb, asset }: &Request) -> bool {
        depot.get(asset).is_some_and(|asset| asset.badges.contains_key(user) != (*verb == Verb::CheckOut))
    }

    fn apply(&self, depot: &mut Self::State, Request { user, verb, asset }: &Request) {
        let Asset { locked_by, badges } = depot.entry(asset.clone()).or_default();
        let is_free = locked_by.as_ref().is_none_or(|holder| holder == user);
        let badge = badges.entry(user.clone()).or_insert(Badge::Open);
        match (verb, *badge) {
            (Verb::Lock, _) if is_free => *locked_by = Some(user.clone()),
            (Verb::Edit, Badge::Open) => *badge = Badge::Edited,
            (Verb::Edit, Badge::Outdated) => *badge = Badge::Conflict,
            (Verb::Submit, Badge::Edited) if is_free => {
                badges.remove(user);
                *locked_by = None;
                for other in badges.values_mut() {
                    *other = if matches!(other, Badge::Open | Badge::Outdated) {
                        Badge::Outdated
                    } else {
                        Badge::Conflict
                    };
                }
            }
            (Verb::Revert, _) => {
                badges.remove(user);
                locked_by.take_if(|holder| holder == user);
            }
            _ => {}
        }
    }

    fn expect(&self, depot: &Self::State) -> Vec<Expected> {
        let of = |(name, asset): (&String, &Asset)| {
            [
                Expected::new(format!("depot.{name}.locked_by"), &asset.locked_by),
                Expected::new(format!("depot.{name}.badges"), &asset.badges),
            ]
        };
        depot.iter().flat_map(of).collect()
    }

    fn perform(&self, bus: &Bus, Request { user, verb, asset }: &Request) -> Result<(), BusError> {
        bus.input(Request { user: user.clone(), verb: *verb, asset: asset.clone() })
    }

    fn depth(&self) -> usize {
        usize::MAX
    }
}

//! An editor's depot, whose assets users check out, lock, edit, submit and revert.

use std::collections::BTreeMap;

use afteraction::{Builder, Ctx};
use serde::{Deserialize, Serialize};

use crate::{Fault, Setup};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Verb {
    CheckOut,
    Lock,
    Edit,
    Submit,
    Revert,
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub user: String,
    pub verb: Verb,
    pub asset: String,
}

#[derive(Serialize, Deserialize)]
struct Copy {
    revision: u32,
    is_edited: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Asset {
    revision: u32,
    locked_by: Option<String>,
    /// By user.
    copies: BTreeMap<String, Copy>,
    /// What the editor shows beside the asset, by user.
    badges: BTreeMap<String, String>,
}

impl Asset {
    fn close(&mut self, user: &str) {
        self.copies.remove(user);
        self.locked_by.take_if(|holder| holder == user);
    }

    fn serve(&mut self, user: &str, verb: Verb, fault: Fault) -> Result<(), &'static str> {
        if verb == Verb::CheckOut {
            self.copies.entry(user.to_owned()).or_insert(Copy { revision: self.revision, is_edited: false });
        }
        let copy = self.copies.get_mut(user).ok_or("check it out first")?;
        let is_barred = self.locked_by.as_ref().is_some_and(|holder| holder != user);
        let is_stale = copy.revision < self.revision && fault != Fault::SubmitOverwritesNewer;
        match verb {
            Verb::CheckOut => {}
            Verb::Lock | Verb::Submit if is_barred => return Err("someone else has locked it"),
            Verb::Lock => self.locked_by = Some(user.to_owned()),
            Verb::Edit => copy.is_edited = true,
            Verb::Submit if !copy.is_edited => return Err("there is nothing to submit"),
            Verb::Submit if is_stale => {
                return Err("someone has submitted since; revert, and check it out again");
            }
            Verb::Submit => {
                self.revision += 1;
                self.close(user);
            }
            Verb::Revert if fault == Fault::RevertKeepsLock => drop(self.copies.remove(user)),
            Verb::Revert => self.close(user),
        }
        Ok(())
    }

    fn refresh_badges(&mut self) {
        let badge = |copy: &Copy| match (copy.is_edited, copy.revision < self.revision) {
            (true, true) => "conflict",
            (true, false) => "edited",
            (false, true) => "outdated",
            (false, false) => "open",
        };
        self.badges = self.copies.iter().map(|(user, copy)| (user.clone(), badge(copy).to_owned())).collect();
    }
}

fn serve(depot: &mut BTreeMap<String, Asset>, Request { user, verb, asset }: &Request, ctx: &mut Ctx<'_>) {
    let Some(asset) = depot.get_mut(asset) else { return ctx.reject("there is no such asset") };
    match asset.serve(user, *verb, ctx.setup::<Setup>().fault) {
        Ok(()) => asset.refresh_badges(),
        Err(reason) => ctx.reject(reason),
    }
}

pub fn register(game: &mut Builder) {
    game.input::<Request>("request");
    game.component("depot", BTreeMap::from(["map", "hero"].map(|name| (name.to_owned(), Asset::default()))))
        .on(serve);
}

//! Takes out of single values and texts what is not for others, and keeps count of where it did.

use std::borrow::Cow;
use std::collections::BTreeSet;

use afteraction_core::events::SHAPES_NOTE;
use afteraction_core::paths::without_absolute_paths;
use afteraction_core::text::join;
use afteraction_core::{Drawn, Value};
use aho_corasick::{AhoCorasick, MatchKind};

use super::marks::{Mark, blank, for_each_text, has_measure, rename_fields};
use super::spelled::{Spelled, sorts_of};
use crate::report_base;

/// A shorter text, such as "yes", turns up elsewhere by chance.
const SHORTEST_SECRET: usize = 6;
const STAND_IN: &str = "[private]";

/// What a replay does with a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// It runs on it: an input, an external, the setup or a state that it starts from.
    Needs,
    /// It makes it again, or has no use for it.
    Other,
}

pub(super) struct Cleaner {
    marks: Vec<Mark>,
    /// The texts that marked values hold, while they are being gathered.
    secrets: BTreeSet<String>,
    /// Finds those texts wherever the game has copied them to.
    copies: Option<AhoCorasick>,
    spelled: Spelled<SHORTEST_SECRET>,
    /// The paths that lose all their texts for having held a copy. The others may be its first few letters, or
    /// copies of what was said before the recording began.
    tainted: BTreeSet<String>,
    has_unseen_past: bool,
    /// The names of fields are a game's own code, but a log's objects may have anything for a key.
    pub are_names_data: bool,
    /// Whether private values say that they are. No game could load that, but no reader takes it for a real zero.
    pub has_stand_ins: bool,
    /// Whether any private value could be a position or a size, which a shape would show.
    has_private_measures: bool,
    /// The paths of the texts that stay in a state which the recording starts from or loads.
    pub unchecked: BTreeSet<String>,
    base: Option<String>,
    /// The paths at which something was left out.
    pub withheld: BTreeSet<String>,
    /// Those of them that a replay runs on.
    pub needed: BTreeSet<String>,
}

impl Cleaner {
    pub fn new(marked: &[String], has_unseen_past: bool) -> Self {
        Self {
            marks: marked.iter().map(|path| Mark::new(path)).collect(),
            secrets: BTreeSet::new(),
            copies: None,
            spelled: Spelled::default(),
            tainted: BTreeSet::new(),
            has_unseen_past,
            are_names_data: false,
            has_stand_ins: false,
            has_private_measures: false,
            unchecked: BTreeSet::new(),
            base: report_base(),
            withheld: BTreeSet::new(),
            needed: BTreeSet::new(),
        }
    }

    /// Leaves out a path that the game has not marked itself, and that need not occur.
    pub fn add_implied_mark(&mut self, path: &str) {
        self.marks.push(Mark::implied(path));
    }

    /// Widens the marks that have fitted nothing, and returns each with what it has become.
    pub fn widen_marks(&mut self) -> Vec<(String, String)> {
        self.marks.iter_mut().filter_map(|mark| Some((mark.widen()?, mark.path.clone()))).collect()
    }

    /// From now on, also takes out the copies of the private texts that have been seen.
    pub fn hunt_copies(&mut self) -> Result<(), aho_corasick::BuildError> {
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&self.secrets)?;
        self.copies = Some(finder);
        // The paths so far may have such a copy for a step. Each pass notes them anew.
        self.withheld.clear();
        self.needed.clear();
        Ok(())
    }

    pub fn unmatched_marks(&self) -> Vec<String> {
        self.marks.iter().filter(|mark| !mark.has_matched()).map(|mark| mark.path.clone()).collect()
    }

    /// Takes note of the texts that are left in a part of a state which no recorded tick has led to.
    pub fn note_unchecked(&mut self, name: &str, value: &mut Value) {
        for_each_text(value, &mut name.to_owned(), &mut |path, text| {
            if text.as_str().is_some_and(|text| text.chars().count() >= SHORTEST_SECRET && text != STAND_IN) {
                self.unchecked.insert(path.to_owned());
            }
        });
    }

    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    pub fn is_marked(&self, name: &str) -> bool {
        self.marks.iter().any(|mark| mark.touches(name))
    }

    pub fn is_wholly_private(&self, name: &str) -> bool {
        self.marks.iter().any(|mark| mark.covers(name))
    }

    pub fn note(&mut self, path: &str, used: Use) {
        if !self.withheld.contains(path) {
            self.withheld.insert(path.to_owned());
        }
        if used == Use::Needs && !self.needed.contains(path) {
            self.needed.insert(path.to_owned());
        }
    }

    /// A text without private copies and absolute paths, if it has any.
    pub fn cleaned(&self, text: &str) -> Option<String> {
        let copies = self.copies.as_ref().filter(|copies| copies.is_match(text));
        let kept = copies.map_or(Cow::Borrowed(text), |copies| Cow::Owned(without_copies(text, copies)));
        let kept =
            if self.spelled.is_in(&kept) { self.spelled.replace(&kept, STAND_IN).into() } else { kept };
        let kept = without_absolute_paths(&kept, self.base.as_deref());
        (kept != text).then(|| kept.into_owned())
    }

    /// Cleans a text that is no value of the game's, such as a tag's description.
    pub fn clean_text(&mut self, path: &str, text: &mut String) {
        if let Some(cleaned) = self.cleaned(text) {
            *text = cleaned;
            self.note(path, Use::Other);
        }
    }

    /// Takes out of a tick's shapes what may repeat private data. A label can hold it in any form.
    pub fn clean_shapes(&mut self, drawn: &mut Drawn) {
        let path = format!("note.{SHAPES_NOTE}");
        if self.has_private_measures || self.is_marked(&path) {
            *drawn = Drawn::default();
            return self.note(&path, Use::Other);
        }
        for shape in &mut drawn.shapes {
            if self.has_marks() && !shape.text.is_empty() {
                STAND_IN.clone_into(&mut shape.text);
                self.note(&format!("{path}.text"), Use::Other);
            }
            for text in [&mut shape.text, &mut shape.layer, &mut shape.actor] {
                self.clean_text(&path, text);
            }
        }
    }

    /// Cleans a value of the named message type, part, external or note. Returns whether anything went.
    pub fn clean(&mut self, name: &str, value: &mut Value, used: Use) -> bool {
        let mut changed = Vec::new();
        let is_gathering = self.copies.is_none() && self.is_marked(name);
        let sorts = if is_gathering { sorts_of(value) } else { Vec::new() };
        for (number, mark) in self.marks.iter_mut().enumerate() {
            let mut has_matched = false;
            mark.visit(name, value, &mut |private| {
                if is_gathering {
                    gather_texts(private, &mut self.secrets, |short| {
                        sorts.iter().for_each(|sort| self.spelled.add(format!("{number} {sort}"), short))
                    });
                }
                self.has_private_measures |= has_measure(private);
                match private {
                    _ if self.has_stand_ins && !name.starts_with("aa.") => {
                        *private = Value::Str(STAND_IN.to_owned())
                    }
                    Value::Struct(fields) if self.are_names_data => fields.clear(),
                    _ => blank(private),
                }
                has_matched = true;
            });
            changed.extend(has_matched.then(|| mark.path.clone()));
        }
        if self.are_names_data {
            rename_fields(value, name, &mut |path, key| {
                self.cleaned(key).inspect(|_| changed.push(join(path, "*")))
            });
        }
        for_each_text(value, &mut name.to_owned(), &mut |path, text| {
            let is_copy = |text: &str| self.copies.as_ref().is_some_and(|copies| copies.is_match(text));
            let taints = |text: &str| self.has_unseen_past && is_copy(text) || self.spelled.is_in(text);
            if !path.starts_with("aa.") && text.as_str().is_some_and(taints) {
                self.tainted.insert(path.to_owned());
            }
            let cleaned = match text {
                Value::Str(_) if self.tainted.contains(path) => Some(Value::Str(STAND_IN.to_owned())),
                Value::Str(text) => self.cleaned(text).map(Value::Str),
                Value::Bytes(bytes) => {
                    let holds_copy = self.copies.as_ref().is_some_and(|copies| copies.is_match(&bytes[..]));
                    // A screenshot may show anything.
                    let is_picture = self.has_marks() && path.starts_with("note.") && !bytes.is_empty();
                    (holds_copy || is_picture).then(|| Value::Bytes(Vec::new()))
                }
                _ => None,
            };
            if let Some(cleaned) = cleaned {
                *text = cleaned;
                changed.push(path.to_owned());
            }
        });
        changed.iter().for_each(|path| self.note(path, used));
        !changed.is_empty()
    }
}

fn gather_texts(private: &mut Value, secrets: &mut BTreeSet<String>, mut keep_short: impl FnMut(&str)) {
    for_each_text(private, &mut String::new(), &mut |_, text| {
        let Some(text) = text.as_str() else { return };
        if text.chars().count() < SHORTEST_SECRET {
            return keep_short(text);
        }
        // A panic's message is likely to have it as `{:?}` prints it.
        let quoted = format!("{text:?}");
        secrets.extend([text.to_owned(), quoted[1..quoted.len() - 1].to_owned()]);
    });
}

fn without_copies(text: &str, copies: &AhoCorasick) -> String {
    let mut kept = String::new();
    copies.replace_all_with(text, &mut kept, |_, _, kept| {
        kept.push_str(STAND_IN);
        true
    });
    kept
}

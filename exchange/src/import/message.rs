//! A row that has been given its moment, type and actor.

use std::rc::Rc;

use anyhow::Result;

use super::row::Place;
use crate::content::Content;

pub(super) struct Message {
    /// The index of its log.
    pub log: usize,
    pub place: Place,
    /// A frame, or a time in nanoseconds.
    pub moment: i128,
    /// Stands for whom or what it is about, by which a frame is known to come again.
    pub subject: u64,
    /// Counts the stretches of rows that have one moment.
    pub visit: u64,
    pub type_name: Rc<str>,
    pub actor: Option<Rc<str>>,
    /// The peer, if it is an input.
    pub peer: Option<u32>,
    pub seq: Option<u64>,
    pub cause: Option<u64>,
    pub value: Content,
}

pub(super) type Messages<'m> = Box<dyn Iterator<Item = Result<Message>> + 'm>;

//! What the page can ask, with a file for each of its panels.

pub(crate) mod differences;
pub(crate) mod find;
pub(crate) mod history;
pub(crate) mod map;
pub(crate) mod marks;
pub(crate) mod messages;
pub(crate) mod notes;
pub(crate) mod pictures;
pub(crate) mod series;
pub(crate) mod shapes;
pub(crate) mod state;
pub(crate) mod status;
pub(crate) mod timeline;

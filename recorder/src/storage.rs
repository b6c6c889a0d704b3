//! Where a ring lies on a platform without files.

use std::io;

/// Named entries of bytes that outlive the game, such as a browser's `localStorage`.
///
/// A ring that is [stored in](crate::RecorderBuilder::stored_in) one writes a small entry in each tick, and removes it about a second later.
pub trait Storage: Send + Sync + 'static {
    /// Those of all its entries, in any order.
    fn names(&self) -> Vec<String>;

    /// An entry, if there is one of this name.
    fn read(&self, name: &str) -> Option<Vec<u8>>;

    /// Adds or replaces an entry, whole or not at all.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Removes an entry, if it is there.
    fn remove(&self, name: &str);
}

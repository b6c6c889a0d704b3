//! Tells the collections whose order differs from run to run.

/// What the order of a collection follows from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// The game.
    Kept,
    /// Its keys, which differ between runs if they are entities.
    ByKeys,
    /// A hasher that is seeded anew in each run.
    Random,
}

impl Order {
    #[inline]
    pub fn of(type_name: &str) -> Self {
        let name = type_name.trim_start_matches('&');
        if name.starts_with("alloc::vec::") || name.starts_with('[') {
            return Self::Kept;
        }
        let (outer, parameters) = name.split_once('<').unwrap_or((name, ""));
        // The default hasher may be left out of the name.
        let has_default_hasher = parameters.contains("RandomState") || !parameters.contains("Hash");
        match outer.rsplit("::").next().unwrap_or(outer) {
            "Shuffled" => Self::Random,
            "HashMap" | "HashSet" if outer.starts_with("std::") && has_default_hasher => Self::Random,
            "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => Self::ByKeys,
            _ => Self::Kept,
        }
    }
}

/// Items that have lost the name of their collection, whose order is not to be relied on.
pub(super) struct Shuffled<T>(pub Vec<T>);

impl<T> IntoIterator for Shuffled<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
